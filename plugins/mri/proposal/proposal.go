// Package proposal suggests a protocol for Cartesian MRI data. It plays a few cases, the pilots, to see where they
// meet the targets, and puts the rounds there.
package proposal

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// A Request is what the user has said of the protocol.
type Request struct {
	Data     string             // a file or a folder
	Targets  []conformal.Target // none for the usual ones
	Settings map[string]any     // of the instrument
	Live     bool               // runs take their lines from a scanner, whose order is fixed
}

// Propose returns the best built-in choices for the data. It accepts scans that are undersampled or have no truth.
func Propose(ctx context.Context, request Request) (protocol.Proposal, error) {
	instrument, err := create(ctx, replay.Definition, request.Settings)
	if err != nil {
		return protocol.Proposal{}, err
	}
	recordings, err := instrument.List(ctx, plugin.ListRequest{Path: request.Data, Quick: true})
	if err != nil {
		return protocol.Proposal{}, err
	}
	files := shuffledFiles(request.Data, recordings)
	chosen := request.Settings["case"]
	volumes := request.Live && chosen != "slice" && len(files[0]) > 1
	loneSlices := request.Live && chosen != "volume" && !volumes
	ownPeak := loneSlices && len(recordings) > len(files) // the recordings have volumes, and the scanner will have none
	if ownPeak {
		request.Settings = with(request.Settings, "peak", "case")
	}
	if request.Settings["averages"] == nil && canStopOnAverages(ctx, request.Settings, files[0]) {
		request.Settings = with(request.Settings, "averages", ismrmrd.EachAverage)
	}
	instrument, err = create(ctx, replay.Definition, with(request.Settings, "unit", "lines")) // in which pilots are played
	if err != nil {
		return protocol.Proposal{}, err
	}
	seen, err := describe(ctx, instrument, files, len(recordings))
	if err != nil {
		return protocol.Proposal{}, err
	}
	found, err := playPilots(ctx, instrument, files[:min(len(files), pilotFiles)], request, volumes)
	if err != nil {
		return protocol.Proposal{}, err
	}
	if request.Settings["unit"] == "lines" {
		found.shots = 0
	}
	_, counting := found.counting()
	seen += counting
	if found.setup.Is3D() {
		seen += fmt.Sprintf("\nThe scans are 3-D. A line's number is %d x kspace_encode_step_2 + kspace_encode_step_1.", found.setup.StepsPerPartition())
	}
	proposed := protocol.Proposal{Seen: seen + "\n" + found.summary(), Pipeline: found.pipeline(request.Live, ownPeak), Alpha: 0.05}
	for _, t := range found.targets {
		proposed.Targets = append(proposed.Targets, t.String())
	}
	return proposed, nil
}

// with is a copy of the settings, in which one has another value.
func with(settings map[string]any, name string, value any) map[string]any {
	changed := map[string]any{}
	maps.Copy(changed, settings)
	changed[name] = value
	return changed
}

func create(ctx context.Context, d plugin.Definition, settings map[string]any) (plugin.Any, error) {
	settings, err := d.Info.CheckSettings(settings)
	if err != nil {
		return nil, err
	}
	return d.Make(ctx, plugin.Config{Settings: settings})
}

// describe names the geometries of the first few files, the commonest first. It shapes nothing but a comment.
func describe(ctx context.Context, instrument plugin.Instrument, files [][]plugin.Recording, cases int) (string, error) {
	const most = 20
	counts := map[string]int{}
	for _, file := range files[:min(len(files), most)] {
		c, err := openAny(ctx, instrument, file)
		if err != nil {
			return "", err
		}
		counts[fmt.Sprintf("%s; %d lines", c.Geometry, len(c.Actions))]++
	}
	geometries := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(geometries, func(a, b string) int { return counts[b] - counts[a] })
	switch {
	case cases == 1:
		return fmt.Sprintf("For one case: %s.", geometries[0]), nil
	case len(geometries) == 1:
		return fmt.Sprintf("For %d cases, such as %s.", cases, geometries[0]), nil
	}
	text := fmt.Sprintf("For %d cases. A calibration serves only the geometries that it saw, give or take a few coils or slices. In %d of the files they are:", cases, min(len(files), most))
	for _, geometry := range geometries {
		text += fmt.Sprintf("\n%d of %s", counts[geometry], geometry)
	}
	return text, nil
}

func (f findings) summary() string {
	if len(f.needs) == 0 {
		return "No case could be judged against a complete scan, so the rounds are spread widely."
	}
	lines := slices.Compact([]string{fmt.Sprint(math.Ceil(slices.Min(f.needs))), fmt.Sprint(math.Ceil(slices.Max(f.needs)))})
	text := fmt.Sprintf("By pilot cases, %s should clear after %s lines, so the rounds are closest there.", inWords(f.targets), strings.Join(lines, " to "))
	text += f.parallelSummary()
	if f.eased {
		text += "\nThe noise of the complete scans puts " + inWords(usualTargets) + " out of reach, so the targets are easier."
	}
	if !slices.ContainsFunc(f.targets, isPatchError) {
		text += "\nAn image can meet these targets and yet lack a small lesion. A target on patch_error guards against that."
	}
	if f.usual() > hardShare*f.lines {
		text += "\nThat saves little. After calibrating, `suffice thresholds` shows what easier targets would cost."
	}
	return text
}

func (f findings) pipeline(live, ownPeak bool) string {
	const fixedOrder = "learned, lines: %v}   # one order for every scan, made for so many lines"
	instrument, policy := "mri-replay}   # plays recorded scans back, line by line", "variance, lines: %v}   # a sweep made for so many lines, then those it is least sure of"
	if live {
		instrument, policy = "mrd}   # a scanner; calibrate plays recorded scans instead", fixedOrder
	}
	if ownPeak {
		instrument = "mrd, peak: case}   # a scanner that takes one slice, which is judged by its own maximum; calibrate plays recorded scans instead"
	}
	if f.volumes {
		instrument = "mrd, case: volume}   # a scanner, which sends all slices at once; calibrate plays recorded scans instead"
	}
	if f.setup.Is3D() {
		policy = fixedOrder
	}
	if f.setup.Slab.Elliptical && live {
		instrument = "mrd, elliptical: true}   # a scanner that leaves out the corners of k-space; calibrate plays recorded scans instead"
	}
	counting, _ := f.counting()
	lines := []string{
		"instrument: {use: " + strings.Replace(instrument, "}", counting+"}", 1),
		"sampler: {use: mri-sense}   # estimates noise and coil maps from the lines; learns its prior in calibrate",
		"policy: {use: " + fmt.Sprintf(policy, f.usual()),
		f.roundsLine(),
	}
	lines = append(lines,
		"audit: 0.05   # the share of scans that take every line, to check their claim and to renew the calibration",
		"audit_live_only: true")
	if len(f.digests) > 0 {
		lines = append(lines, fmt.Sprintf("split: {pilots: %s}   # these cases placed the rounds, so their groups must never calibrate",
			strings.ReplaceAll(fmt.Sprintf("%q", f.digests), " ", ", ")))
	}
	return strings.Join(lines, "\n")
}
