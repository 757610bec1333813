package locate_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/plugins/rf/locate"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func campus(t testing.TB, width float64, walks int, seed uint64) string {
	path := filepath.Join(t.TempDir(), "campus.csv")
	if err := survey.NewCampus(width, 1).Write(path, walks, 1, seed); err != nil {
		t.Fatal(err)
	}
	return path
}

var onSurvey = trial.Settings{"ground": "surveyed"}

func cases(t testing.TB, width float64, walks int, seed uint64) []plugin.Example {
	return trial.Examples(t, survey.Instrument, onSurvey, campus(t, width, walks, seed))
}

func pipeline(t testing.TB, learned array.Bundle, chooser plugin.Definition, rounds ...float64) trial.Pipeline {
	return trial.Pipeline{Sampler: trial.Make(t, locate.Sampler, nil, learned), Policy: trial.Make(t, chooser, nil, learned), Metrics: []plugin.Definition{rss.Distance}, Rounds: rounds}
}

func TestConformance(t *testing.T) {
	trial.Conform(t, func(t *testing.T) string { return campus(t, 100, 24, 1) }, survey.Instrument, locate.Sampler, locate.Information, rss.Distance)
}

func TestOnACampus(t *testing.T) {
	learned, unseen := trial.Fit(t, locate.Sampler, cases(t, 1000, 400, 1)), cases(t, 1000, 100, 2)
	e := unseen[0]

	t.Run("the policies beat random choice, singly and in batches", func(t *testing.T) {
		random := trial.MeanTruth(pipeline(t, learned, policy.Random, 5).Scores(t, unseen), 0, 0)
		for _, chooser := range []plugin.Definition{locate.Information, locate.Variance} {
			for _, rounds := range [][]float64{{1, 2, 3, 4, 5}, {2, 5}} {
				if got := trial.MeanTruth(pipeline(t, learned, chooser, rounds...).Scores(t, unseen), len(rounds)-1, 0); got > 0.85*random {
					t.Errorf("%s in the rounds %v misses by %.0f m, and random choice by %.0f m", chooser.Info.Name, rounds, got, random)
				}
			}
		}
	})

	t.Run("the posterior knows its error, at any scale", func(t *testing.T) {
		outdoors := pipeline(t, learned, policy.Order, 12).Scores(t, unseen)
		inside := 0
		for _, c := range outdoors.Cases {
			if c.Truth[0][0] <= slices.Sorted(slices.Values(c.Rounds[0].Samples[0]))[128*8/10] {
				inside++
			}
		}
		if inside < 68 || inside > 95 {
			t.Errorf("%d of 100 transmitters are in the 80 %% circle", inside)
		}
		indoors := pipeline(t, trial.Fit(t, locate.Sampler, cases(t, 10, 400, 1)), policy.Order, 12).Scores(t, cases(t, 10, 100, 2))
		if large, small := trial.MeanTruth(outdoors, 0, 0), trial.MeanTruth(indoors, 0, 0); large > 70 || math.Abs(100*small/large-1) > 0.1 {
			t.Errorf("the mean error is %.1f m outdoors and %.3f m at a hundredth of the size", large, small)
		}
	})

	t.Run("a dear sensor waits", func(t *testing.T) {
		chooser := trial.Make(t, locate.Information, nil, learned)
		request := plugin.ChooseRequest{Case: e.Case, Budget: 5}
		best := fixture.Must(chooser.Choose(t.Context(), request))[0]
		request.Case.Actions = slices.Clone(e.Case.Actions)
		request.Case.Actions[best].Cost = 4
		if chosen := fixture.Must(chooser.Choose(t.Context(), request)); len(chosen) != 5 || slices.Contains(chosen, best) {
			t.Errorf("chose %v, though %d is dear", chosen, best)
		}
	})

	t.Run("other sensors are refused", func(t *testing.T) {
		other := e.Case
		other.Geometry = "other sensors"
		_, unlike := trial.Make(t, locate.Sampler, nil, learned).Sample(t.Context(), plugin.SampleRequest{Case: other})
		_, unfitted := trial.Make(t, locate.Sampler, nil, nil).Sample(t.Context(), plugin.SampleRequest{Case: e.Case})
		if !input.IsError(unlike) || !input.IsError(unfitted) {
			t.Errorf("got %v and %v, want input errors", unlike, unfitted)
		}
	})

	// A change in these needs a new Version.
	t.Run("golden", func(t *testing.T) {
		request := plugin.ChooseRequest{Case: e.Case, Measured: trial.Take(e, 0, 5), Budget: 3}
		request.Posterior = fixture.Must(trial.Make(t, locate.Sampler, nil, learned).Sample(t.Context(), plugin.SampleRequest{Case: e.Case, Measured: request.Measured, Seed: 1}))
		got := append(fixture.Must(array.Values[float64](request.Posterior.Estimate)), request.Posterior.Features["the entropy of the position"])
		if want := []float64{384.47, 392.03, -1.2664}; !floats.EqualApprox(got, want, 1e-3) || locate.Sampler.Info.Version != "2" {
			t.Errorf("estimate and entropy: got %v, want %v", got, want)
		}
		for i, chooser := range []plugin.Definition{locate.Information, locate.Variance} {
			got, want := fixture.Must(trial.Make(t, chooser, nil, learned).Choose(t.Context(), request)), [][]int{{4, 2, 10}, {4, 8, 10}}[i]
			if !slices.Equal(got, want) || chooser.Info.Version != "2" {
				t.Errorf("%s chose %v, want %v", chooser.Info.Name, got, want)
			}
		}
	})
}

