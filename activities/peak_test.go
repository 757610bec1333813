package activities_test

import (
	"testing"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestALiveSliceNeedsThePeakThatItsCalibrationHad(t *testing.T) {
	lone := plugin.Case{Geometry: "4x6"}
	for _, c := range []struct {
		opened    plugin.Case
		onVolumes bool
		withheld  bool
	}{{lone, true, true}, {lone.WithVolumePeak(), true, false}, {lone, false, false}} {
		r, ctx := newRig(t, false), t.Context()
		request := fixture.Must(r.run.Request().Get(ctx))
		request.Calibration, request.Pipeline.Sampler.Queue = "head", "elsewhere" // so that no sampler is started
		fixture.Must(0, r.Delete(ctx, "runs/scan/request.json"))
		fixture.Must(r.run.Request().PutIfAbsent(ctx, request))
		calibration := record.Calibration{Geometries: []record.Geometry{{Name: lone.Geometry, VolumePeak: c.onVolumes}}}
		fixture.Must(r.run.Calibration("head").PutIfAbsent(ctx, calibration))
		fixture.Must(r.run.Opened().PutIfAbsent(ctx, record.Opened{Case: fixture.Must(r.run.Blobs().PutCase(ctx, c.opened))}))
		var want activities.FaultKind
		if c.withheld {
			want = activities.Withheld
		}
		if _, got := r.execute("Open", "scan"); got != want {
			t.Errorf("%+v gives the fault %q", c, got)
		}
	}
}
