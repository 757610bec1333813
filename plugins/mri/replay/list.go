package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/plugins/mri/scan"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// maxReaders bounds the slices that are in memory while a folder is listed.
const maxReaders = 8

// List takes magnitude images only from a folder without raw data. Beside it they show the same subjects again.
func (r *instrument) List(ctx context.Context, request plugin.ListRequest) ([]plugin.Recording, error) {
	found, err := scan.Find(request.Path, r.Options)
	if err != nil {
		return nil, err
	}
	files, others, err := r.listFiles(ctx, found.Raw, request.Quick)
	if err == nil && len(files) == 0 && len(found.Magnitude) > 0 {
		files, others, err = r.listFiles(ctx, found.Magnitude, request.Quick)
	} else if len(found.Magnitude) > 0 {
		others = append(others, fmt.Errorf("%s: it is no raw data", found.Magnitude[0]))
	}
	switch {
	case err != nil:
		return nil, err
	case len(files) == 0 && slices.Equal(found.Raw, []string{request.Path}):
		return nil, others[0]
	case len(files) == 0:
		return nil, input.Errorf("there is no scan in %s: %w", request.Path, others[0])
	}
	if !request.Quick {
		if len(others) > 0 {
			r.log.Printf("passed over %d of %d files, such as %v", len(found.Raw)+len(found.Magnitude)-len(files), len(found.Raw)+len(found.Magnitude), others[0])
		}
		if r.Group != "file" {
			r.groupBySubject(request.Path, files)
		}
	}
	var recordings []plugin.Recording
	for _, f := range files {
		for i, digest := range f.digests {
			name := fmt.Sprintf("%s[%d]", filepath.Base(f.path), i)
			recordings = append(recordings, plugin.Recording{Source: plugin.Source{Path: f.path, Index: i}, Name: name, Group: f.group, Digest: digest})
		}
	}
	return recordings, nil
}

// A listed file holds scans. A quick listing leaves its group and digests empty.
type listed struct {
	path, subject, visit, group string
	digests                     []string // one for each case
}

// listFiles also says why each of the other files holds no scan.
func (r *instrument) listFiles(ctx context.Context, paths []string, quick bool) (files []listed, others []error, err error) {
	all, faults := make([]listed, len(paths)), make([]error, len(paths))
	readers, going := errgroup.WithContext(ctx)
	readers.SetLimit(min(runtime.GOMAXPROCS(0), maxReaders))
	for i := 0; i < len(paths) && going.Err() == nil; i++ {
		readers.Go(func() error {
			if all[i], faults[i] = r.listFile(ctx, paths[i], quick); errors.Is(faults[i], scan.ErrNotScan) {
				return nil
			}
			return faults[i]
		})
	}
	_ = readers.Wait() // the fault to report is the first in order of names, whichever came first in time
	for i, fault := range faults {
		switch {
		case errors.Is(fault, scan.ErrNotScan):
			others = append(others, fault)
		case fault != nil:
			return nil, nil, fault
		default:
			files = append(files, all[i])
		}
	}
	return files, others, ctx.Err()
}

func (r *instrument) listFile(ctx context.Context, path string, quick bool) (listed, error) {
	s, err := scan.Open(path, r.Options)
	if err != nil {
		return listed{}, err
	}
	defer s.Close()
	f := listed{path: path, subject: s.Subject, visit: s.Visit, digests: make([]string, s.Len()/r.slicesPerCase(s.Description))}
	if quick {
		return f, nil
	}
	var content []byte
	for i := range s.Len() {
		digest, err := s.Digest(i)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return listed{}, err
		}
		content = append(content, digest[:]...)
	}
	f.group = opaque("content", content)
	width := len(content) / len(f.digests)
	for i := range f.digests {
		// A volume's digest starts as its first slice's does, so a pilot that init named as a slice is known as a volume too.
		first, all := opaque("case", content[i*width:][:len(scan.Digest{})]), opaque("case", content[i*width:][:width])
		f.digests[i] = first[:16] + all[16:]
	}
	return f, nil
}

// opaque is a name for data that does not show it.
func opaque(kind string, data []byte) string {
	sum := sha256.Sum256(append([]byte("suffice mri "+kind+"\x00"), data...))
	return hex.EncodeToString(sum[:16])
}
