package report

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"slices"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// estimates shows the estimate and its uncertainty round by round, in whichever form suits its shape.
// A round that cannot be read has a Problem, and the others are shown all the same.
type estimates struct {
	Images  *images
	Numbers *numbers
	Vectors []vector
}

func (v Views) estimates(ctx context.Context, view *runView) estimates {
	steps := slices.DeleteFunc(slices.Clone(view.Steps), func(s step) bool { return s.Estimate == "" })
	if len(steps) == 0 {
		return estimates{}
	}
	const mostFrames, mostVectors = 8, 4
	shape := v.shape(ctx, view.opened, steps)
	switch {
	case isImage(shape):
		return estimates{Images: v.images(ctx, view, asVolume(shape), steps, thinned(steps, mostFrames))}
	case len(shape) == 1 && shape[0] <= mostNumbers:
		return estimates{Numbers: v.numbers(ctx, view.opened, shape[0], thinned(steps, 2*mostFrames))}
	}
	return estimates{Vectors: v.vectors(ctx, view.opened, thinned(steps, mostVectors))}
}

// shape is that of the case, or for a case that does not say, that of the first estimate that can be read.
func (v Views) shape(ctx context.Context, c plugin.Case, steps []step) []int {
	for i := 0; c.Shape == nil && i < len(steps); i++ {
		if result, err := v.results.read(ctx, steps[i].Estimate); err == nil {
			c.Shape = result["estimate"].Shape()
		}
	}
	return c.Shape
}

// component names an element of an estimate.
func component(c plugin.Case, i int) plugin.Component {
	named := plugin.Component{Name: fmt.Sprint("element ", i)}
	if len(c.Components) == 1 {
		named.Unit = c.Components[0].Unit
	}
	if i < len(c.Components) && (len(c.Components) > 1 || slices.Equal(c.Shape, []int{1})) {
		named = c.Components[i]
	}
	return named
}

// numbers is a table of a short vector, such as a position.
type numbers struct {
	Headings []plugin.Component
	Rows     []numbersRow
}

type numbersRow struct {
	step
	Cells   []string
	Problem error
}

func (v Views) numbers(ctx context.Context, c plugin.Case, size int, steps []step) *numbers {
	table := &numbers{}
	for i := range size {
		table.Headings = append(table.Headings, component(c, i))
	}
	for _, s := range steps {
		result, err := v.service.Records.Bundle(ctx, s.Estimate)
		row := numbersRow{step: s, Problem: err}
		if err == nil {
			sds := elements(result["sd"])
			for i, value := range elements(result["estimate"]) {
				row.Cells = append(row.Cells, withSpread(value, sds[i]))
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// A vector is a long one, drawn against the numbers of its elements.
type vector struct {
	step
	Chart   template.HTML
	Problem error
}

func (v Views) vectors(ctx context.Context, c plugin.Case, steps []step) []vector {
	vectors, charts := make([]vector, len(steps)), make([]*chart.Chart, len(steps))
	var span []float64
	for i, s := range steps {
		result, err := v.service.Records.Bundle(ctx, s.Estimate)
		vectors[i] = vector{step: s, Problem: err}
		if err == nil {
			charts[i] = vectorChart(c, elements(result["estimate"]), elements(result["sd"]))
			span = append(span, charts[i].Y.Min, charts[i].Y.Max)
		}
	}
	for i, drawn := range charts {
		if drawn != nil {
			drawn.Include(make([]float64, len(span)), span)
			drawn.Pad(0.01, 0.05)
			vectors[i].Chart = drawn.Inline(steps[i].Name+": the estimate, element by element", chartWidth, chartHeight)
		}
	}
	return vectors
}

// A vector is shown as numbers up to the first length, and is drawn through at most the second of its elements.
const mostNumbers, mostPoints = 8, 400

func vectorChart(c plugin.Case, values, sds []float64) *chart.Chart {
	var low, high []float64
	for i, value := range values {
		low, high = append(low, value-2*sds[i]), append(high, value+2*sds[i])
	}
	xs := thinned(indices(len(values)), mostPoints)
	drawn := chart.New("", "element", cmp.Or(component(c, 0).Unit, "value"))
	drawn.Guide("", xs, thinned(low, mostPoints))
	drawn.Guide("", xs, thinned(high, mostPoints))
	drawn.Curve(chart.Main, xs, thinned(values, mostPoints))
	return drawn
}

func indices(n int) []float64 {
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = float64(i)
	}
	return xs
}
