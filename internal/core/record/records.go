// Package record is what suffice keeps in a store, and under which keys.
//
// Blobs are named by their SHA-256. Documents are JSON, with a format number and a checksum. Both are checked on reading.
package record

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage"
)

// Format is the version of every document that is written. All earlier ones are read.
const Format = 2

// ErrDamaged says that stored bytes differ from those that were written.
var ErrDamaged = errors.New(`its content does not match its checksum; "suffice check" says what can be repaired`)

// A damage has its own words, and matches [ErrDamaged].
type damage struct{ error }

func (damage) Is(target error) bool { return target == ErrDamaged }

// Records reads and writes in one store.
type Records struct {
	Store storage.Store
	Board *Board // may be nil
}

// ReadAll makes n reads, many at a time, since a store may be 20 ms away.
func ReadAll[T any](ctx context.Context, n int, read func(ctx context.Context, i int) (T, error)) ([]T, error) {
	values := make([]T, n)
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(16)
	for i := range values {
		reads.Go(func() (err error) {
			values[i], err = read(ctx, i)
			return err
		})
	}
	return values, reads.Wait()
}

// Identity is a random name that the store keeps for life. Task queues carry it, so that work
// reaches only the workers that share its store.
func (r Records) Identity(ctx context.Context) (string, error) {
	document := Document[string]{r.Store, identityKey}
	identity, err := document.Get(ctx)
	if IsMissing(err) {
		return document.PutIfAbsent(ctx, NewToken())
	}
	return identity, err
}

// NewToken is ten random letters and digits.
func NewToken() string { return strings.ToLower(rand.Text()[:10]) }

// IsMissing reports whether err says that something is not in the store.
func IsMissing(err error) bool { return errors.Is(err, storage.ErrNotFound) }

// IsLost reports whether err says that something is not in the store, or not as it was written.
func IsLost(err error) bool { return IsMissing(err) || errors.Is(err, ErrDamaged) }

// Digest is the SHA-256 of a value's JSON, in hexadecimal. It panics if the value has no JSON form.
func Digest(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return checksum(encoded)
}

func checksum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// A Document is the place of one JSON value.
type Document[T any] struct {
	store storage.Store
	key   string
}

type envelope struct {
	Format int             `json:"format"`
	SHA256 string          `json:"sha256"`
	Body   json.RawMessage `json:"body"`
}

// Get reads the value. See [IsMissing]. A damaged entry of the cache is dropped, so that its work is done again.
func (d Document[T]) Get(ctx context.Context) (T, error) {
	value, err := d.read(ctx)
	if errors.Is(err, ErrDamaged) && strings.HasPrefix(d.key, cachePrefix) {
		err = cmp.Or(d.store.Delete(ctx, d.key), storage.ErrNotFound)
	}
	return value, err
}

func (d Document[T]) read(ctx context.Context) (value T, err error) {
	data, err := d.store.Get(ctx, d.key)
	if err != nil {
		return value, err
	}
	var e envelope
	if json.Unmarshal(data, &e) != nil || checksum(e.Body) != e.SHA256 || e.Format < 1 {
		return value, fmt.Errorf("reading %s from the store: %w", d.key, ErrDamaged)
	}
	if e.Format > Format {
		return value, input.Errorf("%s is in format %d, and this suffice reads formats 1 to %d; upgrade it", d.key, e.Format, Format)
	}
	if err := json.Unmarshal(e.Body, &value); err != nil {
		return value, fmt.Errorf("reading %s from the store: %w", d.key, damage{err})
	}
	return value, nil
}

// Text reads the document as it is stored, with its envelope.
func (d Document[T]) Text(ctx context.Context) ([]byte, error) { return d.store.Get(ctx, d.key) }

// Find is like Get, but gives nil if there is no value.
func (d Document[T]) Find(ctx context.Context) (*T, error) {
	value, err := d.Get(ctx)
	if IsMissing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &value, nil
}

// Put sets the value.
func (d Document[T]) Put(ctx context.Context, value T) error {
	return d.write(ctx, value, d.store.Put)
}

// PutIfAbsent sets the value unless there is one, and returns the one that stands. It makes a repeated step harmless.
func (d Document[T]) PutIfAbsent(ctx context.Context, value T) (T, error) {
	err := d.write(ctx, value, d.store.Create)
	if errors.Is(err, storage.ErrExists) {
		return d.Get(ctx)
	}
	return value, err
}

func (d Document[T]) write(ctx context.Context, value T, write func(context.Context, string, []byte) error) error {
	body, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("encoding %s: %w", d.key, err)
	}
	return write(ctx, d.key, fmt.Appendf(nil, "{\"format\":%d,\"sha256\":%q,\"body\":%s}\n", Format, checksum(body), body))
}

// A BlobStore is where blobs are put: with one run, or among those that calibrations share.
type BlobStore struct {
	store  storage.Store
	prefix string
}

// Put stores data. It writes even if the blob is there, which renews its age against [Records.Collect].
func (s BlobStore) Put(ctx context.Context, data []byte, extension string) (Blob, error) {
	key := s.prefix + checksum(data) + extension
	return Blob(key), s.store.Put(ctx, key, data)
}

// PutJSON stores a value.
func (s BlobStore) PutJSON(ctx context.Context, value any) (Blob, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return s.Put(ctx, data, ".json")
}

// PutBundle stores arrays as a .npz file. An empty bundle is the empty Blob.
func (s BlobStore) PutBundle(ctx context.Context, b array.Bundle) (Blob, error) {
	if len(b) == 0 {
		return "", nil
	}
	file, err := array.NPZReader(b)
	if err != nil {
		return "", err
	}
	const worthStreaming = 1 << 20
	if file.Size() < worthStreaming {
		data := make([]byte, file.Size())
		if _, err := io.ReadFull(file, data); err != nil {
			return "", err
		}
		return s.Put(ctx, data, ".npz")
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, io.NewSectionReader(file, 0, file.Size())); err != nil {
		return "", err
	}
	key := s.prefix + hex.EncodeToString(sum.Sum(nil)) + ".npz"
	return Blob(key), s.store.PutFrom(ctx, key, file)
}

// Bytes reads a blob.
func (r Records) Bytes(ctx context.Context, blob Blob) ([]byte, error) {
	data, err := r.Store.Get(ctx, string(blob))
	if err == nil && !strings.HasPrefix(path.Base(string(blob)), checksum(data)) {
		return nil, fmt.Errorf("reading %s from the store: %w", blob, ErrDamaged)
	}
	return data, err
}

// JSON reads what [BlobStore.PutJSON] stored.
func (r Records) JSON(ctx context.Context, blob Blob, into any) error {
	data, err := r.Bytes(ctx, blob)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// Bundle reads what [BlobStore.PutBundle] stored.
func (r Records) Bundle(ctx context.Context, blob Blob) (array.Bundle, error) {
	if blob == "" {
		return nil, nil
	}
	data, err := r.Bytes(ctx, blob)
	if err != nil {
		return nil, err
	}
	return array.TakeNPZ(data)
}
