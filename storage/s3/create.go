package s3

import (
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"net/http"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage"
)

// Create implements [storage.Store].
func (s *Store) Create(ctx context.Context, key string, value []byte) error {
	return s.do(ctx, "writing", key, func(w *watchdog, object string) error {
		if err := s.checkConditional(w); err != nil {
			return err
		}
		return s.create(w, object, value)
	})
}

// checkConditional tries to overwrite an object that no key can name. Some servers ignore If-None-Match in silence, and
// would let a repeated step replace a measurement or a certificate.
func (s *Store) checkConditional(w *watchdog) error {
	if s.conditional.Load() {
		return nil
	}
	var err error
	for i := 0; i < 2 && err == nil; i++ {
		err = s.create(w, s.prefix+"~conditional", nil)
	}
	switch {
	case errors.Is(err, storage.ErrExists):
		s.conditional.Store(true)
		return nil
	case err == nil || minio.ToErrorResponse(err).StatusCode == http.StatusNotImplemented:
		return input.Errorf("this server does not honour If-None-Match on writes, so results could be overwritten; upgrade it, or choose another --store")
	}
	return err
}

func (s *Store) create(w *watchdog, object string, value []byte) (err error) {
	// If the reply to an upload is lost, its repeat finds the key taken. The mark tells by whom.
	const markName = "Writer"
	mark := rand.Text()
	options := minio.PutObjectOptions{UserMetadata: map[string]string{markName: mark}}
	options.SetMatchETagExcept("*")
	for wait := 10 * time.Millisecond; wait < 2*time.Second; wait *= 2 {
		err = s.upload(w, object, section(value), options)
		if status := minio.ToErrorResponse(err).StatusCode; status != http.StatusPreconditionFailed && status != http.StatusConflict {
			return err
		}
		info, missing := s.client.StatObject(w, s.bucket, object, minio.StatObjectOptions{})
		if missing == nil && info.UserMetadata[markName] != mark {
			return storage.ErrExists
		}
		if minio.ToErrorResponse(missing).Code != minio.NoSuchKey {
			return missing
		}
		// The upload met another that has not ended, or a deletion. Amazon asks for a repeat, which minio-go does not make.
		if err := pause.For(w, wait+mathrand.N(wait)); err != nil {
			return err
		}
	}
	return err
}
