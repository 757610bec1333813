package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
)

// openMeasurements reads the one measurement of a file that is of an image. The others may hold its noise.
func openMeasurements(f file, all []ismrmrd.Measurement) (*Scan, error) {
	var scans []ismrmrd.Measurement
	for _, m := range all {
		needed := slices.ContainsFunc(all, func(other ismrmrd.Measurement) bool { return other.Header.Needs(m.Header) })
		if needed {
			continue
		}
		if err := m.CheckSpace(); err != nil {
			return nil, err
		}
		if m.HasLines() {
			scans = append(scans, m)
		}
	}
	switch {
	case len(scans) == 0:
		return nil, errNoLines
	case len(scans) > 1:
		return nil, fmt.Errorf("it holds %d ISMRMRD data sets with images; save each in a file of its own", len(scans))
	}
	return openMeasurement(scans[0], f.Selection, func() ([]ismrmrd.Acquisition, error) { return findNoise(f.Name(), all, scans[0].Header.NoiseID()) })
}

var errNoLines = fmt.Errorf("%w: it holds only noise, adjustments or other readouts that are no lines of an image", ErrNotScan)

func openMeasurement(m ismrmrd.Measurement, selection ismrmrd.Selection, noise func() ([]ismrmrd.Acquisition, error)) (*Scan, error) {
	c, err := ismrmrd.NewCatalogue(m, selection, noise)
	if err != nil {
		return nil, err
	}
	patient, visit := m.Header.Identifiers()
	s := &Scan{Subject: subject(patient), Visit: subject(visit...), kspace: c.KSpace, average: c.Average, origin: c.Origin, centreIsDeclared: true}
	s.Description = Description{Setup: c.Setup, Lines: c.Lines, Volumes: len(c.Frames)}
	if err := s.check(); err != nil {
		return nil, err
	}
	s.Places, s.line, s.coilReference = c.Places(), c.SlabLine, c.Reference
	return s, nil
}

// findNoise gives the noise scans of the measurement with an ID, which may be in another file of the folder. Failing
// that, it gives those of the last other measurement in this file that has any.
func findNoise(path string, all []ismrmrd.Measurement, id string) (noise []ismrmrd.Acquisition, err error) {
	for _, m := range all {
		named := id != "" && m.Header.ID() == id
		if m.HasLines() && !named {
			continue
		}
		scans, err := m.Noise(len(m.Heads))
		if err != nil || named {
			return scans, err
		}
		if len(scans) > 0 {
			noise = scans
		}
	}
	if len(noise) > 0 || id == "" {
		return noise, nil
	}
	return noiseBeside(path, id)
}

// measurementIDs spares each scan in a folder the opening of all the others.
var measurementIDs, _ = lru.New[Version, []string](1 << 15) // which fails only for a size of 0

func noiseBeside(path, id string) ([]ismrmrd.Acquisition, error) {
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		other := filepath.Join(filepath.Dir(path), entry.Name())
		version, err := VersionOf(other)
		if err != nil || isHidden(entry) || !slices.Contains(hdf5Extensions, extension(other)) {
			continue
		}
		if ids, known := measurementIDs.Get(version); known && !slices.Contains(ids, id) {
			continue
		}
		if noise, err := noiseIn(version, id); len(noise) > 0 || err != nil {
			return noise, err
		}
	}
	return nil, nil
}

// noiseIn passes over a file that cannot be read, which is reported when its own turn comes.
func noiseIn(version Version, id string) ([]ismrmrd.Acquisition, error) {
	f, size, err := openRegular(version.Path)
	if err != nil {
		return nil, nil
	}
	defer f.Close()
	all, _ := readMeasurements(file{File: f, size: size})
	var ids []string
	for _, m := range all {
		ids = append(ids, m.Header.ID())
	}
	measurementIDs.Add(version, ids)
	at := slices.Index(ids, id)
	if at < 0 {
		return nil, nil
	}
	noise, err := all[at].Noise(len(all[at].Heads))
	if err != nil {
		return nil, fmt.Errorf("its noise measurement in %s: %w", filepath.Base(version.Path), err)
	}
	return noise, nil
}
