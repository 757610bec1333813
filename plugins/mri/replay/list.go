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

func (r *instrument) List(ctx context.Context, request plugin.ListRequest) ([]plugin.Recording, error) {
	paths, err := scan.Find(request.Path, r.Options)
	if err != nil {
		return nil, err
	}
	found, faults := make([][]plugin.Recording, len(paths)), make([]error, len(paths))
	readers, going := errgroup.WithContext(ctx)
	readers.SetLimit(min(runtime.GOMAXPROCS(0), maxReaders))
	for i := 0; i < len(paths) && going.Err() == nil; i++ {
		readers.Go(func() error {
			found[i], faults[i] = r.listFile(ctx, paths[i], request.Quick)
			if errors.Is(faults[i], scan.ErrNotScan) {
				return nil
			}
			return faults[i]
		})
	}
	if readers.Wait() != nil || ctx.Err() != nil { // the first in order of names, whichever came first in time
		return nil, cmp.Or(ctx.Err(), cmp.Or(slices.DeleteFunc(faults, func(err error) bool { return errors.Is(err, scan.ErrNotScan) })...))
	}
	recordings := slices.Concat(found...)
	switch {
	case len(recordings) > 0:
		return recordings, nil
	case paths[0] == request.Path:
		return nil, faults[0]
	}
	return nil, input.Errorf("there is no scan in %s: %w", request.Path, faults[0])
}

func (r *instrument) listFile(ctx context.Context, path string, quick bool) ([]plugin.Recording, error) {
	s, err := scan.Open(path, r.Options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	perCase := r.slicesPerCase(s.Description)
	recordings := make([]plugin.Recording, s.Len()/perCase)
	for i := range recordings {
		recordings[i] = plugin.Recording{Source: plugin.Source{Path: path, Index: i}, Name: fmt.Sprintf("%s[%d]", filepath.Base(path), i)}
	}
	if quick {
		return recordings, nil
	}
	var content []byte
	for i := range s.Len() {
		digest, err := s.Digest(i)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		content = append(content, digest[:]...)
	}
	group := opaque("content", content)
	if s.Subject != "" && r.Group != "file" {
		group = opaque("subject", []byte(s.Subject))
	}
	width := len(content) / len(recordings)
	for i := range recordings {
		recordings[i].Group, recordings[i].Digest = group, opaque("case", content[i*width:(i+1)*width])
	}
	return recordings, nil
}

// opaque is a name for data that does not show it.
func opaque(kind string, data []byte) string {
	sum := sha256.Sum256(append([]byte("suffice mri "+kind+"\x00"), data...))
	return hex.EncodeToString(sum[:16])
}
