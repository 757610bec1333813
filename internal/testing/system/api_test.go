package system

import (
	"archive/zip"
	"bytes"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/client"
	"github.com/suffice-acq/suffice/storage/dir"
)

// send makes a request with the token. Headers come as name and value in turn.
func (s server) send(t *testing.T, route, body string, headers ...string) (int, string) {
	method, path, _ := strings.Cut(route, " ")
	request := fixture.Must(http.NewRequestWithContext(t.Context(), method, s.URL+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+s.Token)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response := fixture.Must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response.StatusCode, string(fixture.Must(io.ReadAll(response.Body)))
}

func (s server) expect(t *testing.T, route, body string, status int, text string, headers ...string) {
	t.Helper()
	if got, answer := s.send(t, route, body, headers...); got != status || !strings.Contains(answer, text) {
		t.Errorf("%s %.60s %q: %d %.2000s; want %d and %s", route, body, headers, got, answer, status, text)
	}
}

func (s server) awaitState(t *testing.T, id, state string) {
	t.Helper()
	for run, err := range s.Watch(t.Context(), id) {
		if err != nil || run.State == state {
			fixture.Must(run, err)
			return
		}
	}
	t.Fatalf("the run %s ended and was never %s", id, state)
}

func wantStatus(t *testing.T, err error, status int) {
	t.Helper()
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Status != status {
		t.Errorf("got %v, want status %d", err, status)
	}
}

func TestAPI(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	problems := s.writeProblems()
	s.calibrate("protocols/small.yaml")
	s.calibrate("protocols/approved.yaml", "name: approved", "approve: true")
	s.calibrate("protocols/asked.yaml", "name: asked", "instrument: {use: ask, replay: linear-replay}")
	api := s.serve("protocols", "--data-root", "data")

	const id = "patient-doe"
	fixture.Must(api.Start(t.Context(), client.Start{Protocol: "small", Data: "new.npz", Case: 3, ID: id}))
	replayed := fixture.Must(api.Wait(t.Context(), id))
	if replayed.Outcome != "cleared" || !(replayed.Bounds["rmse"] <= 0.14) {
		t.Fatalf("%+v", replayed)
	}
	t.Run("artifacts", func(t *testing.T) { testArtifacts(t, api, id) })
	t.Run("studies", func(t *testing.T) { testStudies(t, s, api) })
	t.Run("control", func(t *testing.T) { testControl(t, api) })
	t.Run("ask and tell", func(t *testing.T) { testAskAndTell(t, api, problems["y"].Row(3)) })
	t.Run("pages", func(t *testing.T) { testPages(t, api) })
	t.Run("alarm", func(t *testing.T) { testAlarm(t, s, api) })
	t.Run("refusals", func(t *testing.T) { testRefusals(t, s, api) })

	if runtime.GOOS != "windows" {
		s.check(api.cmd.Process.Signal(os.Interrupt))
		s.check(api.cmd.Wait())
		for line := range strings.Lines(fmt.Sprint(api.cmd.Stderr)) {
			if !json.Valid([]byte(line)) || strings.Contains(line, api.Token) || strings.Contains(line, id) || strings.Contains(line, "new.npz") {
				t.Errorf("the log has %s", line)
			}
		}
	}
}

func testArtifacts(t *testing.T, api server, id string) {
	listed := fixture.Must(api.Artifacts(t.Context(), id))
	for _, name := range []string{"certificate.json", "report.html", "sd.npy", "measurement-1.npz", "round-1.npz", "accuracy-1.npz"} {
		if !slices.Contains(listed, client.Artifact{Name: name}) || len(fixture.Must(api.Artifact(t.Context(), id, name))) == 0 {
			t.Errorf("%s is missing from %v, or empty", name, listed)
		}
	}
	estimate := fixture.Must(array.ReadNPY(bytes.NewReader(fixture.Must(api.Artifact(t.Context(), id, "estimate.npy")))))
	if !slices.Equal(estimate.Shape(), []int{unknowns}) {
		t.Errorf("the estimate has the shape %v", estimate.Shape())
	}
	_, err := api.Artifact(t.Context(), id, "../../store.json")
	wantStatus(t, err, http.StatusNotFound)
}

func testControl(t *testing.T, api server) {
	for command, outcome := range map[client.Command]string{client.Approve: "cleared", client.Refuse: "uncertified", client.Cancel: "stopped"} {
		id := fixture.Must(api.Start(t.Context(), client.Start{Protocol: "approved", Data: "new.npz", Case: 3})).ID
		api.awaitState(t, id, "awaiting-approval")
		wantStatus(t, api.Delete(t.Context(), id), http.StatusConflict)
		fixture.Must(api.Control(t.Context(), id, command, "night shift"))
		if c := fixture.Must(api.Wait(t.Context(), id)); c.Outcome != outcome {
			t.Errorf("%s led to %+v", command, c)
		}
		if events := fixture.Must(api.Run(t.Context(), id)).Events; len(events) != 1 || events[0].By != "night shift (API)" || events[0].Command != command {
			t.Errorf("the record has %+v", events)
		}
		_, err := api.Control(t.Context(), id, client.Pause, "")
		wantStatus(t, err, http.StatusConflict)
		if err := api.Delete(t.Context(), id); err != nil {
			t.Error(err)
		}
		_, err = api.Run(t.Context(), id)
		wantStatus(t, err, http.StatusNotFound)
	}
}

func testAskAndTell(t *testing.T, api server, readings array.Array) {
	id, y := fixture.Must(api.Start(t.Context(), client.Start{Protocol: "asked"})).ID, fixture.Must(array.Values[float64](readings))
	for {
		question, certificate, err := api.Ask(t.Context(), id)
		if fixture.Must(question, err) == nil {
			if certificate.Outcome != "cleared" {
				t.Errorf("%+v", certificate)
			}
			return
		}
		var values []float64
		for _, action := range question.Actions {
			values = append(values, y[action])
		}
		wantStatus(t, api.Tell(t.Context(), id, question.Round, array.Bundle{"y": array.New(values[1:])}), http.StatusBadRequest)
		fixture.Must(id, api.Tell(t.Context(), id, question.Round, array.Bundle{"y": array.New(values)}))
		route := fmt.Sprintf("POST /api/v1/runs/%s/tell?round=%d", id, question.Round)
		if status, body := api.send(t, route, string(fixture.Must(json.Marshal(values))), "Content-Type", "application/json"); status != http.StatusNoContent {
			t.Fatalf("the same answer in JSON: %d %s", status, body)
		}
		values[0]++
		wantStatus(t, api.Tell(t.Context(), id, question.Round, array.Bundle{"y": array.New(values)}), http.StatusConflict)
	}
}

func testPages(t *testing.T, api server) {
	var ids []string
	for run, err := range api.Runs(t.Context()) {
		ids = append(ids, fixture.Must(run, err).ID)
	}
	var first struct{ Next string }
	_, body := api.send(t, "GET /api/v1/runs?limit=1", "")
	if err := json.Unmarshal([]byte(body), &first); err != nil || len(ids) != 2 {
		t.Fatal(ids, err)
	}
	for path, want := range map[string]string{
		"/api/v1/runs?cursor=" + first.Next: `"runs":[{"id":"` + ids[1], "/api/v1/runs/" + ids[1] + "/certificate": `"format":2`,
		"/api/v1/calibrations": `"protocol":"asked"`, "/api/v1/protocols": `"calibration":"`, "/api/v1/plugins": "linear-replay",
		"/api/v1/openapi.json": `"3.1.0"`, "/healthz": "ok", "/readyz": "ok", "/metrics": `suffice_recent_runs{state="cleared"} 2`,
		"/views/runs/" + ids[1]: "certified",
	} {
		api.expect(t, "GET "+path, "", http.StatusOK, want)
	}
}

// raiseAlarm turns on the alarm of a protocol's calibration, as drift would, and returns the calibration's ID.
func (s site) raiseAlarm(protocol string) string {
	records := record.Records{Store: fixture.Must(dir.Open(s.path("home/store")))}
	current := fixture.Must(records.CurrentCalibrations(s.Context()))
	id := current[slices.IndexFunc(current, func(c record.Calibration) bool { return strings.HasPrefix(c.Protocol, protocol) })].ID
	fixture.Must(records.Monitor(id).Append(s.Context(), "a test's alarm", func(e *record.MonitorEvent) error {
		e.State.Calibrated(id, new(monitor.Unexplained(false)), time.Now())
		return nil
	}))
	return id
}

func testAlarm(t *testing.T, s site, api server) {
	calibration := "/calibrations/" + s.raiseAlarm("asked")
	s.write("protocols/half-written.yaml", "name: [")
	run := fixture.Must(api.Start(t.Context(), client.Start{Protocol: "asked"}))
	if run.Alarm == "" {
		t.Errorf("%+v", run)
	}
	const alarm = `"alarm":"the drift alarm is on`
	for path, want := range map[string]string{
		"/api/v1/calibrations": alarm, "/api/v1" + calibration: alarm, "/api/v1/protocols": alarm, "/api/v1/protocols?": `{"problem":"protocols`,
		"/metrics": `protocol="asked"} 1`, "/views/now": "claim nothing", "/views/runs/" + run.ID: "claim nothing", "/views/calibrations": "no claims",
	} {
		api.expect(t, "GET "+path, "", http.StatusOK, want)
	}
	if page := s.run("report", "asked", "--out=report.html"); !bytes.Contains(fixture.Must(os.ReadFile(s.path("report.html"))), []byte("claim nothing")) {
		t.Errorf("%s does not show the alarm", page)
	}
	api.expect(t, "POST /api/v1"+calibration+"/reset", `{"by": "day shift"}`, http.StatusOK, `"by":"day shift (API)"`)
	api.expect(t, "POST /api/v1"+calibration+"/reset", "", http.StatusConflict, "is not on")
	api.expect(t, "GET /metrics", "", http.StatusOK, `protocol="asked"} 0`)
	fixture.Must(api.Control(t.Context(), run.ID, client.Cancel, ""))
	fixture.Must(0, os.Remove(s.path("protocols/half-written.yaml")))
}

// swollen is a small .npz that claims to unpack to a gigabyte.
func swollen() string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	fixture.Must(archive.CreateRaw(&zip.FileHeader{Name: "y.npy", Method: zip.Deflate, UncompressedSize64: 1 << 30}))
	fixture.Must(0, archive.Close())
	return file.String()
}

