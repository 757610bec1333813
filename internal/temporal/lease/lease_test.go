package lease_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/suffice-acq/suffice/internal/temporal/engine"
	"github.com/suffice-acq/suffice/internal/temporal/engine/embedded"
	"github.com/suffice-acq/suffice/internal/temporal/lease"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

func TestLeases(t *testing.T) {
	ctx := t.Context()
	e := fixture.Must(engine.Connect(ctx, engine.Options{Home: t.TempDir(), Embedded: embedded.Start}))
	defer e.Close()
	lenders := []*lease.Lender{lease.NewLender(e), lease.NewLender(e)}
	defer lenders[0].Close()
	defer lenders[1].Close()

	t.Run("runs of two processes take turns", func(t *testing.T) {
		var users atomic.Int32
		var runs sync.WaitGroup
		for i, sensors := range [][]string{{"a", "shared"}, {"shared"}, {"b", "shared"}, {"a", "b", "shared"}} {
			runs.Go(func() {
				err := lenders[i%2].Hold(ctx, fmt.Sprint(i), sensors, func(ctx context.Context) error {
					defer users.Add(-1)
					others := users.Add(1) - 1
					holder, err := lease.Holder(ctx, e, "shared")
					if others > 0 || holder != fmt.Sprint(i) {
						t.Errorf("run %d met %d others, and the holder %q", i, others, holder)
					}
					return err
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		runs.Wait()
	})

	t.Run("a fault frees the sensor", func(t *testing.T) {
		fault := errors.New("no reading")
		err := lenders[0].Hold(ctx, "run", []string{"a"}, func(context.Context) error { return fault })
		if holder := fixture.Must(lease.Holder(ctx, e, "a")); !errors.Is(err, fault) || holder != "" {
			t.Errorf("got %v, and the holder %q", err, holder)
		}
	})

	t.Run("a lost lease ends its use, and spares the next holder", func(t *testing.T) {
		taken, done := make(chan struct{}), make(chan struct{})
		var next sync.WaitGroup
		err := lenders[0].Hold(ctx, "first", []string{"a"}, func(held context.Context) error {
			if err := e.Client.TerminateWorkflow(ctx, "suffice-sensor-a", "", "timed out"); err != nil {
				return err
			}
			next.Go(func() {
				_ = lenders[1].Hold(ctx, "second", []string{"a"}, func(context.Context) error { close(taken); <-done; return nil })
			})
			<-taken
			<-held.Done()
			return held.Err()
		})
		if holder := fixture.Must(lease.Holder(ctx, e, "a")); !errors.Is(err, context.Canceled) || holder != "second" {
			t.Errorf("got %v, and the holder %q", err, holder)
		}
		close(done)
		next.Wait()
	})
}
