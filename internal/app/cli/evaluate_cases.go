package cli

import (
	"os"
	"path/filepath"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/sdk/input"
)

// checkFolders refuses an output file that could not be written, before hours of work are spent on it.
func checkFolders(paths ...string) error {
	for _, path := range paths {
		if path == "" {
			continue
		}
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return input.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
		}
		if file, err := os.Stat(path); err == nil && file.IsDir() {
			return input.Errorf("cannot write %s: it is a folder", path)
		}
	}
	return nil
}

func writeCases(path string, e activities.Evaluation) error {
	table, err := e.CasesCSV()
	if err != nil {
		return err
	}
	return os.WriteFile(path, table, 0o666)
}
