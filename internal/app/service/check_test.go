package service_test

import (
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/storage"
)

func keysOf(s *site, store storage.Store, prefix string) (keys []string) {
	for entry := range store.List(s.Context(), prefix, "") {
		keys = append(keys, entry.Key)
	}
	return keys
}

// TestDamageToAnyKeyIsFoundAndBlocksNothingElse spoils each key of a store in turn.
func TestDamageToAnyKeyIsFoundAndBlocksNothingElse(t *testing.T) {
	s, ctx := newSiteWithProcesses(t), t.Context()
	s.wait(s.start("first", 0))
	s.wait(s.start("second", 1))
	fixture.Must(s.TuningScores(ctx, s.calibration))
	sound := copyOf(ctx, s.Records.Store)
	if damages := fixture.Must(s.Records.Check(ctx)); len(damages) > 0 {
		t.Fatalf("a sound store has %+v", damages)
	}
	rule := string(fixture.Must(s.History(ctx, "first")).Request.Rule)
	for _, key := range keysOf(s, sound, "") {
		store := copyOf(ctx, sound)
		damaged := service.New(s.Home, store, service.Options{Builtins: toys})
		if strings.HasPrefix(key, "index/") {
			s.must(store.Delete(ctx, key))
		} else {
			s.must(store.Put(ctx, key, []byte("rot")))
		}
		isKey := func(d record.Damage) bool { return d.Key == key }
		if damages := fixture.Must(damaged.Records.Check(ctx)); len(damages) != 1 || !isKey(damages[0]) {
			t.Errorf("%s: check found %+v", key, damages)
		}
		if runs, _, err := damaged.Runs(ctx, "", 10); err != nil || len(runs) == 0 {
			t.Errorf("%s: the list has %+v, %v", key, runs, err)
		}
		collected := record.Records{Store: copyOf(ctx, store)}
		_, err := collected.Collect(ctx, time.Now().Add(time.Hour))
		if damages := fixture.Must(collected.Check(ctx)); err != nil || len(slices.DeleteFunc(damages, isKey)) > 0 {
			t.Errorf("%s: collect gave %v, and left %+v", key, err, damages)
		}

		top, _, _ := strings.Cut(key, "/")
		derivable := key == rule || top == "cache" || top == "index" || strings.Contains(key, "/rules/") ||
			path.Base(key) == "certificate.json" || path.Base(key) == "shown.json"
		if repaired := fixture.Must(damaged.Records.Repair(ctx)); derivable && !repaired[0].Repaired {
			t.Errorf("%s: repair gave %+v", key, repaired)
		}
		if now, _ := store.Get(ctx, key); derivable && top != "cache" && string(now) != string(fixture.Must(sound.Get(ctx, key))) {
			t.Errorf("%s was rebuilt as %s", key, now)
		}
		if top == "runs" {
			id := strings.Split(key, "/")[1]
			if err := damaged.Delete(ctx, id); err != nil || len(fixture.Must(damaged.Records.Check(ctx))) > 0 {
				t.Errorf("%s: deleting its run gave %v, or left damage", key, err)
			}
		}
		s.must(damaged.Close())
	}
}

func TestWhatCanBeDerivedHealsItself(t *testing.T) {
	s, ctx := newSiteWithProcesses(t), t.Context()
	before, store := s.wait(s.start("first", 0)), s.Records.Store
	for _, key := range append(keysOf(s, store, "cache/"), string(fixture.Must(s.History(ctx, "first")).Request.Rule)) {
		s.must(store.Put(ctx, key, []byte("rot")))
	}
	s.must(store.Delete(ctx, keysOf(s, store, "index/")[0]))
	s.restart()
	if c := s.wait(s.start("second", 0)); record.Sentence(c) != record.Sentence(before) {
		t.Errorf("got %+v", c)
	}
	if again := fixture.Must(s.Calibrate(ctx, s.protocol(), s.data, nil)); again.ID != s.calibration.ID {
		t.Errorf("calibrating again gave %s, and not %s", again.ID, s.calibration.ID)
	}
	if runs, _, err := s.Runs(ctx, "", 10); len(runs) != 2 {
		t.Errorf("the list has %+v, %v", runs, err)
	}
}
