// Package storagetest holds the conformance suite that every [storage.Store] passes, and S3 servers to run it on.
package storagetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage"
)

// Run checks the contract of [storage.Store] on the stores that open returns, each of which must be empty.
func Run(t *testing.T, open func(*testing.T) storage.Store) {
	for name, check := range map[string]func(subject){
		"values come back":      subject.valuesComeBack,
		"missing keys":          subject.missingKeys,
		"one creator wins":      subject.oneCreatorWins,
		"writes are atomic":     subject.writesAreAtomic,
		"neighbours of deletes": subject.neighboursOfDeletes,
		"lists are ordered":     subject.listsAreOrdered,
		"bad keys are refused":  subject.badKeysAreRefused,
		"cancelled calls":       subject.cancelledCalls,
	} {
		t.Run(name, func(t *testing.T) { check(subject{t, open(t)}) })
	}
}

type subject struct {
	*testing.T
	store storage.Store
}

func (s subject) want(err, target error) {
	s.Helper()
	if !errors.Is(err, target) {
		s.Errorf("got the error %v, want %v", err, target)
	}
}

func (s subject) holds(key string, want []byte) {
	s.Helper()
	if got, err := s.store.Get(s.Context(), key); err != nil || !bytes.Equal(got, want) {
		s.Errorf("%s holds %d bytes (error %v), not the %d written", key, len(got), err, len(want))
	}
}

func (s subject) keys(prefix, after string) (keys []string) {
	for entry, err := range s.store.List(s.Context(), prefix, after) {
		s.want(err, nil)
		keys = append(keys, entry.Key)
	}
	return keys
}

func (s subject) valuesComeBack() {
	const key = "a/B_c-1@x=y.npz"
	for _, size := range []int{5, 0, 17 << 20} { // the last is past the size at which S3 clients upload in parts
		value := bytes.Repeat([]byte{0, 1, '\r', '\n', 255}, size/5)
		s.want(s.store.Put(s.Context(), key, value), nil)
		s.want(s.store.Create(s.Context(), key, append(value, 1)), storage.ErrExists)
		s.holds(key, value)
		section := io.NewSectionReader(bytes.NewReader(value), 0, int64(len(value)))
		for range 2 { // as a caller does that tries again
			s.want(s.store.PutFrom(s.Context(), key+".streamed", section), nil)
			s.holds(key+".streamed", value)
		}
		entry, err := s.store.Stat(s.Context(), key)
		if err != nil || entry.Key != key || entry.Size != int64(len(value)) || time.Since(entry.Modified).Abs() > time.Hour {
			s.Errorf("Stat gave %+v, %v for %d bytes", entry, err, len(value))
		}
	}
}

func (s subject) missingKeys() {
	s.want(s.store.Put(s.Context(), "a/b", []byte("x")), nil)
	s.want(s.store.Put(s.Context(), "gone", []byte("x")), nil)
	s.want(s.store.Delete(s.Context(), "gone"), nil)
	for _, key := range []string{"never", "gone", "a/c"} {
		_, err := s.store.Get(s.Context(), key)
		s.want(err, storage.ErrNotFound)
		_, err = s.store.Stat(s.Context(), key)
		s.want(err, storage.ErrNotFound)
		s.want(s.store.Delete(s.Context(), key), nil)
	}
	s.want(s.store.Create(s.Context(), "gone", nil), nil)
}

func together(n int, f func(i int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { f(i) })
	}
	group.Wait()
}

func (s subject) oneCreatorWins() {
	var winners atomic.Int32
	together(3, func(i int) {
		value := []byte{byte(i)}
		if err := s.store.Create(s.Context(), "new/folder/key", value); err != nil {
			s.want(err, storage.ErrExists)
			return
		}
		winners.Add(1)
		s.holds("new/folder/key", value)
	})
	if winners.Load() != 1 {
		s.Errorf("%d calls of Create succeeded", winners.Load())
	}
}

func (s subject) writesAreAtomic() {
	const size, writes = 100_000, 16
	write := func(i int) { s.want(s.store.Put(s.Context(), "key", bytes.Repeat([]byte{byte(i)}, size)), nil) }
	write(0)
	together(3, func(who int) {
		for i := range writes {
			if who == 0 {
				write(i)
			} else if got, err := s.store.Get(s.Context(), "key"); err != nil || len(got) != size || bytes.Count(got, got[:1]) != size {
				s.Errorf("read a mixture of values, of %d bytes (error %v)", len(got), err)
			}
		}
	})
}

func (s subject) neighboursOfDeletes() {
	together(4, func(i int) {
		key := fmt.Sprint("deep/folder/", i)
		for range 10 {
			s.want(s.store.Put(s.Context(), key, []byte(key)), nil)
			s.holds(key, []byte(key))
			s.want(s.store.Delete(s.Context(), key), nil)
		}
	})
	if left := s.keys("", ""); left != nil {
		s.Errorf("deleted keys are listed: %q", left)
	}
}

func (s subject) listsAreOrdered() {
	all := []string{"a/1", "a/10", "a/11", "a/2/x", "a/2/y", "a/3", "ab/1", "b", "c-1/x", "c.1", "c/x", "c0"}
	for _, key := range slices.Backward(all) {
		s.want(s.store.Put(s.Context(), key, []byte(key)), nil)
	}
	for _, prefix := range []string{"", "a", "a/", "a/1", "a/2/", "c", "none/"} {
		for _, after := range []string{"", "a/1", "a/10", "a/2/x", "a/25", "ab/0", "b", "c.1", "z"} {
			want := slices.DeleteFunc(slices.Clone(all), func(key string) bool { return !strings.HasPrefix(key, prefix) || key <= after })
			if got := s.keys(prefix, after); !slices.Equal(got, want) {
				s.Errorf("List(%q, %q) = %q, want %q", prefix, after, got, want)
			}
		}
	}
	for entry, err := range s.store.List(s.Context(), "", "") {
		if err != nil || entry.Size != int64(len(all[0])) || entry.Modified.IsZero() {
			s.Errorf("the first entry is %+v, %v", entry, err)
		}
		break
	}
}

func (s subject) badKeysAreRefused() {
	for _, key := range []string{"", "/a", "a/", "a//b", "../a", "a/./b", `a\b`, "a b", "a\n", "é"} {
		_, read := s.store.Get(s.Context(), key)
		_, stat := s.store.Stat(s.Context(), key)
		for _, err := range []error{read, stat, s.store.Put(s.Context(), key, nil), s.store.Create(s.Context(), key, nil), s.store.Delete(s.Context(), key)} {
			if !input.IsError(err) {
				s.Errorf("the key %q gave %v", key, err)
			}
		}
	}
}

func (s subject) cancelledCalls() {
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	s.want(s.store.Put(ctx, "key", nil), context.Canceled)
	_, err := s.store.Get(s.Context(), "key")
	s.want(err, storage.ErrNotFound)
}
