package service_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/storage"
	"github.com/suffice-acq/suffice/storage/memory"
)

type readCounter struct {
	storage.Store
	reads atomic.Int64
}

func (c *readCounter) Get(ctx context.Context, key string) ([]byte, error) {
	c.reads.Add(1)
	return c.Store.Get(ctx, key)
}

func TestACatalogueFollowsItsStore(t *testing.T) {
	const runs = 1000
	ctx, store := t.Context(), &readCounter{Store: memory.New()}
	s := service.New(t.TempDir(), store, service.Options{})
	started := func(second int) time.Time { return time.Unix(1e9+int64(second), 0) }
	add := func(id string, second int) {
		certificate := record.Certificate{ID: id, Outcome: record.Cleared, Protocol: fmt.Sprint("p", second%3), Started: started(second)}
		fixture.Must(0, s.Records.Run(id).Certificate().Put(ctx, certificate))
		fixture.Must(0, s.Records.Run(id).Index(ctx, certificate.Started))
	}
	for i := range runs {
		add(fmt.Sprint("run-", i), 2*i)
	}
	catalogue := service.NewCatalogue(s)
	search := func(filter service.Filter, cursor string) service.Page {
		for {
			if page := fixture.Must(catalogue.Search(ctx, filter, cursor, 100)); page.Unread == 0 {
				return page
			}
		}
	}

	var cursors []string
	listed := 0
	for page := (service.Page{}); cursors == nil || page.Next != ""; {
		cursors = append(cursors, page.Next)
		page = search(service.Filter{Protocol: "p0"}, page.Next)
		if page.First != listed || page.Previous != cursors[max(len(cursors)-2, 0)] {
			t.Fatalf("page %d starts at %d, after the cursor %q", len(cursors), page.First, page.Previous)
		}
		listed += len(page.Runs)
	}
	if listed != 334 {
		t.Errorf("the pages hold %d runs", listed)
	}

	store.reads.Store(0)
	add("late-clock", 2*runs-21)
	if page := search(service.Filter{Words: "LATE p"}, ""); page.Total != 1 || store.reads.Load() != 1 {
		t.Errorf("a new run is found %d times, with %d reads", page.Total, store.reads.Load())
	}

	fixture.Must(0, s.Records.Run("run-5").Delete(ctx))
	add("run-5", 2*runs)
	catalogue.Relist()
	page := search(service.Filter{}, "")
	if page.Total != runs+1 || page.Runs[0].ID != "run-5" || !slices.Equal(page.Protocols, []string{"p0", "p1", "p2"}) {
		t.Errorf("after an ID was used again there are %d runs of %q, and the newest is %s", page.Total, page.Protocols, page.Runs[0].ID)
	}
}
