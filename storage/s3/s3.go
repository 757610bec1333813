package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"

	"github.com/minio/minio-go/v7"

	"github.com/suffice-acq/suffice/storage"
)

// A Store is a [storage.Store] under a prefix of a bucket.
type Store struct {
	client                minio.Core
	bucket, prefix, place string
}

// Get implements [storage.Store].
func (s *Store) Get(ctx context.Context, key string) ([]byte, error) {
	var value bytes.Buffer
	err := s.do(ctx, "reading", key, func(w *watchdog, object string) error {
		body, info, _, err := s.client.GetObject(w, s.bucket, object, minio.GetObjectOptions{})
		if err != nil {
			return err
		}
		defer body.Close()
		value.Grow(int(info.Size) + bytes.MinRead)
		_, err = value.ReadFrom(io.TeeReader(body, w))
		return err
	})
	if err != nil {
		return nil, err
	}
	return value.Bytes(), nil
}

// Put implements [storage.Store].
func (s *Store) Put(ctx context.Context, key string, value []byte) error {
	return s.do(ctx, "writing", key, func(w *watchdog, object string) error {
		return s.upload(w, object, value, minio.PutObjectOptions{})
	})
}

// Create implements [storage.Store].
func (s *Store) Create(ctx context.Context, key string, value []byte) error {
	// If the reply to an upload is lost, its repeat finds the key taken. The mark tells by whom.
	const markName = "Writer"
	mark := rand.Text()
	options := minio.PutObjectOptions{UserMetadata: map[string]string{markName: mark}}
	options.SetMatchETagExcept("*")
	return s.do(ctx, "writing", key, func(w *watchdog, object string) error {
		err := s.upload(w, object, value, options)
		if code := minio.ToErrorResponse(err).Code; code != minio.PreconditionFailed && code != "ConditionalRequestConflict" {
			return err
		}
		info, err := s.client.StatObject(w, s.bucket, object, minio.StatObjectOptions{})
		if err == nil && info.UserMetadata[markName] != mark {
			return storage.ErrExists
		}
		return err
	})
}

func (s *Store) upload(w *watchdog, object string, value []byte, options minio.PutObjectOptions) error {
	options.DisableMultipart = true // minio-go drops If-None-Match from an upload in parts
	options.SendContentMd5 = true
	options.DisableContentSha256 = true
	options.Progress = w
	_, err := s.client.Client.PutObject(w, s.bucket, object, bytes.NewReader(value), int64(len(value)), options)
	return err
}

// Stat implements [storage.Store].
func (s *Store) Stat(ctx context.Context, key string) (entry storage.Entry, err error) {
	err = s.do(ctx, "looking for", key, func(w *watchdog, object string) error {
		info, err := s.client.StatObject(w, s.bucket, object, minio.StatObjectOptions{})
		entry = storage.Entry{Key: key, Size: info.Size, Modified: info.LastModified}
		return err
	})
	return entry, err
}

// Delete implements [storage.Store].
func (s *Store) Delete(ctx context.Context, key string) error {
	return s.do(ctx, "deleting", key, func(w *watchdog, object string) error {
		return s.client.RemoveObject(w, s.bucket, object, minio.RemoveObjectOptions{})
	})
}

// do calls f with the object of key, and says in any error what was being done.
func (s *Store) do(ctx context.Context, doing, key string, f func(w *watchdog, object string) error) error {
	if err := errors.Join(storage.CheckKey(key), ctx.Err()); err != nil {
		return err
	}
	w := watch(ctx)
	defer w.release()
	err := f(w, s.prefix+key)
	if err == nil {
		return nil
	}
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		err = storage.ErrNotFound
	}
	return fmt.Errorf("%s %s in %s: %w", doing, key, s.place, cmp.Or(context.Cause(w), err))
}
