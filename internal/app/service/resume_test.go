package service_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/storage"
)

func TestAStoreAloneFinishesOrCancelsItsRuns(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	asking := s.protocol("use: meter", "use: ask, replay: meter")
	for _, id := range []string{"finished", "cancelled", "served"} {
		fixture.Must(s.Start(ctx, service.Start{Protocol: asking, ID: id, Unattended: id == "served"}))
		s.question(id)
	}
	store := s.Records.Store
	s.must(s.Close())
	s.Service = service.New(t.TempDir(), store, service.Options{})
	s.reopen(store)

	errs := make(chan error, 3)
	go func() { _, err := s.Start(ctx, service.Start{Protocol: asking, ID: "finished"}); errs <- err }()
	go func() { errs <- s.Control(ctx, "cancelled", record.Cancel, "operator") }()
	go func() { errs <- s.TakeUp(ctx) }()
	for range cap(errs) {
		s.must(<-errs)
	}
	for id, want := range map[string]record.Outcome{"finished": record.Cleared, "served": record.Cleared, "cancelled": record.Stopped} {
		for q := s.question(id); q != nil; q = s.question(id) {
			s.must(s.Tell(ctx, id, q.Round, s.answer(q)))
		}
		if c := s.wait(id); c.Outcome != want {
			t.Errorf("%s: %+v", id, c)
		}
		s.must(s.Delete(ctx, id))
	}
}

func TestACommandNamesTheStateThatItsOperatorSaw(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	s.await(s.start("scan", 0, adding("approve: true")...), record.AwaitingApproval)
	s.refused(s.ControlIn(ctx, "scan", record.Running, record.Stop, "late"), "it was running, and is now awaiting-approval")
	s.must(s.ControlIn(ctx, "scan", record.AwaitingApproval, record.Approve, "operator"))
	if c := s.wait("scan"); c.Outcome != record.Cleared || len(c.Events) != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestAChangeAnywhereInAFileShows(t *testing.T) {
	path, data := filepath.Join(t.TempDir(), "scan.h5"), bytes.Repeat([]byte{1}, 20<<20)
	contents := map[string]bool{}
	for _, at := range []int{0, 100_000, 7_777_777, len(data) - 1} {
		data[at]++
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		contents[record.ContentOf(path)+record.ContentOf(filepath.Dir(path))] = true
	}
	if len(contents) != 4 {
		t.Errorf("four files have the contents %v", contents)
	}
}

// A counted store counts the requests about rounds and their arrays, which do not depend on how long anything takes.
type counted struct {
	storage.Store
	reads, writes atomic.Int64
}

func (c *counted) Get(ctx context.Context, key string) ([]byte, error) {
	if strings.Contains(key, "/rounds/") || strings.HasSuffix(key, ".npz") {
		c.reads.Add(1)
	}
	return c.Store.Get(ctx, key)
}

func (c *counted) Put(ctx context.Context, key string, value []byte) error {
	c.writes.Add(1)
	return c.Store.Put(ctx, key, value)
}

func (c *counted) Create(ctx context.Context, key string, value []byte) error {
	c.writes.Add(1)
	return c.Store.Create(ctx, key, value)
}

func TestARoundReadsNothingOfThoseBeforeIt(t *testing.T) {
	s := newSite(t)
	store := &counted{Store: s.Records.Store}
	s.must(s.Close())
	s.reopen(store)
	requests := func(rounds string) (reads, writes int64) {
		edits := append(adding("otherwise: report"), "4, 8, 12", rounds, "error <= 1", "error <= 0.0001")
		fixture.Must(s.Calibrate(t.Context(), s.protocol(edits[:4]...), s.data, nil))
		s.wait(s.start("", 1, edits...)) // whatever only the first run of a rule does
		reads, writes = store.reads.Load(), store.writes.Load()
		if c := s.wait(s.start("", 0, edits...)); len(c.Rounds) != strings.Count(rounds, ",")+1 {
			t.Fatalf("got %+v", c)
		}
		return store.reads.Load() - reads, store.writes.Load() - writes
	}
	fewReads, fewWrites := requests("4, 8, 12")
	reads, writes := requests("4, 5, 6, 7, 8, 9, 10, 11, 12")
	if reads != fewReads || writes-fewWrites != 6*6 {
		t.Errorf("three rounds read %d and wrote %d; nine read %d and wrote %d", fewReads, fewWrites, reads, writes)
	}
}
