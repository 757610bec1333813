package image_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

var all = image.ForMagnitudes("test/v1")

func truth(s, r, c float64) float64 { return 0.5 + 0.4*math.Sin(0.3*r+s)*math.Cos(0.2*c) }
func noisy(s, r, c float64) float64 { return truth(s, r, c) + 0.02*(s+1)*math.Sin(1.7*r*c+c) }
func blank(_, _, _ float64) float64 { return 0 }

func lesion(_, r, c float64) float64 {
	if (r-9)*(r-9)+(c-12)*(c-12) < 40 || c == 20 {
		return 255
	}
	return 0
}

// paint fills an array with a function of slice, row and column.
func paint[T float32 | float64](f func(s, r, c float64) float64, scale float64, shape ...int) array.Array {
	size, _ := array.Count(shape)
	rows, columns, pixels := shape[len(shape)-2], shape[len(shape)-1], make([]T, size)
	for i := range pixels {
		pixels[i] = T(scale * f(float64(i/columns/rows), float64(i/columns%rows), float64(i%columns)))
	}
	return array.New(pixels, shape...)
}

func request[T float32 | float64](scale float64, shape ...int) plugin.ScoreRequest {
	return plugin.ScoreRequest{
		Estimate: paint[T](noisy, scale, shape...), References: paint[T](truth, scale, append([]int{1}, shape...)...),
		Extra: array.Bundle{"peak": array.Scalar(0.95 * scale)},
	}
}

func score(d plugin.Definition, config plugin.Config, r plugin.ScoreRequest) ([]float64, error) {
	m, err := d.New(context.Background(), config)
	if err != nil {
		return nil, err
	}
	return m.(plugin.Metric).Score(context.Background(), r)
}

func masked(f func(s, r, c float64) float64, shape ...int) plugin.Config {
	return plugin.Config{Arrays: array.Bundle{"mask": paint[float32](f, 1, shape...)}}
}

// The expected values are scikit-image's, in double precision. If they change, so must the plugins' version.
func TestVersion1AgreesWithScikitImageAtAnyScale(t *testing.T) {
	middle := func(s, r, c float64) float64 { return lesion(s, r, c) * s * (2 - s) }
	for name, c := range map[string]struct {
		config plugin.Config
		shape  []int
		want   [3]float64
	}{
		"slice":               {plugin.Config{}, []int{23, 30}, [3]float64{36.52420006, 0.9924080564, 0.0007050283767}},
		"worst slice":         {plugin.Config{Settings: map[string]any{"volume": "worst"}}, []int{3, 23, 30}, [3]float64{26.98177496, 0.9367298183, 0.006273326958}},
		"mean of slices":      {plugin.Config{Settings: map[string]any{"volume": "mean"}}, []int{3, 23, 30}, [3]float64{31.33652505, 0.9669575377, 0.003252858579}},
		"mask":                {masked(lesion, 23, 30), []int{23, 30}, [3]float64{36.43430255, 0.9928181354, 0.0008662569558}},
		"mask in every slice": {masked(lesion, 23, 30), []int{3, 23, 30}, [3]float64{26.89187745, 0.9377362054, 0.004506955861}},
		"mask in one slice":   {masked(middle, 3, 23, 30), []int{3, 23, 30}, [3]float64{30.41370264, 0.9722554822, 0.002337676474}},
	} {
		for _, scale := range []float64{1e-25, 1e-4, 1, 1e25} {
			for _, r := range []plugin.ScoreRequest{request[float32](scale, c.shape...), request[float64](scale, c.shape...)} {
				for i, d := range all {
					got, err := score(d, c.config, r)
					if err != nil || !(math.Abs(got[0]/c.want[i]-1) < 1e-6) || d.Info.Version != "1" {
						t.Errorf("%s, %s of %v at scale %g: %v, %v; want %v", name, d.Info.Name, r.Estimate, scale, got, err, c.want[i])
					}
				}
			}
		}
	}
}

