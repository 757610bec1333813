package service_test

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage"
)

// An intercepted store calls a function, once, before it creates a key. An error of that function is the store's.
type intercepted struct {
	storage.Store
	before sync.Map
}

func (i *intercepted) Create(ctx context.Context, key string, value []byte) error {
	if before, ok := i.before.LoadAndDelete(key); ok {
		if err := before.(func() error)(); err != nil {
			return err
		}
	}
	return i.Store.Create(ctx, key, value)
}

// Quick rounds share an activity, and the sampler starts before the measurement is in the store.
func TestQuickRoundsKeepTheirOrder(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	store := &intercepted{Store: s.Records.Store}
	s.must(s.Close())
	s.reopen(store)
	play := func(id, document string, before func() error) (c record.Certificate, requests int) {
		store.before.Store("runs/"+id+"/rounds/"+document, before)
		edit, count := s.journalled("")
		c = s.wait(s.start(id, 0, append(edit, "alpha:", "otherwise: report\nalpha:", "error <= 1", "error <= 0.0001")...))
		if v := fixture.Must(s.Verify(ctx, id, nil)); !v.Matches {
			t.Errorf("%s: %v", id, v.Differences)
		}
		return c, count()
	}
	bounds := func(c record.Certificate) (all []any) {
		for _, round := range fixture.Must(s.Service.Run(ctx, c.ID)).Rounds {
			all = append(all, round.Provisional)
		}
		return all
	}
	undisturbed, _ := play("undisturbed", "", nil)

	c, requests := play("stopped", "001.assessment.json", func() error { return s.Control(ctx, "stopped", record.Stop, "operator") })
	if c.Outcome != record.Stopped || len(c.Rounds) != 2 || requests != 2 {
		t.Errorf("a stop as the second round was decided gave %+v, after %d requests", c, requests)
	}

	c, requests = play("refused", "001.measurement.json", func() error { return errors.New("the disk is full") })
	if !reflect.DeepEqual(bounds(c), bounds(undisturbed)) || requests != 4 {
		t.Errorf("a measurement that was not stored at first gave %+v, after %d requests", c, requests)
	}

	c, _ = play("overtaken", "001.measurement.json", func() error {
		run := s.Records.Run("overtaken")
		other := plugin.Measurements{Actions: []int{5, 6, 7, 8}, Values: array.Bundle{"y": array.New([]float64{0, 1, 0, 1})}}
		return run.Measurement(1).Put(ctx, fixture.Must(run.Blobs().PutMeasurement(ctx, other)))
	})
	if got, was := bounds(c), bounds(undisturbed); !reflect.DeepEqual(got[0], was[0]) || reflect.DeepEqual(got[1], was[1]) {
		t.Errorf("values that another attempt stored first gave the bounds %v, and the others %v", got, was)
	}
}

// To give a sensor back takes a call to Temporal, for which a measurement must not wait.
func TestASensorIsHeldUntilItsMeasurementIsStored(t *testing.T) {
	s := newSite(t)
	store := &intercepted{Store: s.Records.Store}
	s.must(s.Close())
	s.reopen(store)
	storing, stored := make(chan struct{}), make(chan struct{})
	store.before.Store("runs/first/rounds/000.measurement.json", func() error { close(storing); <-stored; return nil })
	edit, requests := s.journalled(", exclusive: true")
	first := s.start("first", 0, edit...)
	<-storing
	second := s.start("second", 1, edit...)
	time.Sleep(time.Second)
	if n := requests(); n != 1 {
		t.Errorf("the meter had %d requests before its first measurement was stored", n)
	}
	close(stored)
	s.wait(first)
	s.wait(second)
}
