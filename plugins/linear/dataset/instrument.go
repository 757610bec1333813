// Package dataset replays a user's own linear problems from .npz files, under the model linear/v1.
//
// Besides the model's setup, in any of its short forms, a file holds
//
//	y      (case, action, row) what each action measured; the axes case and row may be left out if they have length 1
//	x      (case, unknown)     the truths; needed to calibrate and evaluate
//	group  (case)              optional: equal for cases that are alike
//	cost   (action)            optional: 1 by default
//
// If it has x but no y, then y = Ax + noise is simulated.
package dataset

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

var extensions = []string{".npz"}

// Instrument replays the cases of .npz files.
var Instrument = plugin.Definition{
	Info: plugin.Info{
		Name: "linear-replay", Version: "1", Kind: plugin.KindInstrument, Models: []string{model.Name}, Light: true,
		Summary: "replays linear problems from .npz files",
		Settings: []plugin.Setting{{
			Name: "varying", Type: plugin.Bool, Default: false,
			Summary: "A, noise and prior vary from file to file as they will in use, so a calibration may serve ones that it has not seen",
		}},
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		var s settings
		err := config.Decode(&s)
		return &recorded.Instrument{Extensions: extensions, Read: recorded.NPZ(s.parse)}, err
	},
}

type settings struct {
	Varying bool `json:"varying"`
}

func (s settings) parse(b array.Bundle) (*recorded.File, error) {
	setup, err := model.ParseSetup(b)
	if err = cmp.Or(posterior.CheckNames(b), err); err != nil {
		return nil, err
	}
	c := plugin.Case{Model: model.Name, Geometry: setup.Geometry(), Unit: "measurements", Shape: []int{setup.Unknowns()}, Setup: setup.Bundle()}
	if !s.Varying {
		c.Geometry += fmt.Sprintf(", setup %.4x", c.Setup.Digest())
	}
	if c.Actions, err = recorded.Actions(setup.Actions(), b["cost"]); err != nil {
		return nil, err
	}
	if !b["cost"].IsZero() {
		c.Unit = "cost units"
	}
	x, err := cases(b, "x", setup, setup.Unknowns())
	if err != nil {
		return nil, err
	}
	y, err := cases(b, "y", setup, setup.Actions(), setup.Rows())
	switch {
	case err != nil:
		return nil, err
	case x.IsZero() && y.IsZero():
		return nil, fmt.Errorf("it needs the measurements y, or truths x to simulate them from, but has only %q", b.Names())
	case y.IsZero():
		y, c.Caveats = simulate(setup, x), []string{"measurements are simulated"}
	case !x.IsZero() && x.Len() != y.Len():
		return nil, fmt.Errorf("x has %d cases, but y has %d", x.Len(), y.Len())
	}
	return recorded.FromArrays(c, y, x, "x", b["group"])
}

// cases returns an array, if the file has it, in the setup's number type and with an axis of cases before the given ones.
func cases(b array.Bundle, name string, setup model.Setup, each ...int) (array.Array, error) {
	a := b[name]
	if a.IsZero() {
		return a, nil
	}
	squeezed := func(shape []int) []int {
		return slices.DeleteFunc(slices.Clone(shape), func(n int) bool { return n == 1 })
	}
	size, _ := array.Count(each)
	shape := append([]int{a.Size() / size}, each...)
	if a.Size() == 0 || !slices.Equal(squeezed(a.Shape()), squeezed(shape)) {
		return a, fmt.Errorf("%s is %v, where an axis of cases and then %v are needed to fit A", name, a, each)
	}
	if setup.IsComplex() {
		return converted[complex128](b, name, shape)
	}
	return converted[float64](b, name, shape)
}

func converted[T array.Element](b array.Bundle, name string, shape []int) (array.Array, error) {
	values, err := array.Get[T](b, name)
	if err != nil {
		return array.Array{}, err
	}
	return array.New(values, shape...), nil
}

// simulate measures each truth with noise that is seeded by that truth, so that it is the same case in any file.
func simulate(setup model.Setup, x array.Array) array.Array {
	truths, _ := model.Reals(x)
	sd, _ := array.Values[float64](setup.NoiseSD)
	var whitened mat.Dense
	whitened.Mul(mat.NewDense(x.Len(), len(truths)/x.Len(), truths), setup.Stacked().T())
	y, parts := whitened.RawMatrix().Data, whitened.RawMatrix().Cols/len(sd)
	for c := range x.Len() {
		digest := array.Bundle{"x": x.Row(c)}.Digest()
		rng := rand.New(rand.NewPCG(binary.LittleEndian.Uint64(digest[:]), 0))
		for i, v := range whitened.RawRowView(c) {
			whitened.Set(c, i, (v+rng.NormFloat64())*sd[i/parts]/math.Sqrt(float64(parts)))
		}
	}
	if setup.IsComplex() {
		return array.New(operator.Complexes(y), x.Len(), setup.Actions(), setup.Rows())
	}
	return array.New(y, x.Len(), setup.Actions(), setup.Rows())
}
