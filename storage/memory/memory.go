// Package memory keeps a store in memory, for tests.
package memory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/suffice-acq/suffice/storage"
)

// A Store is a [storage.Store] that lasts as long as the process.
type Store struct {
	items sync.Map // key to item
}

type item struct {
	storage.Entry
	value []byte
}

// New returns an empty store.
func New() *Store { return new(Store) }

func newItem(key string, value []byte) item {
	return item{storage.Entry{Key: key, Size: int64(len(value)), Modified: time.Now()}, bytes.Clone(value)}
}

func check(ctx context.Context, key string) error {
	return errors.Join(storage.CheckKey(key), ctx.Err())
}

func (s *Store) find(ctx context.Context, key string) (item, error) {
	if err := check(ctx, key); err != nil {
		return item{}, err
	}
	found, ok := s.items.Load(key)
	if !ok {
		return item{}, fmt.Errorf("%s: %w", key, storage.ErrNotFound)
	}
	return found.(item), nil
}

// Get implements [storage.Store].
func (s *Store) Get(ctx context.Context, key string) ([]byte, error) {
	found, err := s.find(ctx, key)
	return bytes.Clone(found.value), err
}

// Stat implements [storage.Store].
func (s *Store) Stat(ctx context.Context, key string) (storage.Entry, error) {
	found, err := s.find(ctx, key)
	return found.Entry, err
}

// Put implements [storage.Store].
func (s *Store) Put(ctx context.Context, key string, value []byte) error {
	if err := check(ctx, key); err != nil {
		return err
	}
	s.items.Store(key, newItem(key, value))
	return nil
}

// PutFrom implements [storage.Store].
func (s *Store) PutFrom(ctx context.Context, key string, value *io.SectionReader) error {
	data, err := io.ReadAll(io.NewSectionReader(value, 0, value.Size()))
	if err != nil {
		return err
	}
	return s.Put(ctx, key, data)
}

// Create implements [storage.Store].
func (s *Store) Create(ctx context.Context, key string, value []byte) error {
	if err := check(ctx, key); err != nil {
		return err
	}
	if _, exists := s.items.LoadOrStore(key, newItem(key, value)); exists {
		return fmt.Errorf("%s: %w", key, storage.ErrExists)
	}
	return nil
}

// Delete implements [storage.Store].
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := check(ctx, key); err != nil {
		return err
	}
	s.items.Delete(key)
	return nil
}

// List implements [storage.Store].
func (s *Store) List(_ context.Context, prefix, after string) iter.Seq2[storage.Entry, error] {
	return func(yield func(storage.Entry, error) bool) {
		var entries []storage.Entry
		for _, found := range s.items.Range {
			if entry := found.(item).Entry; strings.HasPrefix(entry.Key, prefix) && entry.Key > after {
				entries = append(entries, entry)
			}
		}
		slices.SortFunc(entries, func(a, b storage.Entry) int { return strings.Compare(a.Key, b.Key) })
		for _, entry := range entries {
			if !yield(entry, nil) {
				return
			}
		}
	}
}
