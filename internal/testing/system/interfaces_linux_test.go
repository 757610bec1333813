package system

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/client"
)

// The jobs that more than one interface offers, for the benchmarks of bench/interfaces.sh.

// A caller does jobs at a site, with the protocols "small" and "asked", on the first case of data/new.npz.
type caller struct {
	site
	api  server
	x, y []float64
}

// An offer is the jobs of one interface, by name. Each takes the ID of a run, or for a study the name of a protocol.
type offer map[string]func(id string)

// time does a job through each interface that offers it. A job that makes a run gets a new ID for each.
func (c caller) time(t *table, title, job, id string) {
	for _, way := range []struct {
		name  string
		offer offer
	}{{"Go", c.byGo()}, {"curl", c.byCurl()}} {
		if do := way.offer[job]; do != nil {
			c.resetPeak()
			t.add(title+": "+way.name, timed(func() { do(strings.ReplaceAll(id, "*", way.name)) }).Seconds(), megabytes(c.api, "VmHWM"))
		}
	}
	if c.byGo()[job] == nil {
		return // the two clients offer the same jobs
	}
	c.resetPeak()
	script := filepath.Join(fixture.Root(), "internal", "testing", "system", "testdata", "interfaces.py")
	out := c.with("PYTHONPATH="+filepath.Join(fixture.Root(), "sdk", "python")).program("python3", script, c.api.URL, job, strings.ReplaceAll(id, "*", "Python"))
	t.add(title+": Python", parseNumber(out), megabytes(c.api, "VmHWM"))
}

func parseNumber(text []byte) float64 {
	return fixture.Must(strconv.ParseFloat(strings.TrimSpace(string(text)), 64))
}

