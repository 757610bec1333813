package activities

import (
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	inmemory "github.com/suffice-acq/suffice/storage/memory"
)

func TestAnEvaluationStartsASeriesAfreshWhereRunsDo(t *testing.T) {
	var study Study
	for _, group := range "aabaaab" {
		study.Played = append(study.Played, plugin.Recording{Group: string(group)})
	}
	if got := study.predecessors(); !slices.Equal(got, []int{-1, 0, -1, 1, 3, 4, 2}) {
		t.Errorf("a calibration follows whole groups, and got %v", got)
	}
	calibration := record.Calibration{Calibration: record.Count{Groups: 4, Cases: 9}}
	if got := study.under(&calibration).predecessors(); !slices.Equal(got, []int{-1, 0, -1, 1, -1, 4, 2}) {
		t.Errorf("series of up to three gave %v", got)
	}
}

func TestAStreamHoldsRenewedPluginsToTheRenewalsProbe(t *testing.T) {
	var study Study
	study.Pipeline.Sampler.Learned, study.Pipeline.Probe = "first fit", &record.Probe{Answers: "first answers"}
	var renewal record.Calibration
	renewal.Pipeline.Sampler.Learned, renewal.Pipeline.Probe = "renewed fit", &record.Probe{Answers: "renewed answers"}
	if p := study.under(&renewal).Pipeline; p.Sampler.Learned != "renewed fit" || p.Probe.Answers != "renewed answers" {
		t.Errorf("the fit %q is checked against %q", p.Sampler.Learned, p.Probe.Answers)
	}
}

func TestARenewalLearnsTheGeometryThatItsRunsHad(t *testing.T) {
	ctx, records := t.Context(), record.Records{Store: inmemory.New()}
	own := plugin.Case{Geometry: "7 coils", Caveats: []string{"simulated"}, Setup: array.Bundle{plugin.Flexible: array.New([]string{"coil"})}}
	run := records.Run("scan")
	fixture.Must(run.Request().PutIfAbsent(ctx, record.Request{Format: record.Format, ID: "scan"}))
	fixture.Must(run.Opened().PutIfAbsent(ctx, record.Opened{Case: fixture.Must(run.Blobs().PutCase(ctx, own.Within([]string{"8 coils"})))}))
	got := fixture.Must(New(records, nil, nil, nil, "").storedRuns().Open(ctx, plugin.Source{Run: "scan"}))
	if got.Geometry != own.Geometry || got.Widening != 0 || !slices.Equal(got.Caveats, own.Caveats) {
		t.Errorf("the run is replayed as %+v", got)
	}
	study := Study{Pipeline: record.Pipeline{Geometries: []string{"8 coils"}}}
	if got := study.under(&record.Calibration{Geometries: []record.Geometry{{Name: "7 coils"}}}).Pipeline.Geometries; !slices.Equal(got, []string{"7 coils"}) {
		t.Errorf("after the renewal, a stream takes its cases as %q", got)
	}
}
