package record_test

import (
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

func TestFindingsNameTheirNumbersAndWidenTheirIntervals(t *testing.T) {
	got := record.Findings(record.Certificate{
		Value: []conformal.Number{429.7, 333}, Components: []api.Component{{Name: "x", Unit: "m"}, {Name: "y", Unit: "m"}},
		Tasks: map[string]api.Task{"mean": {Value: 40.0312, Unit: "HU", Low: new(38.799), High: new(41.261)}, "peak": {Value: 2.718281828}},
	})
	want := []string{"Estimate: x = 429.7 m, y = 333 m", "mean is 40.03 HU, and certified to lie between 38.79 and 41.27 HU.", "peak is estimated at 2.718, with no bound."}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
