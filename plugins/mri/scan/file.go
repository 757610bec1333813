package scan

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A file is what a format's reader is given.
type file struct {
	*os.File
	size int64
	Options
}

// A Version is a file as it is now.
type Version struct {
	Path           string
	size, modified int64
}

// VersionOf changes when the file does.
func VersionOf(path string) (Version, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Version{}, input.Errorf("%w", err)
	}
	return Version{path, info.Size(), info.ModTime().UnixNano()}, nil
}

// openRegular refuses a pipe or a device, on which reading could wait for ever.
func openRegular(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, &fs.PathError{Op: "open", Path: path, Err: fmt.Errorf("%w, nor a regular file", ErrNotScan)}
	}
	f, err := os.Open(path)
	return f, info.Size(), err
}
