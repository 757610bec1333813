// Package recorded turns files that hold whole cases into an instrument, which hands over only what is asked for.
package recorded

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A File holds recorded cases that look alike before they are measured.
type File struct {
	// Case describes each of them. The ID of an action is its index.
	Case plugin.Case
	// Values holds every measurement, with the axes (case, action, ...).
	Values array.Bundle
	// Groups and Digests have an element for each case.
	Groups, Digests []string
	// Truth returns the truth of a case, or says why it is unknown.
	Truth func(index int) (plugin.Truth, error)

	// The rest is optional.

	// Times has the [plugin.Recording.Time] of each case.
	Times []float64
	// Down reports whether an action of a case could not be taken. That shows only when it is asked for.
	Down func(index, action int) bool
}

// An Instrument is a [plugin.Instrument], [plugin.Lister] and [plugin.Referee] for one format.
type Instrument struct {
	// Extensions, in lower case and with the dot, tell which files of a folder are meant.
	Extensions []string
	Read       func(path string) (*File, error)

	mu     sync.Mutex
	recent []version // the last used comes first
}

// A version is a file as it was when it was read.
type version struct {
	path string
	info os.FileInfo
	file *File
}

// keptFiles bounds the memory. Cases are played file by file, so a few are enough.
const keptFiles = 8

// List names the cases, file by file.
func (in *Instrument) List(ctx context.Context, request plugin.ListRequest) ([]plugin.Recording, error) {
	files, err := ReadAll(request.Path, in.Extensions, func(path string) ([]plugin.Recording, error) {
		file, err := in.current(path)
		if err != nil {
			return nil, err
		}
		recordings := make([]plugin.Recording, len(file.Digests))
		for i, digest := range file.Digests {
			recordings[i] = plugin.Recording{
				Source: plugin.Source{Path: path, Index: i}, Name: fmt.Sprintf("%s[%d]", filepath.Base(path), i),
				Group: file.Groups[i], Digest: digest,
			}
			if file.Times != nil {
				recordings[i].Time = file.Times[i]
			}
		}
		return recordings, ctx.Err()
	})
	return slices.Concat(files...), err
}

// Open describes a case.
func (in *Instrument) Open(_ context.Context, source plugin.Source) (plugin.Case, error) {
	file, err := in.load(source)
	if err != nil {
		return plugin.Case{}, err
	}
	return file.Case, nil
}

// Measure looks the actions up.
func (in *Instrument) Measure(_ context.Context, request plugin.MeasureRequest) (plugin.Measurements, error) {
	file, err := in.load(request.Source)
	if err != nil {
		return plugin.Measurements{}, err
	}
	measured := plugin.Measurements{Values: array.Bundle{}}
	for _, id := range request.Actions {
		if id < 0 || id >= len(file.Case.Actions) {
			return plugin.Measurements{}, input.Errorf("%s has the actions 0 to %d, not %d", request.Source.Path, len(file.Case.Actions)-1, id)
		}
		if file.Down != nil && file.Down(request.Source.Index, id) {
			measured.Unavailable = append(measured.Unavailable, id)
		} else {
			measured.Actions = append(measured.Actions, id)
		}
	}
	for name, values := range file.Values {
		measured.Values[name] = values.Row(request.Source.Index).Rows(measured.Actions)
	}
	return measured, nil
}

// Truth is what the file says a case really was.
func (in *Instrument) Truth(_ context.Context, source plugin.Source) (plugin.Truth, error) {
	file, err := in.load(source)
	if err != nil {
		return plugin.Truth{}, err
	}
	truth, err := file.Truth(source.Index)
	if err != nil {
		return plugin.Truth{}, fmt.Errorf("%s: %w", source.Path, err)
	}
	return truth, nil
}

// load returns the file of a source, and checks that it has that case.
func (in *Instrument) load(source plugin.Source) (*File, error) {
	if source.Path == "" {
		return nil, input.Errorf("this instrument replays recordings: name them with --data")
	}
	file, err := in.current(source.Path)
	if err == nil && (source.Index < 0 || source.Index >= len(file.Digests)) {
		return nil, input.Errorf("%s holds %d cases, counted from 0, so it has no case %d", source.Path, len(file.Digests), source.Index)
	}
	return file, err
}

// current reads a file, unless it is unchanged since it was last read.
func (in *Instrument) current(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, input.Errorf("reading the data: %w", err)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	found := version{path: path, info: info}
	if at := slices.IndexFunc(in.recent, func(v version) bool { return v.path == path }); at >= 0 {
		if old := in.recent[at].info; os.SameFile(old, info) && old.Size() == info.Size() && old.ModTime().Equal(info.ModTime()) {
			found.file = in.recent[at].file
		}
		in.recent = slices.Delete(in.recent, at, at+1)
	}
	if found.file == nil {
		if found.file, err = in.Read(path); err != nil {
			return nil, err
		}
	}
	in.recent = slices.Insert(in.recent[:min(len(in.recent), keptFiles-1)], 0, found)
	return found.file, nil
}
