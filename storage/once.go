package storage

import (
	"context"
	"errors"
)

// GetOrCreate returns the value of key, after giving it the result of produce if it had none.
// Callers that race all get the same value.
func GetOrCreate(ctx context.Context, s Store, key string, produce func() ([]byte, error)) ([]byte, error) {
	value, err := s.Get(ctx, key)
	if !errors.Is(err, ErrNotFound) {
		return value, err
	}
	if value, err = produce(); err != nil {
		return nil, err
	}
	if err = s.Create(ctx, key, value); errors.Is(err, ErrExists) {
		return s.Get(ctx, key)
	}
	return value, err
}
