package scan

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

var (
	rawFormats = map[string]func(file) (*Scan, error){
		".h5": openContainer, ".hdf5": openContainer, ".hdf": openContainer, ".mrd": openContainer, ".ismrmrd": openContainer,
		".dat": openTwix, ".npy": openNPY, ".npz": openNPZ, ".cfl": openCFL,
	}
	hdf5Extensions   = []string{".h5", ".hdf5", ".hdf", ".mrd", ".ismrmrd"}
	magnitudeFormats = map[string]func(file) (*Scan, error){".nii": openNIfTI, ".nii.gz": openCompressedNIfTI}
	dicomExtensions  = []string{".dcm", ".dicom", ".ima"}

	// conversions say what to do with the files that labs have, and that are not read.
	conversions = map[string]string{
		".7":   "convert GE raw data with ge_to_ismrmrd",
		".raw": "convert Philips raw data with philips_to_ismrmrd",
		".mat": "save MATLAB arrays with BART's writecfl",
		".img": "save an .img and .hdr pair as one .nii file",
		".zip": "unpack archives first",
	}
)

func extension(path string) string {
	name := strings.ToLower(path)
	if strings.HasSuffix(name, ".nii.gz") {
		return ".nii.gz"
	}
	return filepath.Ext(name)
}

// reader is nil unless the file is of a known format.
func reader(path string) func(file) (*Scan, error) {
	if open := rawFormats[extension(path)]; open != nil {
		return open
	}
	if IsDICOM(path) {
		return openDICOM
	}
	return magnitudeFormats[extension(path)]
}

// advice is for someone who gave only these files, none of which is of a known format.
func advice(paths ...string) string {
	known := slices.Concat(slices.Sorted(maps.Keys(rawFormats)), slices.Sorted(maps.Keys(magnitudeFormats)), dicomExtensions)
	text := "scans are files that end in " + strings.Join(known, ", ")
	for _, path := range paths {
		if how := conversions[extension(path)]; !strings.Contains(text, how) {
			text += "; " + how
		}
	}
	return text
}
