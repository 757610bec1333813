package replay

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

const depth, coils, rows, columns = 3, 2, 4, 8

var nan = complex(float32(math.NaN()), 0)

func start(t *testing.T, settings map[string]any) *instrument {
	config := plugin.Config{Settings: fixture.Must(Definition.Info.CheckSettings(settings))}
	r := fixture.Must(Definition.New(t.Context(), config)).(*instrument)
	t.Cleanup(func() { // Windows removes no open file
		for _, s := range r.idle.scans {
			s.Close()
		}
	})
	return r
}

// kspace is random, but for the given lines, which hold value.
func kspace(seed uint64, value complex64, lines ...int) array.Array {
	r, values := rand.New(rand.NewPCG(seed, 0)), make([]complex64, depth*coils*rows*columns)
	for i := range values {
		if values[i] = complex(r.Float32(), r.Float32()); slices.Contains(lines, i%columns) {
			values[i] = value
		}
	}
	return array.New(values, depth, coils, rows, columns)
}

func save(t *testing.T, b array.Bundle) plugin.Source {
	path := filepath.Join(t.TempDir(), "scan.npz")
	return fixture.Must(plugin.Source{Path: path, Index: 1}, array.SaveBundle(path, b))
}

func sample(name string) string { return filepath.Join("..", "scan", "testdata", "scans", name) }

func checkInputError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !input.IsError(err) || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v, want an input error with %q", err, part)
		}
	}
}

func TestMeasureGivesTheLinesAskedFor(t *testing.T) {
	k, lines := kspace(1, 0), []int{5, 0, 2}
	source := save(t, array.Bundle{"kspace": k})
	for mode, want := range map[string]array.Array{"slice": k.Rows([]int{1}), "volume": k} {
		if source.Index = 1; mode == "volume" {
			source.Index = 0
		}
		got := fixture.Must(start(t, map[string]any{"case": mode}).Measure(t.Context(), plugin.MeasureRequest{Source: source, Actions: lines}))
		if !reflect.DeepEqual(got, plugin.Measurements{Actions: lines, Values: array.Bundle{"kspace": want.Transpose(3, 0, 1, 2).Rows(lines)}}) {
			t.Errorf("a %s gives %v", mode, got)
		}
	}
}

func TestNothingThatWasNotAcquiredCanBeSeen(t *testing.T) {
	r := start(t, nil)
	for _, taken := range [][]int{{3, 4}, {2, 3, 4, 5}, {1, 3, 4, 5, 6}} {
		run := func(k array.Array, brightness float32) []any {
			reference := array.New(slices.Repeat([]float32{brightness}, depth*2*columns), depth, 2, columns)
			source := save(t, array.Bundle{"kspace": k, "reconstruction_rss": reference})
			request := plugin.MeasureRequest{Source: source, Actions: taken}
			return []any{fixture.Must(r.Open(t.Context(), source)), fixture.Must(r.Measure(t.Context(), request))}
		}
		want := run(kspace(1, 0), 1)
		for _, value := range []complex64{0, nan, 1e30} {
			if got := run(kspace(1, value, want[0].(plugin.Case).Untaken(taken)...), real(value)); !reflect.DeepEqual(got, want) {
				t.Errorf("with lines %v and %v elsewhere, the run sees %v", taken, value, got)
			}
		}
	}
}

func TestMissingAndBadLines(t *testing.T) {
	r := start(t, nil)
	measure := func(source plugin.Source, completing bool, lines ...int) ([]int, error) {
		m, err := r.Measure(t.Context(), plugin.MeasureRequest{Source: source, Actions: lines, Completing: completing})
		if err == nil && m.Values["kspace"].Len() != len(m.Actions) {
			t.Errorf("lines %v come with %v", m.Actions, m.Values)
		}
		return m.Actions, err
	}
	gaps, broken := save(t, array.Bundle{"kspace": kspace(1, 0, 2, 6)}), save(t, array.Bundle{"kspace": kspace(1, nan, 2)})
	if lines := fixture.Must(measure(gaps, true, 1, 2, 3, 6)); !slices.Equal(lines, []int{1, 3}) {
		t.Errorf("completing gives lines %v", lines)
	}
	_, err := measure(gaps, false, 1, 2)
	checkInputError(t, err, "scan.npz, slice 1: line 2", "suffice reconstruct")
	_, err = measure(broken, true, 1, 2)
	checkInputError(t, err, "scan.npz, slice 1: line 2", "NaN")
	_, err = measure(broken, false, columns)
	checkInputError(t, err, "no line 8")
	_, err = r.Truth(t.Context(), gaps)
	checkInputError(t, err, "undersampled")
	_, err = r.Truth(t.Context(), broken)
	checkInputError(t, err, "line 2 holds NaN")
	_, err = r.Open(t.Context(), plugin.Source{Path: gaps.Path, Index: depth})
	checkInputError(t, err, "cases 0 to 2")
	_, err = r.Open(t.Context(), plugin.Source{})
	checkInputError(t, err, "--data")
}

