package storage

import (
	"context"
	"errors"
	"io"
	"iter"

	"github.com/suffice-acq/suffice/sdk/ram"
)

// ErrOutage matches every error of a store from [MarkOutages], except [ErrNotFound], [ErrExists] and [ram.ErrShort].
var ErrOutage = errors.New("the store failed")

// MarkOutages lets a caller that mixes storage with other work tell a failing store from every other fault.
func MarkOutages(s Store) Store { return marked{s} }

type marked struct{ store Store }

type outage struct{ error }

func (o outage) Is(target error) bool { return target == ErrOutage }
func (o outage) Unwrap() error        { return o.error }

func mark(err error) error {
	if err == nil || errors.Is(err, ErrNotFound) || errors.Is(err, ErrExists) || errors.Is(err, ram.ErrShort) {
		return err
	}
	return outage{err}
}

func (m marked) Get(ctx context.Context, key string) ([]byte, error) {
	value, err := m.store.Get(ctx, key)
	return value, mark(err)
}

func (m marked) Put(ctx context.Context, key string, value []byte) error {
	return mark(m.store.Put(ctx, key, value))
}

func (m marked) PutFrom(ctx context.Context, key string, value *io.SectionReader) error {
	return mark(m.store.PutFrom(ctx, key, value))
}

func (m marked) Create(ctx context.Context, key string, value []byte) error {
	return mark(m.store.Create(ctx, key, value))
}

func (m marked) Stat(ctx context.Context, key string) (Entry, error) {
	entry, err := m.store.Stat(ctx, key)
	return entry, mark(err)
}

func (m marked) Delete(ctx context.Context, key string) error { return mark(m.store.Delete(ctx, key)) }

func (m marked) List(ctx context.Context, prefix, after string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for entry, err := range m.store.List(ctx, prefix, after) {
			if !yield(entry, mark(err)) {
				return
			}
		}
	}
}