func (c caller) resetPeak() {
	c.check(os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", c.api.cmd.Process.Pid), []byte("5"), 0))
}

func (s site) program(name string, args ...string) []byte {
	cmd := exec.CommandContext(s.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, s.env, os.Stderr
	return fixture.Must(cmd.Output())
}

// timeCommand adds a command's time, and the peak memory of its largest process.
func (s site) timeCommand(t *table, title, line string, meanwhile ...func()) {
	cmd := s.command(strings.Fields(line)...)
	// The figure that Go is told for a child is never below this process's own.
	cmd.Path, cmd.Args = fixture.Program(s, "time"), append([]string{"time", "--quiet", "--format=%M", "--output=peak"}, cmd.Args...)
	took := timed(func() {
		s.check(cmd.Start())
		for _, f := range meanwhile {
			f()
		}
		if err := cmd.Wait(); err != nil && cmd.ProcessState.ExitCode() != 3 {
			s.Fatalf("suffice %s: %v\n%s", line, err, cmd.Stderr)
		}
	})
	if *cpuTime {
		took = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	t.add(title, took.Seconds(), parseNumber(fixture.Must(os.ReadFile(s.path("peak"))))/1024)
}

func (c caller) readings(q *client.Question) (values []float64) {
	for _, action := range q.Actions {
		values = append(values, c.y[action])
	}
	return values
}

// answer tells a run all that it asks, in JSON.
func (c caller) answer(ask func() []byte, tell func(round, values string)) {
	for {
		var run client.Run
		if c.check(json.Unmarshal(ask(), &run)); run.Certificate != nil {
			return
		}
		tell(strconv.Itoa(run.Question.Round), string(fixture.Must(json.Marshal(c.readings(run.Question)))))
	}
}

func (c caller) answerByCommands(id string) {
	c.answer(func() []byte { return c.run("ask", id, "--json") },
		func(round, values string) { c.run("tell", id, "--round", round, "--values", values) })
}

func (c caller) byCurl() offer {
	request := func(path string, args ...string) []byte {
		return c.program("curl", slices.Concat([]string{"-sSf", "--oauth2-bearer", c.api.Token, c.api.URL + "/api/v1" + path}, args)...)
	}
	curl := func(path string, args ...string) []byte { return request("/runs"+path, args...) }
	post := func(path, format string, args ...any) { request(path, "--json", fmt.Sprintf(format, args...)) }
	return offer{
		"calibrate": func(name string) { post("/calibrations", `{"protocol": %q, "data": "known.npz"}`, name) },
		"evaluate":  func(name string) { post("/evaluations", `{"protocol": %q, "data": "new.npz"}`, name) },
		"stream": func(name string) {
			post("/evaluations", `{"protocol": %q, "data": "new.npz", "stream": true, "truths": 0.1}`, name)
		},
		"compare":  func(name string) { post("/comparisons", `{"protocols": ["small", %q], "data": "new.npz"}`, name) },
		"truth":    func(id string) { post("/runs/"+id+"/truth", "%s", fixture.Must(json.Marshal(c.x))) },
		"search":   func(string) { curl("?q=no-such-run") },
		"overview": func(string) { request("/calibrations") },
		"run": func(id string) {
			curl("", "--json", fmt.Sprintf(`{"protocol": "small", "data": "new.npz", "id": %q}`, id))
			curl("/" + id + "/events")
		},
		"ask": func(id string) {
			curl("", "--json", fmt.Sprintf(`{"protocol": "asked", "id": %q}`, id))
			c.answer(func() []byte { return curl("/" + id + "/ask") },
				func(round, values string) { curl("/"+id+"/tell?round="+round, "--json", values) })
		},
		"show":     func(id string) { curl("/" + id) },
		"artifact": func(id string) { curl("/" + id + "/artifacts/estimate.npy") },
		"report":   func(id string) { curl("/" + id + "/artifacts/report.html") },
		"page":     func(string) { curl("") },
	}
}

func (c caller) byGo() offer {
	ctx := c.Context()
	list := func(most int) {
		for _, err := range c.api.Runs(ctx) {
			c.check(err)
			if most--; most == 0 {
				break
			}
		}
	}
	evaluate := func(name string, stream bool, truths float64) {
		fixture.Must(c.api.Evaluate(ctx, api.EvaluationRequest{Study: api.Study{Protocol: name, Data: "new.npz"}, Stream: stream, Truths: truths}, nil))
	}
	return offer{
		"calibrate": func(name string) {
			fixture.Must(c.api.Calibrate(ctx, api.Study{Protocol: name, Data: "known.npz"}, nil))
		},
		"evaluate": func(name string) { evaluate(name, false, 0) },
		"stream":   func(name string) { evaluate(name, true, 0.1) },
		"compare": func(name string) {
			fixture.Must(c.api.Compare(ctx, api.ComparisonRequest{Protocols: []string{"small", name}, Data: "new.npz"}, nil))
		},
		"truth": func(id string) { fixture.Must(c.api.Truth(ctx, id, array.New(c.x), nil)) },
		"run": func(id string) {
			fixture.Must(c.api.Start(ctx, client.Start{Protocol: "small", Data: "new.npz", ID: id}))
			fixture.Must(c.api.Wait(ctx, id))
		},
		"ask": func(id string) {
			fixture.Must(c.api.Start(ctx, client.Start{Protocol: "asked", ID: id}))
			for {
				question, _, err := c.api.Ask(ctx, id)
				if fixture.Must(question, err) == nil {
					return
				}
				c.check(c.api.Tell(ctx, id, question.Round, array.Bundle{"y": array.New(c.readings(question))}))
			}
		},
		"show":     func(id string) { fixture.Must(c.api.Run(ctx, id)) },
		"artifact": func(id string) { fixture.Must(c.api.Artifact(ctx, id, "estimate.npy")) },
		"report":   func(id string) { fixture.Must(c.api.Artifact(ctx, id, "report.html")) },
		"page":     func(string) { list(1) },
		"list":     func(string) { list(-1) },
	}
}