func TestTruthHasThePeakOfItsVolume(t *testing.T) {
	reference := array.New([]float32{1, 2, 3, 4, 9, 6}, depth, 1, 2)
	source := save(t, array.Bundle{"kspace": kspace(1, 0, 2), "reconstruction_rss": reference})
	peak := array.Bundle{"peak": array.Scalar(9.0)}
	if got := fixture.Must(start(t, nil).Truth(t.Context(), source)); !reflect.DeepEqual(got, plugin.Truth{Value: reference.Row(1), Extra: peak}) {
		t.Errorf("a slice gives %v", got)
	}
	r, source := start(t, map[string]any{"case": "volume"}), plugin.Source{Path: source.Path}
	if got := fixture.Must(r.Truth(t.Context(), source)); !reflect.DeepEqual(got, plugin.Truth{Value: reference, Extra: peak}) {
		t.Errorf("a volume gives %v", got)
	}
	if got := fixture.Must(r.Open(t.Context(), source)).Geometry; got != "1x2, 2 coils, 3 slices, k-space 4x8" {
		t.Errorf("its geometry is %q", got)
	}
}

func TestSimulatedCasesSaySo(t *testing.T) {
	r := start(t, map[string]any{"coils": 3})
	for name, want := range map[string]bool{"volumes.nii.gz": true, "series/1.dcm": true, "numpy.npy": false} {
		c := fixture.Must(r.Open(t.Context(), plugin.Source{Path: sample(name)}))
		if (len(c.Caveats) == 1) != want || strings.Contains(c.Geometry, "3 simulated coils") != want {
			t.Errorf("%s is %q, with caveats %q", name, c.Geometry, c.Caveats)
		}
	}
}

func TestAChangedFileIsReadAgain(t *testing.T) {
	r, source := start(t, nil), save(t, array.Bundle{"kspace": kspace(1, 0)})
	request := plugin.MeasureRequest{Source: source, Actions: []int{2}}
	fixture.Must(r.Measure(t.Context(), request))
	fixture.Must(0, array.SaveBundle(source.Path, array.Bundle{"kspace": kspace(1, nan, 2)}))
	fixture.Must(0, os.Chtimes(source.Path, time.Time{}, time.Now().Add(time.Hour)))
	_, err := r.Measure(t.Context(), request)
	checkInputError(t, err, "NaN")
}

func TestTheCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	c := newCache(5 << 20)
	for _, i := range []int{0, 1, 0, 2} {
		if _, ok := c.get(key{index: i}); !ok {
			c.put(key{index: i}, i, 2<<20)
		}
	}
	for i, want := range []bool{true, false, true} {
		if _, ok := c.get(key{index: i}); ok != want {
			t.Errorf("entry %d is kept: %v", i, ok)
		}
	}
}

func TestASliceMayBeJudgedByItsOwnPeak(t *testing.T) {
	source := save(t, array.Bundle{"kspace": kspace(1, 0), "reconstruction_rss": array.New([]float32{1, 2, 3, 4, 9, 6}, depth, 1, 2)})
	if got := fixture.Must(start(t, map[string]any{"peak": "case"}).Truth(t.Context(), source)).Extra["peak"]; !reflect.DeepEqual(got, array.Scalar(4.0)) {
		t.Errorf("the peak is %v", got.Bytes())
	}
}

func TestABlankSliceIsNoCaseAndStaysInItsVolume(t *testing.T) {
	k := kspace(1, 0, 0) // with a line of padding
	clear(fixture.Must(array.Values[complex64](k.Row(0))))
	source := plugin.Source{Path: save(t, array.Bundle{"kspace": k}).Path}
	cases := fixture.Must(recordingsOf(t, source.Path, nil))
	if len(cases) != 2 || cases[0].Name != "scan.npz[1]" {
		t.Errorf("the cases are %v", cases)
	}
	fixture.Must(start(t, nil).Truth(t.Context(), cases[0].Source))
	_, err := start(t, nil).Open(t.Context(), source)
	checkInputError(t, err, "all zeros")

	r := start(t, map[string]any{"case": "volume"})
	lines := fixture.Must(r.Open(t.Context(), source)).Untaken(nil)
	if got := fixture.Must(r.Measure(t.Context(), plugin.MeasureRequest{Source: source, Actions: lines})); len(got.Actions) != columns-1 {
		t.Errorf("the volume has lines %v", got.Actions)
	}
	fixture.Must(r.Truth(t.Context(), source))
}
