package replay

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestACaseBringsItsPartOfTheRegion(t *testing.T) {
	dir := t.TempDir()
	save := func(name string, a array.Array) {
		if err := array.Save(filepath.Join(dir, name), a); err != nil {
			t.Fatal(err)
		}
	}
	marks := make([]float32, depth*rows*columns)
	marks[rows*columns+5] = 1
	save("a.npy", kspace(1, 0))
	save("a.region.npy", array.New(marks, depth, rows, columns))
	r, source := start(t, nil), plugin.Source{Path: filepath.Join(dir, "a.npy"), Index: 1}
	if cases := fixture.Must(r.List(t.Context(), plugin.ListRequest{Path: dir})); len(cases) != depth {
		t.Errorf("%d cases, want %d", len(cases), depth)
	}
	region := fixture.Must(r.Open(t.Context(), source)).Side["region"]
	if got := fixture.Must(array.Values[float32](region)); !slices.Equal(region.Shape(), []int{rows, columns}) || got[5] != 1 {
		t.Errorf("the region is %v: %v", region, got)
	}
	save("a.region.npy", array.New(marks, depth, columns, rows))
	if _, err := r.Open(t.Context(), source); err == nil || !strings.Contains(err.Error(), "a.region.npy has shape") {
		t.Errorf("error %v", err)
	}
}
