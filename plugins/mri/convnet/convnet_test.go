package convnet

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

func noise(random *rand.Rand, lines, width int) kernel.Rows {
	plane := kernel.Dense(make([]float32, lines*width), lines)
	for i := range plane.Data {
		plane.Data[i] = float32(random.NormFloat64())
	}
	return plane
}

func TestGradientAgreesWithDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	n := Net{Shape: Shape{Inputs: 2, Outputs: 1, Width: 6, Depth: 2}}
	n.Weights = noise(random, 1, n.Size()).Data
	kernel.Affine(n.Weights, 0.1, n.Weights, 0)
	inputs := []kernel.Rows{noise(random, 9, 7), noise(random, 9, 7)}
	p, gradient := newPass(n.Shape, inputs[0], true), make([]float32, n.Size())
	p.fold(p.seen[0], inputs)
	loss := func() float64 {
		p.forward(n, inTurn)
		return kernel.Dot(p.output.all, p.output.all) / 2
	}
	loss()
	p.backward(n, gradient)
	// A difference may straddle a kink, so the test is of the whole vector.
	miss := 0.0
	for i, w := range n.Weights {
		const h = 1e-3
		n.Weights[i] = w + h
		above := loss()
		n.Weights[i] = w - h
		miss += math.Pow((above-loss())/(2*h)-float64(gradient[i]), 2)
		n.Weights[i] = w
	}
	if share := math.Sqrt(miss / kernel.Dot(gradient, gradient)); !(share < 0.03) {
		t.Errorf("the gradient differs from the difference quotients by a share of %.3f", share)
	}
}

func TestLearnsAFunctionAndAppliesItAtAnotherSize(t *testing.T) {
	// Each pixel becomes the absolute value of the one before it.
	lesson := func(random *rand.Rand, lines, width int) (inputs, targets []kernel.Rows) {
		x, y := noise(random, lines, width), kernel.Dense(make([]float32, lines*width), lines)
		for i := range lines {
			for j, v := range x.Row(i)[:width-1] {
				y.Row(i)[j+1] = max(v, -v)
			}
		}
		return []kernel.Rows{x}, []kernel.Rows{y}
	}
	n, err := Random(Shape{Inputs: 1, Outputs: 1, Width: 16, Depth: 1}).Train(t.Context(), 500, 0.014,
		func(random *rand.Rand) (_, _ []kernel.Rows) { return lesson(random, 16, 18) })
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(2, 2))
	inputs, targets := lesson(random, 71, 65)
	got := noise(random, 71, 65)
	n.For(got)([]kernel.Rows{got}, inputs)
	kernel.Combine(got.Data, 1, got.Data, -1, targets[0].Data, 0)
	if rms := math.Sqrt(kernel.Dot(got.Data, got.Data) / float64(len(got.Data))); !(rms < 0.1) {
		t.Errorf("the error is %.3f", rms)
	}
}
