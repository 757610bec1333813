package server

import (
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
)

// roots are the folders whose files callers may name, each as it was given and with its links followed.
type roots struct{ given, real []string }

func newRoots(folders []string) (r roots, err error) {
	for _, folder := range folders {
		given, err := filepath.Abs(folder)
		if err != nil {
			return r, err
		}
		real, err := filepath.EvalSymlinks(given)
		if err != nil {
			return r, input.Errorf("--data-root: %w", err)
		}
		r.given, r.real = append(r.given, given), append(r.real, real)
	}
	return r, nil
}

func within(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		relative, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(relative)
	})
}

// find returns the real path of a file or folder that lies within a root, with all that it holds. A relative name is
// tried under each root in turn. The refusal is always the same, so it tells nothing of what exists elsewhere.
func (r roots) find(name string) (string, error) {
	if len(r.real) == 0 {
		return "", refusal(http.StatusForbidden, "this server reads no files; start it with --data-root")
	}
	for _, path := range r.candidates(name) {
		if real, ok := r.follow(path, map[string]bool{}); ok {
			return real, nil
		}
	}
	return "", refusal(http.StatusForbidden, "%.200q is not a file or folder that lies wholly within the data roots", name)
}

// candidates are the paths within the roots that a name may stand for. Links in them have yet to be followed.
func (r roots) candidates(name string) (paths []string) {
	for _, root := range r.real {
		path := filepath.Clean(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(root, path)
		}
		if within(r.given, path) || within(r.real, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// follow reports whether path, and every link below it, leads to ordinary files within the roots.
func (r roots) follow(path string, seen map[string]bool) (real string, ok bool) {
	real, err := filepath.EvalSymlinks(path)
	if err != nil || !within(r.real, real) {
		return "", false
	}
	if seen[real] {
		return real, true
	}
	seen[real] = true
	err = filepath.WalkDir(real, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Type().IsRegular() {
			return err
		}
		if entry.Type() == fs.ModeSymlink {
			if _, ok := r.follow(path, seen); ok {
				return nil
			}
		}
		return fs.ErrPermission
	})
	return real, err == nil
}
