package scan

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// Files are those in a folder that are named like scans, in order of their names.
type Files struct{ Raw, Magnitude []string }

// RegionSuffix ends the name of a file that marks a region in a scan, and is no scan itself.
const RegionSuffix = ".region.npy"

// Find looks in a folder and below it. It follows links and passes over hidden files and folders.
// Given a file, it lists that as raw.
func Find(path string, options Options) (files Files, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return files, input.Errorf("%w", err)
	}
	if !info.IsDir() {
		return Files{Raw: []string{path}}, nil
	}
	paths, err := findBelow(path, map[string]bool{})
	if err != nil {
		return files, input.Errorf("%w", err)
	}
	for _, path := range paths {
		if strings.HasSuffix(path, RegionSuffix) {
			continue
		}
		if rawFormats[extension(path)] != nil {
			files.Raw = append(files.Raw, path)
		} else if IsDICOM(path) || magnitudeFormats[extension(path)] != nil {
			files.Magnitude = append(files.Magnitude, path)
		}
	}
	if len(files.Raw)+len(files.Magnitude) == 0 {
		return files, input.Errorf("there is no scan in %s; %s", path, advice(paths...))
	}
	if options.Series {
		files.Magnitude = oneOfEachSeries(files.Magnitude)
	}
	return files, nil
}

// isHidden is also true of the ._ files that macOS leaves beside each file on a foreign disk.
func isHidden(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") }

func findBelow(folder string, seen map[string]bool) (paths []string, err error) {
	resolved, err := filepath.EvalSymlinks(folder)
	if err != nil || seen[resolved] {
		return nil, err
	}
	seen[resolved] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if isHidden(entry) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			below, err := findBelow(path, seen)
			if err != nil {
				return nil, err
			}
			paths = append(paths, below...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
