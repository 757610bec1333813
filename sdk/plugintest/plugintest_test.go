package plugintest

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/launch"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// With the arguments "as-plugin KIND FLAW" the test program is a plugin with that flaw.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "as-plugin" {
		plugin.Serve(define(plugin.Kind(os.Args[2]), os.Args[3]))
	}
	os.Exit(m.Run())
}

func define(kind plugin.Kind, flaw string) plugin.Definition {
	info := plugin.Info{Name: "flawed", Version: "1", Kind: kind}
	if flaw == "name" {
		info.Name = "Not A Name"
	}
	return plugin.Definition{Info: info, New: func(context.Context, plugin.Config) (any, error) { return flawed(flaw), nil }}
}

type flawed string

// Sample finds the posterior by inverting its precision, which is not how the suite does.
func (f flawed) Sample(_ context.Context, r plugin.SampleRequest) (plugin.Posterior, error) {
	a, _ := array.Get[float64](r.Case.Setup, "A")
	noise, _ := array.Get[float64](r.Case.Setup, "noise_sd")
	y, _ := array.Get[float64](r.Measured.Values, "y")
	precision, pull := mat.NewSymDense(unknowns, nil), mat.NewVecDense(unknowns, nil)
	for j, sd := range priorSD {
		if precision.SetSym(j, j, 1/(sd*sd)); f != "no prior mean" {
			pull.SetVec(j, priorMean[j]/(sd*sd))
		}
	}
	for n, id := range r.Measured.Actions {
		row, weight := mat.NewVecDense(unknowns, a[id*unknowns:][:unknowns]), 1/(noise[id]*noise[id])
		precision.SymRankOne(precision, weight, row)
		pull.AddScaledVec(pull, weight*y[n], row)
	}
	var mean mat.VecDense
	_ = mean.SolveVec(precision, pull)
	seed := map[flawed]uint64{"unseeded": rand.Uint64(), "random weights": uint64(os.Getpid())}[f] + r.Seed
	if f == "narrow" {
		precision.ScaleSym(4, precision)
	}
	normal, _ := distmv.NewNormalPrecision(mean.RawVector().Data, precision, rand.NewPCG(seed, 0))
	var draws []float64
	for range 32 {
		draws = append(draws, normal.Rand(nil)...)
	}
	p := plugin.Posterior{Samples: array.New(draws, 32, unknowns)}
	switch f {
	case "nan":
		draws[5] = math.NaN()
	case "round-off":
		draws[5] += 1e-7 * rand.Float64()
	case "units":
		for i := range draws {
			draws[i] = 100 + draws[i]/100
		}
	case "transposed":
		p.Samples = p.Samples.Transpose(1, 0)
	case "features":
		p.Features = map[string]float64{fmt.Sprint(len(y)): 1}
	case "crash":
		os.Exit(9)
	}
	return p, nil
}

// Score is an error, which the plugin does not declare.
func (flawed) Score(_ context.Context, r plugin.ScoreRequest) (scores []float64, _ error) {
	for i := range r.References.Len() {
		scores = append(scores, math.Abs(reals(r.References.Row(i))[0]-reals(r.Estimate)[0]))
	}
	return scores, nil
}

func (flawed) Choose(_ context.Context, r plugin.ChooseRequest) ([]int, error) {
	return r.Case.Untaken(nil), nil
}

func TestAnExactSamplerPasses(t *testing.T) {
	report := Test(t, define(plugin.KindSampler, ""), Subject{})
	if c := report.Calibration; !report.Passed || c == nil || !c.Exact || math.Abs(c.Spread-1) > 0.1 || c.Bias > 0.15 {
		t.Errorf("got %+v", c)
	}
}

func TestEachFlawIsNamed(t *testing.T) {
	for _, c := range []struct{ kind, flaw, want string }{
		{"sampler", "name", "handshake fail \"Not A Name\" cannot name"},
		{"estimator", "", "configuration fail its kind is estimator, but it has no method estimate"},
		{"sampler", "nan", "element 5 of the samples"},
		{"sampler", "transposed", "give it the truth's shape"},
		{"sampler", "features", "the same names in every round"},
		{"sampler", "crash", "exit status 9"},
		{"sampler", "unseeded", "same result fail the same request gave other samples a second time"},
		{"sampler", "random weights", "in a new process"},
		{"sampler", "narrow", "overconfident"},
		{"sampler", "no prior mean", "off centre"},
		{"sampler", "round-off", "only up to round-off"},
		{"sampler", "units", "check its units"},
		{"metric", "", "lower is better: true"},
		{"policy", "", "over the budget"},
	} {
		report := Check(t.Context(), Subject{Start: launch.Command{Args: []string{os.Args[0], "as-plugin", c.kind, c.flaw}}.Start})
		warns := slices.Contains([]string{"narrow", "no prior mean", "round-off", "units"}, c.flaw)
		if got := fmt.Sprint(report.Results); !strings.Contains(got, c.want) || report.Passed != warns {
			t.Errorf("%s %s: got %s", c.kind, c.flaw, got)
		}
	}
}

func TestAHangIsGivenUpOn(t *testing.T) {
	never := func(ctx context.Context, _ func(string)) (*launch.Process, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	if report := Check(t.Context(), Subject{Start: never, Patience: time.Millisecond}); report.Passed || !strings.Contains(report.Results[0].Detail, "no answer") {
		t.Errorf("got %v", report.Results)
	}
}
