package image

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/numeric/selection"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// PatchError is the greatest error of the mean of any small patch within the object, as a share of typical tissue.
// Under a bound b, no lesion that fills a patch and has a contrast above b has vanished or been invented.
//
// Patches are squares within a slice, at every pixel. The object and its tissue are found on the reference.
var PatchError = plugin.Definition{
	Info: plugin.Info{
		Name: "patch_error", Version: "1", Kind: plugin.KindMetric, LowerIsBetter: true,
		Summary: "the greatest error of a small patch's mean within the object, as a share of typical tissue",
		Settings: append(areaSettings(), plugin.Setting{
			Name: "patch", Type: plugin.Float, Default: defaultPatch, Min: new(1e-6),
			Summary: "the side of a patch in millimetres, or in pixels for a case that has no spacing",
		}),
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		given := struct{ Patch float64 }{defaultPatch}
		if err := config.Decode(&given); err != nil {
			return nil, err
		}
		a, err := newArea(config)
		return patchError{a, given.Patch}, err
	},
}

const (
	defaultPatch = 4.0
	// objectShare is the share of typical tissue above which a patch is surely not background.
	objectShare = 0.3
)

type patchError struct {
	area
	millimetres float64
}

// A patchGrid is where the patches of a slice lie.
type patchGrid struct {
	rows, columns int // of the slice
	height, width int // of a patch
	down, across  int // how many patches there are
}

func (p patchError) grid(shape []int, spacing []float64) patchGrid {
	pixels := func(axis int) int {
		side := p.millimetres
		if len(spacing) == len(shape) {
			side /= spacing[axis]
		}
		return int(min(max(math.Round(side), 1), float64(shape[axis])))
	}
	last := len(shape) - 1
	g := patchGrid{rows: shape[last-1], columns: shape[last], height: pixels(last - 1), width: pixels(last)}
	g.down, g.across = g.rows-g.height+1, g.columns-g.width+1
	return g
}

func (p patchError) Score(_ context.Context, request plugin.ScoreRequest) ([]float64, error) {
	estimate, references, err := pixelsOf("patch_error", request)
	if err != nil {
		return nil, err
	}
	mask, err := p.maskOf(request.Case, request.Estimate.Shape())
	if err != nil {
		return nil, input.Errorf("patch_error: %w", err)
	}
	g := p.grid(request.Estimate.Shape(), request.Case.Spacing)
	x, marked := g.means(estimate), g.touching(mask)
	scores := make([]float64, request.References.Len())
	eachReference(references, len(estimate), func(i int, reference []float32) {
		y, judged := g.means(reference), marked
		floor, tissue := levels(y)
		if mask == nil {
			judged = g.object(y, floor+objectShare*tissue)
		}
		scores[i] = worstPatch(x, y, judged, tissue)
	})
	return scores, nil
}

func worstPatch(x, y []float32, judged []bool, tissue float32) float64 {
	if tissue == 0 { // a blank reference has no object, and anything in the estimate is invented
		if slices.Equal(x, y) {
			return 0
		}
		return math.Inf(1)
	}
	var worst float64
	for i, inside := range judged {
		if miss := math.Abs(float64(x[i] - y[i])); inside && miss > worst {
			worst = miss
		}
	}
	return worst / float64(tissue)
}

// means is the mean of every patch of every slice, from running sums.
func (g patchGrid) means(pixels []float32) []float32 {
	means := make([]float32, 0, len(pixels))
	band, scale := make([]float64, g.columns), 1/float64(g.height*g.width)
	for slice := range slices.Chunk(pixels, g.rows*g.columns) {
		clear(band)
		for row := range g.rows {
			for c, v := range slice[row*g.columns:][:g.columns] {
				band[c] += float64(v)
			}
			top := row + 1 - g.height
			if top < 0 {
				continue
			}
			sum := floats.Sum(band[:g.width-1])
			for c := range g.across {
				sum += band[c+g.width-1]
				means = append(means, float32(sum*scale))
				sum -= band[c]
			}
			for c, v := range slice[top*g.columns:][:g.columns] {
				band[c] -= float64(v)
			}
		}
	}
	return means
}

// levels gives the background, which is zero unless values are negative as in Hounsfield units, and how far above it
// typical tissue lies: the median of the object. A median is moved neither by bright scalp nor by the field of view.
func levels(means []float32) (floor, tissue float32) {
	const most = 4093 // patches that the medians rest on
	some, sum := make([]float32, min(len(means), most)), 0.0
	for i := range some {
		some[i] = means[i*len(means)/len(some)]
		sum += float64(some[i])
	}
	floor = min(0, slices.Min(some))
	medianAbove := func(level float32) float32 {
		below := 0
		for _, v := range some {
			if v < level {
				below++
			}
		}
		return selection.Nth(some, min((below+len(some))/2, len(some)-1), nil) - floor
	}
	rough := medianAbove(float32(sum / float64(len(some))))
	return floor, medianAbove(floor + objectShare*rough)
}

// object says, for each patch, whether it has patches above the level on all four sides or is one itself.
// So ventricles and dark lesions belong to it.
func (g patchGrid) object(means []float32, level float32) []bool {
	inside := make([]bool, 0, len(means))
	top, bottom := make([]int, g.across), make([]int, g.across)
	left, right := make([]int, g.down), make([]int, g.down)
	for slice := range slices.Chunk(means, g.down*g.across) {
		clear(bottom)
		clear(right)
		for r := range g.down {
			for c, v := range slice[r*g.across:][:g.across] {
				if v < level {
					continue
				}
				if right[r] == 0 {
					left[r] = c
				}
				if bottom[c] == 0 {
					top[c] = r
				}
				right[r], bottom[c] = c+1, r+1
			}
		}
		for r := range g.down {
			for c := range g.across {
				inside = append(inside, left[r] <= c && c < right[r] && top[c] <= r && r < bottom[c])
			}
		}
	}
	return inside
}

// touching says which patches hold a pixel of the mask.
func (g patchGrid) touching(mask []float64) []bool {
	pixels := make([]float32, len(mask))
	for i, v := range mask {
		if v != 0 {
			pixels[i] = 1
		}
	}
	var inside []bool
	for _, share := range g.means(pixels) {
		inside = append(inside, share > 0)
	}
	return inside
}
