package s3

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"

	"github.com/minio/minio-go/v7"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/ram"
	"github.com/suffice-acq/suffice/storage"
)

// A Store is a [storage.Store] under a prefix of a bucket.
type Store struct {
	client                minio.Core
	bucket, prefix, place string
	conditional           atomic.Bool // the server has been seen to honour If-None-Match
}

// largestValue is Amazon's limit on an upload in one part.
const largestValue = 5 << 30

// Get implements [storage.Store].
func (s *Store) Get(ctx context.Context, key string) ([]byte, error) {
	var value bytes.Buffer
	err := s.do(ctx, "reading", key, func(w *watchdog, object string) error {
		body, info, _, err := s.client.GetObject(w, s.bucket, object, minio.GetObjectOptions{})
		if err != nil {
			return err
		}
		defer body.Close()
		if err := ram.Check(int(info.Size)); err != nil {
			return err
		}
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
	return s.PutFrom(ctx, key, section(value))
}

func section(value []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(value), 0, int64(len(value)))
}

// PutFrom implements [storage.Store].
func (s *Store) PutFrom(ctx context.Context, key string, value *io.SectionReader) error {
	return s.do(ctx, "writing", key, func(w *watchdog, object string) error {
		return s.upload(w, object, value, minio.PutObjectOptions{})
	})
}

func (s *Store) upload(w *watchdog, object string, value *io.SectionReader, options minio.PutObjectOptions) error {
	if value.Size() > largestValue {
		return input.Errorf("it has %d bytes, and a value in S3 may have 5 GiB", value.Size())
	}
	options.DisableMultipart = true // minio-go drops If-None-Match from an upload in parts
	options.SendContentMd5 = true
	options.DisableContentSha256 = true
	options.Progress = w
	_, err := s.client.Client.PutObject(w, s.bucket, object, io.NewSectionReader(value, 0, value.Size()), value.Size(), options)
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
	err := s.do(ctx, "deleting", key, func(w *watchdog, object string) error {
		return s.client.RemoveObject(w, s.bucket, object, minio.RemoveObjectOptions{})
	})
	if errors.Is(err, storage.ErrNotFound) { // Amazon never says so, but not every server follows it
		return nil
	}
	return err
}

const rights = "s3:GetObject, s3:PutObject and s3:DeleteObject on the prefix, and s3:ListBucket on the bucket"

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
	switch response := minio.ToErrorResponse(err); {
	case response.Code == minio.NoSuchKey:
		err = storage.ErrNotFound
	case response.StatusCode == http.StatusForbidden: // also Amazon's answer for a missing key, to those who may not list it
		err = fmt.Errorf("%w; the credentials need %s", err, rights)
	}
	return fmt.Errorf("%s %s in %s: %w", doing, key, s.place, cmp.Or(context.Cause(w), err))
}
