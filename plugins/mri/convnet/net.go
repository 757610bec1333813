// Package convnet is a small convolutional network from planes to planes, and its training, for a processor core or two.
//
// The network folds each square of 2 × 2 pixels into channels, which for the same work gives it four times the weights
// and twice the reach. Residual layers of 3 × 3 convolutions follow. It has no biases, and serves images of any size.
package convnet

import (
	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
)

const (
	taps   = 9 // of a convolution
	folded = 4 // pixels in a square
)

// A Shape is the architecture of a network.
type Shape struct {
	Inputs, Outputs int // planes
	Width, Depth    int // the channels in the residual layers, and their number
}

// A Net is a shape and its weights: for each layer a matrix of (output channel, input channel, tap).
type Net struct {
	Shape
	Weights []float32
}

// channels is the number that goes into a layer; those of the layer after the last come out.
func (s Shape) channels(layer int) int {
	switch layer {
	case 0:
		return folded * s.Inputs
	case s.layers():
		return folded * s.Outputs
	}
	return s.Width
}

func (s Shape) layers() int { return s.Depth + 2 }

// start is where a layer's weights begin.
func (s Shape) start(layer int) (at int) {
	for l := range layer {
		at += s.channels(l) * s.channels(l+1) * taps
	}
	return at
}

// Size is the number of weights.
func (s Shape) Size() int { return s.start(s.layers()) }

// of is one layer's part of the weights, or of anything laid out like them.
func (s Shape) of(weights []float32, layer int) []float32 {
	return weights[s.start(layer):s.start(layer+1)]
}

// For returns the network as a function for one goroutine, on planes of the given size.
func (n Net) For(like kernel.Rows) func(outputs, inputs []kernel.Rows) {
	p := newPass(n.Shape, like, false)
	return func(outputs, inputs []kernel.Rows) {
		p.fold(p.seen[0], inputs)
		p.forward(n, parallel.For)
		p.unfold(outputs, p.output)
	}
}

// A pass is the memory for taking one image through a network.
type pass struct {
	sheet
	seen           []channels // what each layer's convolution reads
	stream, output channels
	change         channels
}

// newPass keeps what each layer saw only if asked to.
func newPass(s Shape, like kernel.Rows, keep bool) *pass {
	p := &pass{sheet: newSheet(like)}
	p.stream, p.change, p.output = p.channels(s.Width), p.channels(s.Width), p.channels(s.channels(s.layers()))
	for l := range s.layers() {
		if l < 2 || keep {
			p.seen = append(p.seen, p.channels(s.channels(l)))
		} else {
			p.seen = append(p.seen, p.seen[1])
		}
	}
	return p
}

// forward fills the output from seen[0].
func (p *pass) forward(n Net, each func(int, func(int))) {
	last := n.layers() - 1
	p.convolve(p.stream, n.of(n.Weights, 0), p.seen[0], each)
	for l := 1; l < last; l++ {
		for c := range n.Width {
			kernel.Gate(p.seen[l].Row(c), p.stream.Row(c), p.stream.Row(c))
		}
		p.convolve(p.change, n.of(n.Weights, l), p.seen[l], each)
		kernel.Combine(p.stream.all, 1, p.stream.all, 1, p.change.all, 0)
	}
	copy(p.seen[last].all, p.stream.all)
	p.convolve(p.output, n.of(n.Weights, last), p.seen[last], each)
}

// backward sets the gradient of a loss in the weights, given its gradient in the output, which p.output must hold.
func (p *pass) backward(n Net, gradient []float32) {
	last := n.layers() - 1
	p.correlate(n.of(gradient, last), p.output, p.seen[last])
	p.convolve(p.stream, n.adjoint(last), p.output, inTurn)
	for l := last - 1; l > 0; l-- {
		p.correlate(n.of(gradient, l), p.stream, p.seen[l])
		p.convolve(p.change, n.adjoint(l), p.stream, inTurn)
		kernel.Gate(p.change.all, p.change.all, p.seen[l].all)
		kernel.Combine(p.stream.all, 1, p.stream.all, 1, p.change.all, 0)
	}
	p.correlate(n.of(gradient, 0), p.stream, p.seen[0])
}

// adjoint is a layer's weights with inputs and outputs exchanged and the taps reversed.
func (n Net) adjoint(layer int) []float32 {
	weights, in, out := n.of(n.Weights, layer), n.channels(layer), n.channels(layer+1)
	turned := make([]float32, len(weights))
	for o := range out {
		for i := range in {
			for t, w := range weights[(o*in+i)*taps:][:taps] {
				turned[(i*out+o+1)*taps-1-t] = w
			}
		}
	}
	return turned
}

func inTurn(n int, work func(int)) {
	for i := range n {
		work(i)
	}
}
