package proposal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/scan"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// pilotFiles is the least number of groups that a calibration sets aside to train and tune. Pilots take their places,
// and so never cost a calibration group.
const pilotFiles = 3

// pilotDigits is how much of a digest names a pilot.
const pilotDigits = 12

// shuffledFiles lists the cases of each file, in an order that follows from their paths within the data alone.
func shuffledFiles(data string, recordings []plugin.Recording) [][]plugin.Recording {
	files := map[string][]plugin.Recording{}
	for _, r := range recordings {
		sum := sha256.Sum256([]byte(filepath.ToSlash(strings.TrimPrefix(r.Source.Path, data))))
		key := string(sum[:])
		files[key] = append(files[key], r)
	}
	var shuffled [][]plugin.Recording
	for _, key := range slices.Sorted(maps.Keys(files)) {
		shuffled = append(shuffled, files[key])
	}
	return shuffled
}

// playPilots plays some cases of each file. It passes over those that have no truth, or lack lines.
func playPilots(ctx context.Context, instrument plugin.Any, files [][]plugin.Recording, request Request, volumes bool) (findings, error) {
	p, err := newPlayer(ctx, instrument, request)
	if err != nil {
		return findings{}, err
	}
	f := findings{targets: p.targets, volumes: volumes}
	var pilots []plugin.Source
	for i, file := range files {
		c, err := openAny(ctx, instrument, file)
		if err != nil {
			return f, err
		}
		if f.setup, err = cartesian.SetupOf(c); err != nil {
			return f, err
		}
		f.shot, f.shots = max(f.shot, c.ShotSize()), max(f.shots, shotsIn(c))
		f.lines, pilots = max(f.lines, c.FullCost()), append(pilots, spaced(file, casesPerFile(f.setup), float64(i+1)/float64(len(files)+1))...)
	}
	played, faults := make([]pilot, len(pilots)), make([]error, len(pilots))
	parallel.For(len(pilots), func(i int) { played[i], faults[i] = p.play(ctx, pilots[i]) })
	if err := cmp.Or(slices.DeleteFunc(slices.Clone(faults), input.IsError)...); err != nil {
		return f, err
	}
	var paths []string
	for i, source := range pilots {
		if faults[i] == nil {
			f.pilots, paths = append(f.pilots, played[i]), append(paths, source.Path)
		}
	}
	if len(request.Targets) == 0 {
		f.targets = withinReach(f.pilots, f.setup)
		f.eased = !slices.Equal(f.targets, usualTargets)
	}
	for i, pilot := range f.pilots {
		need, last := pilot.stop(f.targets), len(f.needs)-1
		if f.volumes && i > 0 && paths[i] == paths[i-1] {
			f.needs[last] = max(f.needs[last], need)
		} else {
			f.needs = append(f.needs, need)
		}
	}
	for _, path := range slices.Compact(paths) {
		digests, err := pilotDigests(ctx, instrument, request.Settings, path)
		if err != nil {
			return f, err
		}
		f.digests = append(f.digests, digests...)
	}
	return f, nil
}

// pilotDigests names a file however the setting case is changed later. One digest does that, unless the file is one
// of a DICOM series, whose volume starts with another file's slice.
func pilotDigests(ctx context.Context, instrument plugin.Any, settings map[string]any, path string) ([]string, error) {
	known, err := instrument.List(ctx, plugin.ListRequest{Path: path})
	if err != nil {
		return nil, err
	}
	digests := []string{known[0].Digest[:pilotDigits]}
	if !scan.IsDICOM(path) {
		return digests, nil
	}
	other := "volume"
	if settings["case"] == other {
		other = "slice"
	}
	instrument, err = create(ctx, replay.Definition, with(settings, "case", other))
	if err != nil {
		return nil, err
	}
	known, err = instrument.List(ctx, plugin.ListRequest{Path: path})
	if input.IsError(err) { // then nothing can be calibrated on it with that setting
		return digests, nil
	}
	if err != nil {
		return nil, err
	}
	return slices.Compact(append(digests, known[0].Digest[:pilotDigits])), nil
}

// openAny describes the first case of a file that is not blank.
func openAny(ctx context.Context, instrument plugin.Instrument, file []plugin.Recording) (c plugin.Case, err error) {
	for _, recording := range file {
		c, err = instrument.Open(ctx, recording.Source)
		if !errors.Is(err, replay.ErrBlank) {
			break
		}
	}
	return c, err
}

// casesPerFile keeps the pilots to a few seconds.
func casesPerFile(setup cartesian.Setup) int {
	const values, most = 600_000, 3
	return min(max(values/(setup.Image[0]*setup.Points()*setup.Coils), 1), most)
}

// spaced takes evenly spaced cases of a file, from a given share of the first space on.
func spaced(file []plugin.Recording, count int, start float64) (sources []plugin.Source) {
	count = min(count, len(file))
	for i := range count {
		sources = append(sources, file[int((float64(i)+start)*float64(len(file))/float64(count))].Source)
	}
	return sources
}
