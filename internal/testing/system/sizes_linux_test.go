package system

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/storage/dir"
	"github.com/suffice-acq/suffice/storage/memory"
)

// Each benchmark here prints a table of bench/interfaces.sh, with a column for each size. The problems are random.

var cpuTime = flag.Bool("cputime", false, "time commands by the CPU that they use, as on a busy machine")

type table struct {
	titles []string
	cells  map[string]string
}

func (t *table) add(title string, seconds, megabytes float64) {
	if t.cells[title] == "" {
		t.titles = append(t.titles, title)
	}
	t.cells[title] += fmt.Sprintf(" %.0f ms, %.0f MB |", 1000*seconds, megabytes)
}

func tabulate(b *testing.B, unit string, sizes [3]int, column func(s site, t *table, size int)) {
	t := &table{cells: map[string]string{}}
	for _, size := range sizes {
		column(newSite(b), t, size)
	}
	fmt.Printf("\n| %s | %d | %d | %d |\n|---|--:|--:|--:|\n", unit, sizes[0], sizes[1], sizes[2])
	for _, title := range t.titles {
		fmt.Printf("| %s |%s\n", title, t.cells[title])
	}
}

func (s site) timeCommands(t *table, lines ...string) {
	for _, line := range lines {
		words, rest, _ := strings.Cut(line, ":")
		s.timeCommand(t, "`"+words+"`", words+rest)
	}
}

func BenchmarkSizeOfData(b *testing.B) {
	tabulate(b, "Recorded cases", [3]int{30, 300, 3000}, func(s site, t *table, cases int) {
		s.writeProblemsOf(cases, 60, 9)
		s.writeProtocol("small.yaml", "targets: [rmse <= 0.12]")
		s.check(survey.NewCampus(800, 7).Write(s.path("survey.csv"), cases/3, 3, 8))
		s.check(phantom.Write(s.path("scans"), cases/10, 1, 9))
		s.timeCommands(t, "--help", "init linear: --data data/known.npz", "init rf: --data survey.csv", "init mri: --data scans",
			"calibrate: small.yaml --data data/known.npz", "run: small.yaml --data data/new.npz", "reconstruct: small.yaml --data data/new.npz --out result",
			"calibrations show: small.yaml --scores scores.npz", "thresholds: small.yaml", "report: small --out report.html",
			"bounds: scores.npz --target rmse<=0.12 --alpha 0.2", "collect: --older-than 0s")
	})
}

func BenchmarkSizeOfProblem(b *testing.B) {
	tabulate(b, "Unknowns, with twice as many measurements", [3]int{3, 30, 300}, func(s site, t *table, unknowns int) {
		problem := s.writeProblemsOf(1, 2*unknowns, unknowns)
		s.check(array.SaveBundle(s.path("problem.npz"), array.Bundle{"A": problem["A"], "y": problem["y"].Row(0), "noise_sd": problem["noise_sd"]}))
		s.timeCommands(t, "sample --method exact: problem.npz --out draws.npz", "sample --method nuts: problem.npz --out draws.npz")
	})
}

func (s site) newCaller(problems array.Bundle) caller {
	first := func(name string) []float64 { return fixture.Must(array.Values[float64](problems[name].Row(0))) }
	return caller{s, s.serve("protocols", "--data-root=data"), first("x"), first("y")}
}

func BenchmarkSizeOfStudy(b *testing.B) {
	tabulate(b, "Cases in a study", [3]int{30, 300, 3000}, func(s site, t *table, cases int) {
		problems := s.writeProblemsOf(cases, 60, 9)
		s.calibrate("protocols/small.yaml")
		// Each interface has a sampler of its own, so that none finds its cases in the cache.
		for i, name := range []string{"command", "Go", "curl", "Python"} {
			s.writeProtocol("protocols/"+name+".yaml", "name: "+name, fmt.Sprintf("sampler: {use: linear, samples: %d}", 33+i))
		}
		s.timeCommands(t, "calibrate: protocols/command.yaml --data data/known.npz", "evaluate: protocols/command.yaml --data data/new.npz --cases cases.csv",
			"evaluate --stream: protocols/command.yaml --data data/new.npz --truths 0.1", "compare: protocols/small.yaml protocols/command.yaml --data data/new.npz",
			"trial: protocols/small.yaml --data data/new.npz --out trial", "report --evidence: protocols/command.yaml --out evidence.html")
		c := s.newCaller(problems)
		c.time(t, "Calibrate", "calibrate", "*")
		c.time(t, "Evaluate", "evaluate", "*")
		c.time(t, "Evaluate as a stream", "stream", "*")
		c.time(t, "Compare", "compare", "*")
		s.check(c.api.cmd.Process.Kill())
	})
}

// writeReadings leaves a table of a network whose sensors share three hidden causes.
func (s site) writeReadings(file string, rows, sensors int, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 3))
	var text strings.Builder
	text.WriteString("date")
	for j := range sensors {
		fmt.Fprintf(&text, ",s%d", j)
	}
	for i := range rows {
		text.WriteString("\n" + time.Date(2020+int(seed), 1, 1, i, 0, 0, 0, time.UTC).Format(time.DateTime))
		level, sine, cosine := rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()
		for j := range sensors {
			sin, cos := math.Sincos(float64(j))
			fmt.Fprintf(&text, ",%.2f", 50+8*level+4*sine*sin+4*cosine*cos+rng.NormFloat64())
		}
	}
	s.write(file, text.String())
}

