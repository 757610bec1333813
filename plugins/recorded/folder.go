package recorded

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// ErrStray marks a file that plainly holds no measurements, such as a list of receivers beside a survey.
var ErrStray = errors.New("holds no measurements")

// ReadAll reads a file, or those within a folder that have one of the extensions and are neither hidden nor stray.
func ReadAll[T any](path string, extensions []string, read func(path string) (T, error)) (all []T, err error) {
	paths, err := files(path, extensions)
	for _, path := range paths {
		var one T
		if one, err = read(path); err == nil {
			all = append(all, one)
		} else if !errors.Is(err, ErrStray) {
			return nil, err
		}
	}
	if len(all) == 0 {
		return nil, err
	}
	return all, nil
}

func files(path string, extensions []string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, input.Errorf("reading the data: %w", err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, input.Errorf("reading the data: %w", err)
	}
	var found []string
	for _, entry := range entries {
		name := entry.Name()
		hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")
		if !entry.IsDir() && !hidden && slices.Contains(extensions, strings.ToLower(filepath.Ext(name))) {
			found = append(found, filepath.Join(path, name))
		}
	}
	if len(found) == 0 {
		return nil, input.Errorf("the folder %s holds no %s file", path, strings.Join(extensions, " or "))
	}
	return found, nil
}
