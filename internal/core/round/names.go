package round

import (
	"io/fs"
	"path/filepath"
	"unicode/utf8"

	"github.com/suffice-acq/suffice/sdk/input"
)

// CheckName refuses a path that is not UTF-8, as from an old archive. Neither a plugin's protocol nor JSON can carry it.
func CheckName(path string) error {
	if utf8.ValidString(path) {
		return nil
	}
	return input.Errorf("the name %q is not UTF-8, as if it were written in Latin-1; rename it", path)
}

// CheckNames is [CheckName] for all that is in a folder.
func CheckNames(folder string) error {
	return filepath.WalkDir(folder+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error { return CheckName(path) })
}
