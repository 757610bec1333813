package study

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// An IntervalStudy is how one method did at one round. The figures are means over random splits.
type IntervalStudy struct {
	Method        string           `json:"method"`
	Valid         bool             `json:"valid"` // the method has a finite-sample guarantee
	Cases         int              `json:"cases"`
	Groups        int              `json:"groups"`
	Alpha         float64          `json:"alpha"`
	Round         int              `json:"round"` // from 1
	Splits        int              `json:"splits"`
	Coverage      float64          `json:"coverage"`       // of all the metrics together
	CoverageError conformal.Number `json:"coverage_error"` // its standard error over the splits
	Extents       []ExtentStudy    `json:"targets"`
}

// An ExtentStudy is how the intervals of one metric did.
type ExtentStudy struct {
	conformal.Extent
	Coverage float64 `json:"coverage"`
	// MeanWidth is the length of a finite two-sided interval, or by how much the truth is inside a one-sided one.
	MeanWidth conformal.Number `json:"mean_width"`
	Unbounded float64          `json:"unbounded_rate"` // the share of the splits with no finite bound

	Truths    []float64            `json:"-"` // by test case of the first split
	Intervals []conformal.Interval `json:"-"`
}

// CompareMethods measures some of the [Methods] on the same splits.
func CompareMethods(ctx context.Context, scores conformal.Scores, spec conformal.IntervalSpec, splits Splits, names ...string) ([]IntervalStudy, error) {
	var chosen []method
	for _, name := range names {
		at := slices.Index(Methods(), name)
		if at < 0 {
			return nil, input.Unknown("method", name, Methods())
		}
		chosen = append(chosen, methods[at])
	}
	b, err := conformal.NewBands(scores, spec)
	if err != nil {
		return nil, err
	}
	if err := splits.check(b.Groups(), spec.CheckGroups, false); err != nil {
		return nil, err
	}
	studies := make([]IntervalStudy, len(chosen))
	for j, m := range chosen {
		trials, err := overSplits(ctx, splits, b.Groups(), func(i int, s split) (IntervalStudy, error) { return m.try(b, s, i == 0), nil })
		if err != nil {
			return nil, err
		}
		studies[j] = meanStudy(trials)
	}
	return studies, nil
}

func (m method) try(b conformal.Bands, s split, first bool) IntervalStudy {
	if !m.tunes {
		s.tuning, s.calibration = nil, slices.Concat(s.tuning, s.calibration)
	}
	offsets, test := m.offsets(b.Subset(s.tuning), b.Subset(s.calibration)), b.Subset(s.test)
	study := IntervalStudy{Method: m.name, Valid: m.valid, Cases: b.Cases(), Groups: b.Groups(), Alpha: b.Spec().Alpha, Round: b.Spec().Round + 1}
	covered := slices.Repeat([]float64{1}, test.Cases())
	for k, extent := range b.Spec().Extents {
		e := ExtentStudy{Extent: extent}
		var width average
		for i := range test.Cases() {
			offset := offsets[k]
			if m.unit != nil {
				offset *= m.unit(test, i, k)
			}
			interval, truth, length := test.Interval(i, k, offset)
			if interval.Contains(truth) {
				e.Coverage++
			} else {
				covered[i] = 0
			}
			width.add(length)
			if first {
				e.Truths, e.Intervals = append(e.Truths, truth), append(e.Intervals, interval)
			}
		}
		e.Coverage, e.MeanWidth, e.Unbounded = e.Coverage/float64(test.Cases()), conformal.Number(width.value()), indicator(!conformal.Number(offsets[k]).IsFinite())
		study.Extents = append(study.Extents, e)
	}
	study.Coverage = stat.Mean(covered, nil)
	return study
}

func indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

func meanStudy(trials []IntervalStudy) IntervalStudy {
	figures, coverages := make([][]*float64, len(trials)), make([]float64, len(trials))
	for i := range trials {
		t := &trials[i]
		figures[i], coverages[i] = []*float64{&t.Coverage}, t.Coverage
		for k := range t.Extents {
			e := &t.Extents[k]
			figures[i] = append(figures[i], &e.Coverage, &e.Unbounded, (*float64)(&e.MeanWidth))
		}
	}
	averageIntoFirst(figures)
	study := trials[0]
	study.Splits, study.CoverageError = len(trials), standardError(coverages)
	return study
}
