package activities

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyQuickCasesGoUncached(t *testing.T) {
	for _, c := range []struct {
		name   string
		widest int
		each   time.Duration
		cached int // the first so many
		quick  int
	}{
		{"quick cases", 32, time.Millisecond, 0, 100 - (1 + 4 + 16)},
		{"slow cases", 32, time.Second, 0, 0},
		{"slow cases after an interruption", 32, time.Second, 60, 0},
		{"no waves", 1, time.Millisecond, 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			var quickCases atomic.Int64
			times := make([]int, 100)
			err := inWaves(0, 100, c.widest, func(i int, quick bool) (bool, error) {
				times[i]++
				if quick {
					quickCases.Add(1)
				}
				if i >= c.cached {
					time.Sleep(c.each)
				}
				return i >= c.cached, nil
			})
			if err != nil || slices.Min(times) != 1 || slices.Max(times) != 1 || int(quickCases.Load()) != c.quick {
				t.Errorf("%s: %d were quick, and not %d; played %v times; %v", c.name, quickCases.Load(), c.quick, times, err)
			}
		})
	}
}

func TestWavesGiveTheFirstError(t *testing.T) {
	err := inWaves(0, 100, 32, func(i int, _ bool) (bool, error) {
		if i >= 30 {
			return true, fmt.Errorf("case %d", i)
		}
		return true, nil
	})
	if err == nil || err.Error() != "case 30" {
		t.Errorf("got %v", err)
	}
}
