package service_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The toy field finds a level from 16 noisy readings. A file is one case: its truth, then its readings.
var toys = []plugin.Definition{
	policy.Order,
	toy(plugin.Info{Name: "meter", Kind: plugin.KindInstrument, Settings: []plugin.Setting{
		{Name: "journal", Type: plugin.String, Operational: true}, {Name: "exclusive", Type: plugin.Bool, Operational: true},
	}}),
	toy(plugin.Info{Name: "average", Kind: plugin.KindSampler, Training: 0.1, Settings: []plugin.Setting{
		{Name: "samples", Type: plugin.Int, Default: 16}, {Name: "fault", Type: plugin.String, Operational: true},
	}}),
	toy(plugin.Info{Name: "error", Kind: plugin.KindMetric, LowerIsBetter: true}),
}

var lightToys = func() []plugin.Definition {
	light := slices.Clone(toys)
	for i := range light {
		light[i].Info.Light = true
	}
	return light
}()

func toy(info plugin.Info) plugin.Definition {
	info.Version, info.Models = "1", []string{"toy/v1"}
	return plugin.Definition{Info: info, New: func(_ context.Context, config plugin.Config) (any, error) {
		t := &toyPlugin{learned: len(config.Learned) > 0}
		return t, config.Decode(t)
	}}
}

type toyPlugin struct {
	Journal, Fault string
	Exclusive      bool
	Samples        int
	learned        bool
}

func writeToys(dir string, n, readings int, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		values, noise := []float64{random.NormFloat64()}, 0.5+random.Float64()
		for range readings {
			values = append(values, values[0]+noise*random.NormFloat64())
		}
		if err := array.Save(filepath.Join(dir, fmt.Sprintf("patient-%03d.npy", i)), array.New(values)); err != nil {
			return err
		}
	}
	return nil
}

func readToy(path string) ([]float64, error) {
	a, err := array.Load(path)
	if err != nil {
		return nil, err
	}
	return array.Values[float64](a)
}

func (t *toyPlugin) List(_ context.Context, request plugin.ListRequest) (recordings []plugin.Recording, _ error) {
	paths, _ := filepath.Glob(filepath.Join(request.Path, "*.npy"))
	nested, _ := filepath.Glob(filepath.Join(request.Path, "*", "*.npy"))
	for _, path := range append(paths, nested...) {
		values, err := readToy(path)
		if err != nil {
			return nil, err
		}
		digest := fmt.Sprintf("%x", array.Bundle{"": array.New(values[1:])}.Digest())
		recordings = append(recordings, plugin.Recording{Source: plugin.Source{Path: path}, Name: filepath.Base(path), Group: digest, Digest: digest})
	}
	return recordings, nil
}

func (t *toyPlugin) Open(_ context.Context, source plugin.Source) (plugin.Case, error) {
	values, err := readToy(source.Path)
	c := plugin.Case{Model: "toy/v1", Geometry: fmt.Sprint(len(values)-1, " readings"), Unit: "readings", Shape: []int{1}}
	for id := 1; id < len(values); id++ {
		c.Actions = append(c.Actions, plugin.Action{ID: id, Cost: 1, Exclusive: map[bool]string{true: "meter"}[t.Exclusive]})
	}
	return c, err
}

// Measure makes a folder in the journal for each request, and one that says that it is at work.
func (t *toyPlugin) Measure(_ context.Context, request plugin.MeasureRequest) (plugin.Measurements, error) {
	if t.Journal != "" {
		if _, err := os.MkdirTemp(t.Journal, "request"); err != nil {
			return plugin.Measurements{}, err
		}
	}
	if busy := filepath.Join(t.Journal, "busy"); t.Exclusive && request.Source.Run != "" {
		if os.Mkdir(busy, 0o700) != nil {
			return plugin.Measurements{}, fmt.Errorf("%w: two runs used the meter at once", plugin.ErrWithheld)
		}
		defer os.Remove(busy)
		time.Sleep(30 * time.Millisecond)
	}
	values, err := readToy(request.Source.Path)
	if err != nil {
		return plugin.Measurements{}, err
	}
	return plugin.Measurements{Actions: request.Actions, Values: array.Bundle{"y": array.New(values).Rows(request.Actions)}}, nil
}

func (t *toyPlugin) Truth(_ context.Context, source plugin.Source) (plugin.Truth, error) {
	values, err := readToy(source.Path)
	return plugin.Truth{Value: array.New(values[:1])}, err
}

func (t *toyPlugin) Fit(_ context.Context, examples iter.Seq2[plugin.Example, error]) (array.Bundle, error) {
	var levels []array.Array
	for example, err := range examples {
		if err != nil {
			return nil, err
		}
		levels = append(levels, example.Truth.Value)
	}
	all, err := array.Concat(levels...)
	return array.Bundle{"levels": all}, err
}

func (t *toyPlugin) Sample(ctx context.Context, request plugin.SampleRequest) (plugin.Posterior, error) {
	y, _ := array.Get[float64](request.Measured.Values, "y")
	mean, sd := stat.MeanStdDev(y, nil)
	earlier, _ := array.Get[int64](request.State, "n")
	switch {
	case !t.learned:
		return plugin.Posterior{}, input.Errorf("it was launched without what it learned")
	case len(y) == 16:
	case len(y) > 4 && len(earlier) == 0:
		return plugin.Posterior{}, errors.New("its state was not handed back")
	case t.Fault == "crash":
		os.Exit(9)
	case t.Fault == "hang":
		<-ctx.Done()
	case t.Fault == "input":
		return plugin.Posterior{}, input.Errorf("there are too few readings")
	case t.Fault == "nan":
		mean = math.NaN()
	}
	random, samples := rand.New(rand.NewPCG(request.Seed, 0)), make([]float64, t.Samples)
	for i := range samples {
		samples[i] = mean + random.NormFloat64()*sd/math.Sqrt(float64(len(y)))
	}
	return plugin.Posterior{
		Samples: array.New(samples, t.Samples, 1), Estimate: array.New([]float64{mean}), State: array.Bundle{"n": array.Ints(len(y))},
	}, nil
}

func (t *toyPlugin) Score(_ context.Context, request plugin.ScoreRequest) (scores []float64, _ error) {
	estimate, _ := array.Values[float64](request.Estimate)
	references, err := array.Values[float64](request.References)
	for _, reference := range references {
		scores = append(scores, math.Abs(estimate[0]-reference))
	}
	return scores, err
}
