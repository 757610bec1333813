package system

import (
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/client"
	"github.com/suffice-acq/suffice/storage"
	"github.com/suffice-acq/suffice/storage/s3"
	"github.com/suffice-acq/suffice/storage/storagetest"
)

type fault = storagetest.Fault

func slow(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
	time.Sleep(time.Duration(rand.IntN(60)) * time.Millisecond)
	healthy.ServeHTTP(w, r)
}

// full refuses writes from the one that stores the second measurement, for as long as it is told.
func full(lasting time.Duration) fault {
	since := sync.OnceValue(time.Now)
	var filled atomic.Bool
	return func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		if r.Method == http.MethodPut && (filled.Load() || strings.HasSuffix(r.URL.Path, "001.measurement.json")) && time.Since(since()) < lasting {
			filled.Store(true)
			w.WriteHeader(http.StatusInsufficientStorage)
			_, _ = io.WriteString(w, "<Error><Code>StorageFull</Code><Message>the disk is full</Message></Error>")
			return
		}
		healthy.ServeHTTP(w, r)
	}
}

// damaging changes a bit in so many readings of a run's arrays.
func damaging(readings int64) fault {
	var count atomic.Int64
	return func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		response := httptest.NewRecorder()
		healthy.ServeHTTP(response, r)
		body := response.Body.Bytes()
		if r.Method == http.MethodGet && strings.Contains(r.URL.Path, "/runs/") && strings.HasSuffix(r.URL.Path, ".npz") && count.Add(1) <= readings {
			body[len(body)/2] ^= 1
		}
		maps.Copy(w.Header(), response.Header())
		w.WriteHeader(response.Code)
		_, _ = w.Write(body)
	}
}

var environment sync.Mutex

// onS3 moves a site's store to a test server, and opens it. It sets this process's variables, which only it reads.
func (s site) onS3(variables storagetest.Variables) (site, storage.Store) {
	environment.Lock()
	defer environment.Unlock()
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		s.check(os.Setenv(name, value))
	}
	const location = s3.Scheme + storagetest.Bucket + "/site"
	return s.with(variables...).with("SUFFICE_STORE=" + location), fixture.Must(s3.Open(s.Context(), location))
}

func TestFaultyStores(test *testing.T) {
	test.Parallel()
	var current atomic.Pointer[fault]
	variables := storagetest.FakeS3(test, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		if f := current.Load(); f != nil {
			(*f)(w, r, healthy)
		} else {
			healthy.ServeHTTP(w, r)
		}
	})
	t := newTrial(newSite(test).onS3(variables))

	for id, f := range map[string]fault{"slow": slow, "briefly-full": full(time.Second), "briefly-damaged": damaging(2)} {
		current.Store(&f)
		t.expectUndisturbed(t.insist(id, 0), 0)
	}
	if *kills > 0 { // a run takes minutes to give up
		for id, f := range map[string]fault{"full": full(time.Hour), "damaged": damaging(1 << 60)} {
			current.Store(&f)
			certificate, why := t.attempt(id, 0)
			current.Store(nil)
			if certificate == nil {
				t.Logf("%s: %s", id, why)
				t.expectUndisturbed(t.insist(id, 0), 0)
			} else if t.Logf("%s: %s", id, record.Sentence(*certificate)); certificate.Outcome == record.Cleared || certificate.Bounds != nil {
				t.Errorf("a store that stays %s gave %+v", id, certificate)
			}
		}
	}
	current.Store(nil)
	t.judge()
}

func TestAnUnsureInstrumentAsks(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.writeProblems()
	s.calibrate("small.yaml", s.addJournal("forgetful: true"))
	api := s.serve("small.yaml", "--data-root=data")
	id := fixture.Must(api.Start(t.Context(), client.Start{Protocol: "small", Data: "new.npz"})).ID
	api.awaitState(t, id, "unsure")
	if entries := readJournal(s.path("journal")); len(entries) != 1 {
		t.Errorf("without being told to, it measured %+v", entries)
	}
	fixture.Must(api.Control(t.Context(), id, client.Resume, ""))
	if c := fixture.Must(api.Wait(t.Context(), id)); c.Outcome != "cleared" {
		t.Errorf("%+v", c)
	}
}
