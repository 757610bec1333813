// Package out writes the folder that --out names.
package out

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/draw/picture"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

const (
	certificateFile = "certificate.json"
	// listFile names the files that were written besides the usual ones, so that the next command can remove them.
	listFile = ".suffice-files"
)

var usualFiles = []string{certificateFile, "estimate.npy", "sd.npy", "estimate.png", "sd.png", "estimate.nii.gz", "sd.nii.gz", "plain.npy"}

// Prepare finds out before any work is done whether the folder can be made. An empty name is no folder.
func Prepare(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return input.Errorf("making the folder for --out: %w", err)
	}
	return nil
}

// A Result is what a folder holds. Any part may be missing.
type Result struct {
	Arrays      array.Bundle // such as "estimate" and "sd"
	Exported    plugin.Files // by the domain's instrument
	Certificate []byte
}

// Write first removes what an earlier command wrote, so that a certificate never lies beside an estimate that is not
// its own. It writes the certificate last, so that a folder that has one is complete.
func (r Result) Write(dir string) error {
	files, err := r.files()
	if err != nil {
		return err
	}
	if err := Prepare(dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := removeEarlier(root); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(files))
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(usualFiles, name) })
	if len(others) > 0 {
		files[listFile], names = []byte(strings.Join(others, "\n")), slices.Insert(names, 0, listFile)
	}
	if r.Certificate != nil {
		files[certificateFile], names = append(r.Certificate, '\n'), append(names, certificateFile)
	}
	for _, name := range names {
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o777), root.WriteFile(name, files[name], 0o666)); err != nil {
			return fmt.Errorf("writing to %s: %w", dir, err)
		}
	}
	return nil
}

// files lets an instrument replace a picture, but never an array or the certificate.
func (r Result) files() (plugin.Files, error) {
	names, styles := []string{"estimate", "sd"}, []picture.Style{{}, {Heat: true}}
	pngs, failures := make([]bytes.Buffer, len(names)), make([]error, len(names))
	parallel.For(len(names), func(i int) { failures[i] = picture.WritePNG(&pngs[i], r.Arrays[names[i]], styles[i]) })
	files := plugin.Files{}
	for i, name := range names {
		if failures[i] == nil { // it fails only for what is no image
			files[name+".png"] = pngs[i].Bytes()
		}
	}
	maps.Copy(files, r.Exported)
	delete(files, certificateFile)
	for name, values := range r.Arrays {
		var npy bytes.Buffer
		if err := array.WriteNPY(&npy, values); err != nil {
			return nil, err
		}
		files[name+".npy"] = npy.Bytes()
	}
	return files, nil
}

func removeEarlier(root *os.Root) error {
	listed, _ := root.ReadFile(listFile) // most folders have none
	others := strings.FieldsFunc(string(listed), func(r rune) bool { return r == '\n' })
	for _, name := range slices.Concat(usualFiles, others, []string{listFile}) {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if folder := path.Dir(name); folder != "." {
			_ = root.Remove(folder) // once it is empty
		}
	}
	return nil
}
