package picture

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
)

func TestGreyLevels(t *testing.T) {
	for name, c := range map[string]struct {
		a     array.Array
		style Style
		width int
		want  []uint8
	}{
		"from zero":  {array.New([]float32{1, 2, 3, 5}, 2, 2), Style{}, 2, []uint8{51, 102, 153, 255}},
		"negative":   {array.New([]float64{-1, 0, 4}, 1, 3), Style{}, 3, []uint8{0, 51, 255}},
		"window":     {array.New([]float64{0, 2, 9}, 3, 1), Style{Low: 1, High: 6}, 1, []uint8{0, 51, 255}},
		"not finite": {array.New([]float64{math.NaN(), math.Inf(1), 1, 5}, 1, 4), Style{}, 4, []uint8{0, 255, 51, 255}},
		"blank":      {array.New([]float64{0, 0}, 1, 2), Style{}, 2, []uint8{0, 0}},
		"complex":    {array.New([]complex64{-1, 3 + 4i}, 1, 2), Style{}, 2, []uint8{51, 255}},
		"enlarged":   {array.New([]float64{1, 5}, 1, 2), Style{Side: 5}, 4, []uint8{51, 51, 255, 255, 51, 51, 255, 255}},
		"volume":     {array.New([]uint8{1, 2, 3, 4, 5, 255}, 3, 2, 1), Style{}, 2, []uint8{1, 3, 2, 4, 5, 0, 255, 0}},
	} {
		if got := fixture.Must(Render(c.a, c.style)).(*image.Gray); got.Rect.Dx() != c.width || !slices.Equal(got.Pix, c.want) {
			t.Errorf("%s gives %v in rows of %d", name, got.Pix, got.Rect.Dx())
		}
	}
}

func TestHeatRunsFromBlackThroughRedToWhite(t *testing.T) {
	var file bytes.Buffer
	picture := fixture.Must(png.Decode(fixture.Must(&file, WritePNG(&file, array.New([]float64{0, 0.4, 1}, 1, 3), Style{Heat: true}))))
	for x, want := range [][3]bool{{false, false, false}, {true, false, false}, {true, true, true}} {
		if r, g, b, a := picture.At(x, 0).RGBA(); [3]bool{r > 0x8000, g > 0x8000, b > 0x8000} != want || a != 0xffff {
			t.Errorf("pixel %d is %v", x, picture.At(x, 0))
		}
	}
}

func TestOnlyImagesAreDrawn(t *testing.T) {
	for _, a := range []array.Array{{}, array.Ints(1, 2), array.New([]float32{}, 0, 2), array.New([]string{"a"}, 1, 1)} {
		if _, err := Render(a, Style{}); err == nil {
			t.Errorf("%v is drawn", a)
		}
	}
}