// Of sixty access points along a corridor, each is heard within a few metres, and only the last ten near the transmitter.
func TestTheUsefulSensorsAreFoundAmongMany(t *testing.T) {
	var table strings.Builder
	table.WriteString("x,y")
	for j := range 60 {
		fmt.Fprintf(&table, ",ap%02d", j)
	}
	for x := range 120 {
		fmt.Fprintf(&table, "\n%d,0", x)
		for j := range 60 {
			if table.WriteByte(','); max(x-2*j, 2*j-x) < 6 {
				fmt.Fprint(&table, -40-8*max(x-2*j, 2*j-x))
			}
		}
	}
	path := filepath.Join(t.TempDir(), "corridor.csv")
	if err := os.WriteFile(path, []byte(table.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	examples := trial.Examples(t, survey.Instrument, trial.Settings{"group_rows": 1}, path)
	request := plugin.ChooseRequest{Case: examples[0].Case, Budget: 1, Posterior: plugin.Posterior{Samples: array.New([]float64{108, 0, 111, 0, 114, 0}, 3, 2)}}
	chooser := trial.Make(t, locate.Information, nil, trial.Fit(t, locate.Information, examples))
	if chosen := fixture.Must(chooser.Choose(t.Context(), request)); len(chosen) != 1 || chosen[0] < 50 {
		t.Errorf("chose %v", chosen)
	}
}

// powder splits the July survey: a little under half of its groups to learn from, and a sample of the other rows.
func powder(t testing.TB) (training, unseen []plugin.Example) {
	for i, e := range trial.Examples(t, survey.Instrument, onSurvey, fixture.Shared(t, "data/rf/powder/july.csv")) {
		if e.Group < "7" {
			training = append(training, e)
		} else if i%10 == 0 {
			unseen = append(unseen, e)
		}
	}
	return training, unseen
}

func TestOnPOWDER(t *testing.T) {
	training, unseen := powder(t)
	hits := 0.0
	for _, c := range pipeline(t, trial.Fit(t, locate.Sampler, training), locate.Information, 1, 2, 3, 4, 5, 6).Scores(t, unseen).Cases {
		if c.Truth[5][0] <= 300 {
			hits += 1 / float64(len(unseen))
		}
	}
	if hits < 0.72 {
		t.Errorf("six receivers put %.2f of the transmitters within 300 m", hits)
	}
}

func BenchmarkFit(b *testing.B) {
	training, _ := powder(b)
	for b.Loop() {
		trial.Fit(b, locate.Sampler, training)
	}
}

// BenchmarkRound times the sampling, scoring and choice of one round, averaged over the sixteen of a case.
func BenchmarkRound(b *testing.B) {
	training, unseen := powder(b)
	p := pipeline(b, trial.Fit(b, locate.Sampler, training), locate.Information, floats.Span(make([]float64, 16), 1, 16)...)
	for b.Loop() {
		p.Scores(b, unseen)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*len(unseen)*len(p.Rounds)), "ms/round")
}