func testRefusals(t *testing.T, s site, api server) {
	start := func(data string) string { return fmt.Sprintf(`{"protocol": "small", "data": %q}`, data) }
	for _, c := range []struct {
		status      int
		route, body string
		headers     []string
	}{
		{401, "GET /api/v1/runs", "", []string{"Authorization", ""}},
		{401, "GET /api/v1/runs", "", []string{"Authorization", "Bearer wrong"}},
		{401, "GET /views/runs", "", []string{"Authorization", ""}},
		{401, "GET /metrics", "", []string{"Authorization", ""}},
		{403, "GET /api/v1/runs", "", []string{"Host", "other.example"}},
		{403, "POST /api/v1/runs", start("new.npz"), []string{"Origin", "http://other.example"}},
		{403, "POST /api/v1/runs", start("../protocols/small.yaml"), nil},
		{403, "POST /api/v1/runs", start(s.path("protocols")), nil},
		{400, "POST /api/v1/runs", `{"protocol": "smal"}`, nil},
		{400, "POST /api/v1/runs", `{"protocol": "small", "dta": "new.npz"}`, nil},
		{400, "POST /api/v1/runs", `{"protocol": "small", "id": "a/b"}`, nil},
		{400, "POST /api/v1/runs", `{"protocol": "small", "by": "two\nlines"}`, nil},
		{400, "GET /api/v1/runs?limit=0", "", nil},
		{400, "POST /api/v1/runs/x/tell", "", nil},
		{404, "POST /api/v1/runs/x/explode", "", nil},
		{404, "GET /api/v1/runs/x/events", "", nil},
		{413, "POST /api/v1/runs", start(strings.Repeat("x", 70_000)), nil},
		{413, "POST /api/v1/runs/x/tell?round=1", swollen(), nil},
	} {
		api.expect(t, c.route, c.body, c.status, `{"error":`, c.headers...)
	}
}

