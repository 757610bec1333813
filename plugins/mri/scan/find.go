package scan

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

func extensions() string { return strings.Join(slices.Sorted(maps.Keys(formats)), ", ") }

// Find lists the files in a folder and below it that have the extension of a scan, in order of their names.
// It follows links and passes over hidden files and folders. Given a file, it lists that.
func Find(path string, options Options) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	paths, err := findBelow(path, map[string]bool{})
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	if len(paths) == 0 {
		return nil, input.Errorf("there is no scan in %s; scans are files that end in %s", path, extensions())
	}
	if options.Series {
		paths = oneOfEachSeries(paths)
	}
	return paths, nil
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
		} else if formats[extension(path)] != nil {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
