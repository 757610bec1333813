package mri

import (
	"fmt"
	"path/filepath"

	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/sdk/array"
)

// writeOblongScans makes scans that are oblong and have an oversampled readout, as real ones do, so that a plugin
// which swaps the axes or forgets to crop fails its verification and not its calibration. The reference is the phantom,
// which differs from the complete scan's image by its faint noise.
func writeOblongScans(dir string, count int, seed uint64) error {
	const readout, rows, columns, coils = 128, 64, 48, 4
	for n := range uint64(count) {
		field := make([]float32, readout*columns)
		copy(field[(readout-columns)/2*columns:], phantom.NewHead(seed+n).Slice(columns, 0))
		scanner := phantom.Scanner{Rows: readout, Columns: columns, Coils: coils, Noise: 0.005, Seed: seed + n}
		scan := array.Bundle{
			"kspace":             array.New(scanner.KSpace(field, 0), 1, coils, readout, columns),
			"reconstruction_rss": array.New(field[(readout-rows)/2*columns:][:rows*columns], 1, rows, columns),
		}
		if err := array.SaveBundle(filepath.Join(dir, fmt.Sprintf("subject-%d.npz", n)), scan); err != nil {
			return err
		}
	}
	return nil
}
