package sense

import (
	"encoding/binary"
	"flag"
	"os"
	"testing"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/convnet"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
)

var pretrain = flag.Bool("pretrain", false, "train the shipped denoiser again, which takes a minute")

func collage(seed uint64) picture {
	const size = 96
	c := newCanvas(encoding.Layout{Rows: size, Cols: size})
	image, x := c.Image(), c.Image()
	for i, v := range phantom.Collage(size, seed) {
		image.Re()[i], image.Im()[i] = real(v), imag(v)
	}
	kernel.Affine(image, float32(1/c.brightness(squares(c.Plane(), image))), image, 0)
	c.splitPhase(c.Image(), x, image)
	return picture{c.Layout, x}
}

// TestPretrain writes denoiser.bin if it is given -pretrain. Raise the sampler's version afterwards.
func TestPretrain(t *testing.T) {
	if !*pretrain {
		t.Skip("it needs -pretrain")
	}
	const count, pixels = 600, 60 << 20
	pictures := make([]picture, count)
	parallel.For(count, func(i int) { pictures[i] = collage(uint64(i)) })
	net, err := teach(t.Context(), convnet.Random(denoiserShape), pictures, pixels)
	if err != nil {
		t.Fatal(err)
	}
	weights, err := binary.Append(nil, binary.LittleEndian, net.Weights)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("denoiser.bin", weights, 0o644); err != nil {
		t.Fatal(err)
	}
}
