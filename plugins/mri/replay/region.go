package replay

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/mri/scan"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// regionPath is where the region of a scan lies, if it has one: knee.region.npy beside knee.h5 or knee.nii.gz.
func regionPath(scanPath string) string {
	stem := strings.TrimSuffix(scanPath, ".gz")
	return strings.TrimSuffix(stem, filepath.Ext(stem)) + scan.RegionSuffix
}

// readRegion gives the region of every slice of a file, as (slice, row, column). It is zero if the file has none.
func readRegion(scanPath string, d scan.Description) (array.Array, error) {
	path := regionPath(scanPath)
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return array.Array{}, nil
	}
	region, err := array.Load(path)
	if err != nil {
		return array.Array{}, input.Errorf("%w", err)
	}
	shape := []int{d.Len(), d.Setup.Image[0], d.Setup.Image[1]}
	oneSlice := d.Len() == 1 && slices.Equal(region.Shape(), shape[1:])
	if !oneSlice && !slices.Equal(region.Shape(), shape) {
		return array.Array{}, input.Errorf("%s has shape %v, but the scan's images have %v (slice, row, column)", path, region.Shape(), shape)
	}
	if region.NonFinite() >= 0 {
		return array.Array{}, input.Errorf("%s holds a NaN or an infinity; a region is 1 inside and 0 outside", path)
	}
	return region.Reshape(shape...)
}

// side is the case's side data: its part of the file's region, if there is one.
func (v *visit) side() (array.Bundle, error) {
	region, err := readRegion(v.Path, v.Description)
	if err != nil || region.IsZero() {
		return nil, err
	}
	own := make([]int, v.setup.Slices)
	for i := range own {
		own[i] = v.first + i
	}
	region, err = region.Rows(own).Reshape(v.setup.Shape()...)
	return array.Bundle{"region": region}, err
}
