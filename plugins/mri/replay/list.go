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
		for _, c := range f.cases {
			c.Name, c.Group = fmt.Sprintf("%s[%d]", filepath.Base(f.path), c.Source.Index), f.group
			recordings = append(recordings, c)
		}
	}
	return recordings, nil
}

// A listed file holds scans. A quick listing leaves its group and digests empty.
type listed struct {
	path, subject, visit, group string
	cases                       []plugin.Recording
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
	f, depth := listed{path: path, subject: s.Subject, visit: s.Visit}, r.slicesPerCase(s.Description)
	var content []byte
	for i := range s.Len() / depth {
		c := plugin.Recording{Source: plugin.Source{Path: path, Index: i}}
		if quick {
			f.cases = append(f.cases, c)
			continue
		}
		digests, first, err := digestSlices(ctx, s, i*depth, depth)
		if err != nil {
			return listed{}, err
		}
		if first == nil {
			r.log.Printf("passed over case %d of %s, which is all zeros", i, path)
			continue
		}
		if len(f.cases) == 0 && (r.Repetition != nil || r.Contrast != nil) {
			first, err = firstOfFile(ctx, s)
		}
		if err != nil {
			return listed{}, err
		}
		// A pilot is named by the start of its file's first digest. That is the same for a slice and for its volume,
		// and whichever repetition or contrast is chosen.
		c.Digest = opaque("case", first)[:16] + opaque("case", digests)[16:]
		f.cases, content = append(f.cases, c), append(content, digests...)
	}
	if len(f.cases) == 0 {
		return listed{}, input.Errorf("%s: %w: it is all zeros", path, scan.ErrNotScan)
	}
	if !quick {
		f.group = opaque("content", content)
	}
	return f, nil
}

// digestSlices joins the digests of some slices. First is that of the first which is not blank, or nil.
func digestSlices(ctx context.Context, s *scan.Scan, start, count int) (all, first []byte, err error) {
	for i := start; i < start+count; i++ {
		digest, blank, err := s.Digest(i)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, nil, err
		}
		if first == nil && !blank {
			first = digest[:]
		}
		all = append(all, digest[:]...)
	}
	return all, first, nil
}

// firstOfFile is the digest of the first slice that is not blank, as it is with no repetition or contrast chosen.
func firstOfFile(ctx context.Context, s *scan.Scan) (first []byte, err error) {
	origin, err := s.OpenOrigin()
	if err != nil {
		return nil, err
	}
	defer origin.Close()
	for i := 0; i < origin.Len() && first == nil && err == nil; i++ {
		_, first, err = digestSlices(ctx, origin, i, 1)
	}
	return first, err
}

// opaque is a name for data that does not show it.
func opaque(kind string, data []byte) string {
	sum := sha256.Sum256(append([]byte("suffice mri "+kind+"\x00"), data...))
	return hex.EncodeToString(sum[:16])
}
