// Package storage is the contract between suffice and the place where it keeps everything.
package storage

import (
	"context"
	"errors"
	"io"
	"iter"
	"time"
)

// A Store maps keys to bytes. Keys are slash-separated paths of letters, digits and "._-@=".
//
// A write is atomic, and durable when it returns: a reader sees all of the old value or all of the new.
// A Store is safe for use by several goroutines and processes. It gives up within seconds on a server that does not
// answer, with an error that names the place.
type Store interface {
	// Get returns a copy of the value, or an error that wraps ErrNotFound. It refuses one that does not fit in memory.
	Get(ctx context.Context, key string) ([]byte, error)
	// Put sets the value.
	Put(ctx context.Context, key string, value []byte) error
	// PutFrom is Put for a value that is too large to copy. It reads the whole section, wherever its reader stands.
	PutFrom(ctx context.Context, key string, value *io.SectionReader) error
	// Create sets the value only if the key has none; otherwise its error wraps ErrExists.
	// Of several concurrent calls for a key exactly one succeeds.
	Create(ctx context.Context, key string, value []byte) error
	// Stat describes the value, or returns an error that wraps ErrNotFound.
	Stat(ctx context.Context, key string) (Entry, error)
	// Delete removes the value. A missing key is no error.
	Delete(ctx context.Context, key string) error
	// List yields the entries whose keys start with prefix and sort above after, in ascending order of key.
	List(ctx context.Context, prefix, after string) iter.Seq2[Entry, error]
}

// An Entry describes a stored value.
type Entry struct {
	Key      string
	Size     int64
	Modified time.Time
}

// The errors that callers of a Store tell apart.
var (
	ErrNotFound = errors.New("not in the store")
	ErrExists   = errors.New("already in the store")
)