func TestServeOptions(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.refuses("--tls-cert", "serve", "--listen=0.0.0.0:0")
	s.with("SUFFICE_TOKEN=short").refuses("16 characters", "serve", "--listen=127.0.0.1:0")
	s.refuses("--data-root", "serve", "--data-root=missing")

	// The standard library's test server lends a certificate for loopback, and a client that trusts it.
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key := fixture.Must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))
	s.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	s.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	api := s.serve("--tls-cert=cert.pem", "--tls-key=key.pem")
	api.HTTP = lender.Client()
	_, err := api.Run(t.Context(), "none")
	if wantStatus(t, err, http.StatusNotFound); !strings.HasPrefix(api.URL, "https://") {
		t.Errorf("it serves %s", api.URL)
	}
}

func TestReadingStartsNoEngine(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	problems := s.writeProblems()
	s.check(array.SaveBundle(s.path("problem.npz"), array.Bundle{"A": problems["A"], "y": problems["y"].Row(0), "noise_sd": problems["noise_sd"]}))
	s.calibrate("small.yaml")
	s.run("run", "small.yaml", "--data=data/new.npz", "--case=3", "--id=first")
	s = s.with("SUFFICE_STORE="+s.path("home/store"), "SUFFICE_HOME="+s.path("other"))
	for _, line := range []string{
		"--help", "init linear --data data/known.npz", "sample problem.npz --out draws.npz", "plugin list",
		"runs list", "runs show first", "runs watch first", "runs verify first", "report first --out report.html",
		"calibrations show small.yaml --scores scores.npz", "bounds scores.npz --target rmse<=0.2 --alpha 0.2 --splits 2",
		"reconstruct small.yaml --data data/new.npz --out result", "runs delete first", "collect",
	} {
		s.run(strings.Fields(line)...)
		if _, err := os.Stat(s.path("other/engine")); err == nil {
			t.Fatalf("suffice %s started the engine", line)
		}
	}
}