func TestSamplesAreScoredOneByOneAgainstTheEstimatesPeak(t *testing.T) {
	estimate, samples := paint[float32](noisy, 1, 2, 23, 30), paint[float32](truth, 1, 4, 2, 23, 30)
	pixels, _ := array.Values[float64](estimate)
	peak := 0.0
	for _, v := range pixels {
		peak = max(peak, v)
	}
	for _, d := range all {
		batch, err := score(d, plugin.Config{}, plugin.ScoreRequest{Estimate: estimate, References: samples})
		if err != nil || len(batch) != 4 {
			t.Fatal(batch, err)
		}
		for i, got := range batch {
			want, _ := score(d, plugin.Config{}, plugin.ScoreRequest{
				Estimate: estimate, References: samples.Rows([]int{i}), Extra: array.Bundle{"peak": array.Scalar(peak)},
			})
			if got != want[0] {
				t.Errorf("%s of sample %d is %v in a batch and %v alone", d.Info.Name, i, got, want[0])
			}
		}
	}
}

func TestEqualAndBlankImages(t *testing.T) {
	for i, d := range all {
		r := plugin.ScoreRequest{Estimate: paint[float32](truth, 1, 9, 9), References: paint[float32](truth, 1, 1, 9, 9)}
		got, _ := score(d, plugin.Config{}, r)
		if want := []float64{math.Inf(1), 1, 0}[i]; got[0] != want && !(math.Abs(got[0]-want) < 1e-12) {
			t.Errorf("%s of equal images is %v", d.Info.Name, got)
		}
		r.Estimate = paint[float32](blank, 1, 9, 9)
		if got, err := score(d, plugin.Config{}, r); err != nil || !(got[0] >= 0 && got[0] < 6) {
			t.Errorf("%s of a blank estimate is %v, %v", d.Info.Name, got, err)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	good := request[float32](1, 23, 30)
	edge := func(_, r, _ float64) float64 { return max(0, 2-r) }
	for want, c := range map[string]struct {
		config  plugin.Config
		request plugin.ScoreRequest
	}{
		"shape [30 23] but":  {masked(lesion, 30, 23), good},
		"mask is empty":      {masked(blank, 23, 30), good},
		"NaN":                {masked(func(_, _, _ float64) float64 { return math.NaN() }, 23, 30), good},
		"pixels of the edge": {masked(edge, 23, 30), good},
		"several arrays":     {plugin.Config{Arrays: array.Bundle{"mask.a": good.Estimate, "mask.b": good.Estimate}}, good},
		"at least 7 x 7":     {plugin.Config{}, request[float32](1, 6, 30)},
		"positive number":    {plugin.Config{}, request[float32](0, 23, 30)},
		"of its shape":       {plugin.Config{}, plugin.ScoreRequest{Estimate: good.Estimate, References: good.Estimate}},
	} {
		if _, err := score(image.SSIM, c.config, c.request); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an input error with %q", err, want)
		}
	}
}

func Example() {
	psnr, _ := image.PSNR.New(context.Background(), plugin.Config{Settings: map[string]any{"peak": 100}})
	scores, _ := psnr.(plugin.Metric).Score(context.Background(), plugin.ScoreRequest{
		Estimate:   array.New([]float32{0, 100}, 1, 2),
		References: array.New([]float32{1, 99, 10, 90}, 2, 1, 2),
	})
	fmt.Printf("%.0f dB\n", scores)
	// Output: [40 20] dB
}

func BenchmarkScore320(b *testing.B) {
	for _, d := range []plugin.Definition{all[0], all[1], image.PatchError} {
		for _, batch := range []int{1, 32} {
			r := plugin.ScoreRequest{Estimate: paint[float32](noisy, 1e-4, 320, 320), References: paint[float32](truth, 1e-4, batch, 320, 320)}
			b.Run(fmt.Sprint(d.Info.Name, "/", batch), func(b *testing.B) {
				for b.Loop() {
					if _, err := score(d, plugin.Config{}, r); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(b.Elapsed().Seconds()*1e3/float64(b.N*batch), "ms/image")
			})
		}
	}
}
