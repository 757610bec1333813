package registry

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// The limits of a package, which mostly catch a folder that holds data as well.
const (
	maxFiles = 50_000
	maxBytes = 64 << 30
	maxDepth = 32 // which a loop of links soon reaches
)

// A survey finds the files of a plugin's folder that belong in its package. It follows links, since weights often are one.
type survey struct {
	root     string
	manifest *Manifest
	cacheDir string

	names []string
	bytes int64
}

func (s *survey) walk(folder string) error {
	entries, err := os.ReadDir(filepath.Join(s.root, folder))
	if err != nil {
		return input.Errorf("%w", err)
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if s.manifest.ignores(name) {
			continue
		}
		full := filepath.Join(s.root, name)
		info, err := os.Stat(full)
		switch {
		case err != nil || strings.Count(name, "/") > maxDepth:
			return input.Errorf("%s is a broken link or a loop of links; mend it, or list it under `ignore` in %s", full, ManifestName)
		case info.IsDir() && !isEnvironment(full) && !strings.HasPrefix(s.cacheDir+string(filepath.Separator), full+string(filepath.Separator)):
			err = s.walk(name)
		case info.Mode().IsRegular():
			s.names, s.bytes = append(s.names, name), s.bytes+info.Size()
		}
		if err != nil {
			return err
		}
		if len(s.names) > maxFiles || s.bytes > maxBytes {
			return input.Errorf("%s holds over %d files or %d GiB; list what the plugin does not need under `ignore` in %s",
				s.root, maxFiles, maxBytes>>30, ManifestName)
		}
	}
	return nil
}

// isEnvironment reports whether a folder is a virtual or a conda environment.
func isEnvironment(dir string) bool {
	return exists(filepath.Join(dir, "pyvenv.cfg")) || exists(filepath.Join(dir, "conda-meta"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// copyFile copies a file of a package into dir.
func copyFile(from fs.FS, name, dir string) error {
	source, err := from.Open(name)
	if err != nil {
		return input.Errorf("%w", err)
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := create(dir, File{Path: name, Executable: info.Mode()&0o100 != 0})
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// create makes a new, empty file of a package in dir. Any earlier one is unlinked, since it may be a running program.
func create(dir string, f File) (*os.File, error) {
	name, err := filepath.Localize(f.Path)
	if err != nil {
		return nil, input.Errorf("%q cannot name a file of a plugin on this system", f.Path)
	}
	name, mode := filepath.Join(dir, name), fs.FileMode(0o600)
	if f.Executable {
		mode = 0o700
	}
	if err := errors.Join(os.RemoveAll(name), os.MkdirAll(filepath.Dir(name), 0o700)); err != nil {
		return nil, err
	}
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// inventory hashes everything in dir. What is not a regular file gets no hash.
func inventory(ctx context.Context, dir string) (files []File, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err = errors.Join(err, ctx.Err()); err != nil || entry.IsDir() {
			return err
		}
		f := File{Path: name}
		if entry.Type().IsRegular() {
			f, err = describeFile(dir, name)
		}
		files = append(files, f)
		return err
	})
	return files, err
}

func describeFile(dir, name string) (File, error) {
	file, err := os.Open(filepath.Join(dir, filepath.FromSlash(name)))
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return File{}, err
	}
	sum := sha256.New()
	size, err := io.Copy(sum, file)
	return File{name, size, fmt.Sprintf("%x", sum.Sum(nil)), info.Mode()&0o100 != 0}, err
}
