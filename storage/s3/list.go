package s3

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/suffice-acq/suffice/storage"
)

// List implements [storage.Store].
//
// A server built on folders, such as SeaweedFS, sends "c/x" before "c-1", which is too early. Keys within folders therefore
// wait until a key outside any folder, or the end, shows that nothing lower is to come. A flat listing never waits.
func (s *Store) List(ctx context.Context, prefix, after string) iter.Seq2[storage.Entry, error] {
	return func(yield func(storage.Entry, error) bool) {
		w := watch(ctx)
		defer w.release()
		var waiting []storage.Entry
		release := func(upTo string) bool {
			w.pause() // the caller's time is not the server's
			defer w.feed()
			slices.SortFunc(waiting, func(a, b storage.Entry) int { return strings.Compare(a.Key, b.Key) })
			for ; len(waiting) > 0 && waiting[0].Key <= upTo; waiting = waiting[1:] {
				if !yield(waiting[0], nil) {
					return false
				}
			}
			return true
		}
		var err error
		options := minio.ListObjectsOptions{Prefix: s.prefix + prefix, StartAfter: s.startAfter(prefix, after), Recursive: true}
		for object := range s.client.ListObjectsIter(w, s.bucket, options) {
			if err = object.Err; err != nil {
				break
			}
			w.feed()
			key := strings.TrimPrefix(object.Key, s.prefix)
			if key <= after || !strings.HasPrefix(key, prefix) || storage.CheckKey(key) != nil {
				continue
			}
			waiting = append(waiting, storage.Entry{Key: key, Size: object.Size, Modified: object.LastModified})
			if !strings.Contains(key[len(prefix):], "/") && !release(key) {
				return
			}
		}
		if err = cmp.Or(context.Cause(w), err); err != nil {
			yield(storage.Entry{}, fmt.Errorf("listing %s in %s: %w", prefix, s.place, err))
			return
		}
		release("\xff")
	}
}

// startAfter is a place shortly before after, on which servers agree however they order folders.
func (s *Store) startAfter(prefix, after string) string {
	rest, within := strings.CutPrefix(after, prefix)
	if i := strings.IndexAny(rest, "-./"); i >= 0 {
		rest = rest[:i]
	}
	if !within || len(rest) < 2 {
		return ""
	}
	return s.prefix + prefix + rest[:len(rest)-1]
}
