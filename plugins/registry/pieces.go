package registry

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage"
)

// ErrStore says that the store failed while a plugin was being fetched, which is no fault of the plugin's.
var ErrStore = errors.New("the store failed")

// These bound the memory that weights take on their way to and from the store.
const (
	pieceSize    = 32 << 20
	piecesAtOnce = 4
)

// eachPiece opens the files in dir, and calls move for each piece that they are stored in.
func eachPiece(ctx context.Context, dir, digest string, files []File, flag int,
	move func(ctx context.Context, key string, file *os.File, offset, size int64) error,
) error {
	moves, ctx := errgroup.WithContext(ctx)
	moves.SetLimit(piecesAtOnce)
	for _, f := range files {
		for offset := int64(0); offset < f.Size; offset += pieceSize {
			moves.Go(func() error {
				if err := ctx.Err(); err != nil {
					return err
				}
				file, err := os.OpenFile(f.in(dir), flag, 0)
				if err != nil {
					return err
				}
				key := fmt.Sprintf("%s%s-%d", packagePrefix(digest), f.SHA256, offset/pieceSize)
				return errors.Join(move(ctx, key, file, offset, min(pieceSize, f.Size-offset)), file.Close())
			})
		}
	}
	return moves.Wait()
}

func (r *Registry) upload(ctx context.Context, d *Draft, digest string) error {
	return eachPiece(ctx, d.dir, digest, d.content.Files, os.O_RDONLY, func(ctx context.Context, key string, file *os.File, offset, size int64) error {
		piece := make([]byte, size)
		if _, err := file.ReadAt(piece, offset); err != nil {
			return err
		}
		return r.store.Put(ctx, key, piece)
	})
}

// fetch writes files into this machine's copy of a package, and checks them.
func (r *Registry) fetch(ctx context.Context, entry Entry, files []File) error {
	dir := r.unpacked(entry)
	for _, f := range files {
		file, err := create(dir, f)
		if err == nil {
			err = file.Close()
		}
		if err != nil {
			return err
		}
	}
	err := eachPiece(ctx, dir, entry.Digest, files, os.O_WRONLY, func(ctx context.Context, key string, file *os.File, offset, _ int64) error {
		piece, err := r.get(ctx, entry, key)
		if err == nil {
			_, err = file.WriteAt(piece, offset)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, f := range files {
		if fetched, err := describeFile(ctx, dir, f.Path); err != nil {
			return err
		} else if !sameFile(fetched, f) {
			return altered(entry, f.Path)
		}
	}
	return nil
}

// get reads a part of a package.
func (r *Registry) get(ctx context.Context, entry Entry, key string) ([]byte, error) {
	value, err := r.store.Get(ctx, key)
	if errors.Is(err, storage.ErrNotFound) {
		return nil, input.Errorf("%s is no longer in the store; add it again with `suffice plugin add`", entry)
	} else if err != nil {
		return nil, fmt.Errorf("%w while %s was fetched: %w", ErrStore, entry, err)
	}
	return value, nil
}

func altered(entry Entry, what string) error {
	return input.Errorf("%s does not match its digest: %s has changed in the store; add the plugin again with `suffice plugin add`", entry, what)
}
