package system

import (
	"net/http"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/api"
)

// testStudies needs the protocols small and approved, which differ only in their oversight.
func testStudies(t *testing.T, s site, remote server) {
	ctx := t.Context()
	known, unseen := api.Study{Protocol: "small", Data: "known.npz"}, api.Study{Protocol: "small", Data: "new.npz"}
	_, before := remote.send(t, "GET /api/v1/protocols", "")
	if id := fixture.Must(remote.Calibrate(ctx, known, nil)); id == "" || !strings.Contains(before, id) {
		t.Errorf("the same cases gave the calibration %q over HTTP, after %s", id, before)
	}
	e := fixture.Must(remote.Evaluate(ctx, api.EvaluationRequest{Study: unseen}, nil))
	if strings.Count(e.Table, "\n") != e.Cases+1 || e.Cases == 0 || e.ValidFixed.Cost == 0 {
		t.Errorf("got %+v", e)
	}
	c := fixture.Must(remote.Compare(ctx, api.ComparisonRequest{Protocols: []string{"small", "approved"}, Data: "new.npz"}, nil))
	if c.Protocols[1].MeanCost != e.MeanCost || c.Protocols[1].Differences.Cost.Mean != 0 {
		t.Errorf("got %+v", c)
	}
	printed := string(s.run("compare", "protocols/small.yaml", "protocols/approved.yaml", "--data", "data/new.npz"))
	if !strings.Contains(printed, e.ValidFixed.Verdict) {
		t.Errorf("the command printed %s", printed)
	}

	remote.expect(t, "POST /api/v1/evaluations", `{"protocol": "small", "data": "new.npz"}`, http.StatusOK, `"valid_fixed":{`)
	remote.expect(t, "POST /api/v1/calibrations", `{"protocol": "small"}`, http.StatusBadRequest, "data must name")
	remote.expect(t, "POST /api/v1/calibrations", `{"protocol": "small", "data": "../protocols"}`, http.StatusForbidden, "data roots")
	remote.expect(t, "POST /api/v1/sidecar/plugins", `{}`, http.StatusNotFound, "there is no")
	_, err := remote.Evaluate(ctx, api.EvaluationRequest{Study: known}, nil)
	wantStatus(t, err, http.StatusBadRequest)
}
