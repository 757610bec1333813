package activities

import (
	"fmt"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	inmemory "github.com/suffice-acq/suffice/storage/memory"
)

func TestACompleteRunOfDirectReadingsAwaitsNoTruth(t *testing.T) {
	r := &run{Run: record.Records{Store: inmemory.New()}.Run("day"), request: record.Request{Pipeline: record.Pipeline{Asks: true}}}
	step := func(sensor int, reading float64, down ...int) record.Step {
		told := plugin.Measurements{Actions: []int{sensor}, Values: array.Bundle{"value": array.New([]float64{reading})}, Unavailable: down}
		return record.Step{Measurement: fixture.Must(r.Blobs().PutMeasurement(t.Context(), told))}
	}
	r.history = &record.History{
		Run: r.Run, Request: &r.request, Rounds: []record.Step{step(2, 5)}, Completion: new(step(0, 1, 1)),
		Opened: &record.Opened{Case: record.Case{Case: plugin.Case{Actions: []plugin.Action{{ID: 0}, {ID: 1}, {ID: 2}}}}},
	}
	if _, err := r.truth(t.Context()); err == nil || !strings.Contains(err.Error(), "awaits its truth") {
		t.Errorf("a run of another kind gave %v", err)
	}
	r.request.Pipeline.Replay.Info.Direct = true
	truth := fixture.Must(fixture.Must(r.truth(t.Context())).WithGaps())
	if got := fmt.Sprint(fixture.Must(array.Values[float64](truth))); got != "[1 NaN 5]" {
		t.Errorf("the truth is %s", got)
	}
	r.history.Completion = new(step(0, 1))
	if _, err := r.truth(t.Context()); err == nil {
		t.Error("a run that left a sensor out was its own truth")
	}
}
