package recorded_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func ExampleRounds() {
	fmt.Println(recorded.List(recorded.Rounds(1, 16)))
	// Output: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16]
}

func TestRoundsRiseToTheLast(t *testing.T) {
	for last := 1; last < 3000; last += 1 + last/50 {
		for _, first := range []int{1, (last + 3) / 4, last} {
			rounds := recorded.Rounds(first, last)
			if len(rounds) > 16 || rounds[len(rounds)-1] != float64(last) || !slices.IsSorted(rounds) || len(slices.Compact(slices.Clone(rounds))) != len(rounds) {
				t.Fatalf("from %d to %d: %v", first, last, rounds)
			}
		}
	}
}

func TestInstrument(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "Cases.NPZ")
	save := func(y ...float64) {
		if err := array.SaveBundle(path, array.Bundle{"y": array.New(y, len(y)/2, 2)}); err != nil {
			t.Fatal(err)
		}
	}
	in := &recorded.Instrument{Extensions: []string{".npz"}, Read: recorded.NPZ(func(b array.Bundle) (*recorded.File, error) {
		return recorded.FromArrays(plugin.Case{Actions: make([]plugin.Action, 2)}, b["y"], b["x"], "x", b["group"])
	})}
	measure := func(index, action int) (float64, error) {
		m, err := in.Measure(t.Context(), plugin.MeasureRequest{Source: plugin.Source{Path: path, Index: index}, Actions: []int{action}})
		if err != nil {
			return 0, err
		}
		y, err := array.Get[float64](m.Values, "y", 1)
		return y[0], err
	}
	save(1, 2)
	for _, stray := range []string{"notes.txt", "._Cases.npz"} {
		if err := os.WriteFile(filepath.Join(dir, stray), []byte("stray"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if listed, err := in.List(t.Context(), plugin.ListRequest{Path: dir}); err != nil || len(listed) != 1 || listed[0].Name != "Cases.NPZ[0]" {
		t.Errorf("listed %v, %v", listed, err)
	}
	save(3, 4, 5, 6)
	if y, err := measure(1, 0); y != 5 || err != nil {
		t.Errorf("after the file changed: got %v, %v, want 5", y, err)
	}
	_, noCase := measure(2, 0)
	_, noAction := measure(0, 2)
	_, noTruth := in.Truth(t.Context(), plugin.Source{Path: path})
	_, noFiles := in.List(t.Context(), plugin.ListRequest{Path: t.TempDir()})
	for i, err := range []error{noCase, noAction, noTruth, noFiles} {
		if !input.IsError(err) {
			t.Errorf("mistake %d gave %v, want an input error", i, err)
		}
	}
}