func BenchmarkSizeOfNetwork(b *testing.B) {
	tabulate(b, "Sensors, with 200 rows", [3]int{10, 50, 250}, func(s site, t *table, sensors int) {
		s.writeReadings("past.csv", 200, sensors, 1)
		s.writeReadings("later.csv", 200, sensors, 2)
		const init = "init sensors --data past.csv --target rmse<=2"
		s.timeCommand(t, "`init sensors`", init)
		s.write("air.yaml", string(s.run(strings.Fields(init)...)))
		s.timeCommands(t, "calibrate: air.yaml --data past.csv", "evaluate: air.yaml --data later.csv", "run: air.yaml --data later.csv --id first --out day",
			"runs map: first --out map.png")
	})
}

func BenchmarkSizeOfRun(b *testing.B) {
	tabulate(b, "Rounds in a run", [3]int{1, 10, 100}, func(s site, t *table, rounds int) {
		problems, costs := s.writeProblemsOf(40, 3*rounds+20, 9), []int{}
		for i := range rounds {
			costs = append(costs, 3*i+12)
		}
		never := []string{fmt.Sprintf("rounds: %s", fixture.Must(json.Marshal(costs))), "targets: [rmse <= 1e-9]", "otherwise: report"}
		s.calibrate("protocols/small.yaml", never...)
		s.calibrate("protocols/asked.yaml", append(never, "name: asked", "instrument: {use: ask, replay: linear-replay}")...)
		s.timeCommands(t, "run: protocols/small.yaml --data data/new.npz --id first", "runs show: first", "runs verify: first", "report: first --out report.html")
		c := s.newCaller(problems)
		s.timeCommand(t, "`run` with `ask` and `tell`", "run protocols/asked.yaml --id asked", func() { c.answerByCommands("asked") })
		c.byGo()["run"]("warm")
		c.time(t, "Start, and follow the events", "run", "run-*")
		c.time(t, "Ask and tell", "ask", "ask-*")
		c.time(t, "Read the run", "show", "first")
		c.time(t, "Its estimate", "artifact", "first")
		c.time(t, "Its report", "report", "first")
		c.time(t, "Give its truth", "truth", "ask-*")
		s.timeCommands(t, "runs truth: asked --values "+string(fixture.Must(json.Marshal(c.x))), "check")
		for run, err := range c.api.Runs(s.Context()) {
			if run := fixture.Must(c.api.Run(s.Context(), fixture.Must(run, err).ID)); len(run.Rounds) != rounds || run.Outcome != "exhausted" {
				s.Fatalf("a run did not play every round: %+v", run.Certificate)
			}
		}
		s.check(c.api.cmd.Process.Kill())
	})
}

// copyRun fills the store with copies of a run's request and certificate. They go straight into the folder, to spare
// as many waits for the disk.
func (s site) copyRun(id string, copies int) {
	ctx, stored, made := s.Context(), record.Records{Store: fixture.Must(dir.Open(s.path("home/store")))}, record.Records{Store: memory.New()}
	request, certificate := fixture.Must(stored.Run(id).Request().Get(ctx)), fixture.Must(stored.Run(id).Certificate().Get(ctx))
	for i := range copies {
		request.ID, request.Token, request.Started = fmt.Sprint("copy-", i), record.NewToken(), request.Started.Add(-time.Second)
		certificate.ID, certificate.Started = request.ID, request.Started
		run := made.Run(request.ID)
		s.check(run.Request().Put(ctx, request))
		s.check(run.Certificate().Put(ctx, certificate))
		s.check(run.Index(ctx, request.Started))
	}
	for entry := range made.Store.List(ctx, "", "") {
		s.write("home/store/"+entry.Key, string(fixture.Must(made.Store.Get(ctx, entry.Key))))
	}
}

func BenchmarkSizeOfStore(b *testing.B) {
	tabulate(b, "Runs in the store", [3]int{100, 1000, 10_000}, func(s site, t *table, runs int) {
		problems := s.writeProblems()
		s.calibrate("protocols/small.yaml")
		s.run("run", "protocols/small.yaml", "--data=data/new.npz", "--case=3", "--id=first")
		s.copyRun("first", runs-1)
		s.timeCommands(t, "runs list", "calibrations show: protocols/small.yaml", "run: protocols/small.yaml --data data/new.npz", "collect")
		c := s.newCaller(problems)
		c.byGo()["run"]("warm")
		c.time(t, "Start, and follow the events", "run", "run-*")
		c.time(t, "The first page of runs", "page", "")
		c.time(t, "Every run", "list", "")
		c.time(t, "A search that finds nothing", "search", "")
		c.time(t, "The calibrations", "overview", "")
		scrape := timed(func() { s.program("curl", "-sSf", "--oauth2-bearer", c.api.Token, c.api.URL+"/metrics") })
		t.add("`/metrics`: curl", scrape.Seconds(), megabytes(c.api, "VmHWM"))
		s.check(c.api.cmd.Process.Kill())
	})
}
