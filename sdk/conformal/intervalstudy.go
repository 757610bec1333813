package conformal

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
)

// An IntervalStudy is how one method did at one round. The figures are means over random splits.
type IntervalStudy struct {
	Method        string        `json:"method"`
	Valid         bool          `json:"valid"` // the method has a finite-sample guarantee
	Cases         int           `json:"cases"`
	Groups        int           `json:"groups"`
	Alpha         float64       `json:"alpha"`
	Round         int           `json:"round"` // from 1
	Splits        int           `json:"splits"`
	Coverage      float64       `json:"coverage"`       // of all the metrics together
	CoverageError Number        `json:"coverage_error"` // its standard error over the splits
	Extents       []ExtentStudy `json:"targets"`
}

// An ExtentStudy is how the intervals of one metric did.
type ExtentStudy struct {
	Extent
	Coverage float64 `json:"coverage"`
	// MeanWidth is the length of a finite two-sided interval, or by how much the truth is inside a one-sided one.
	MeanWidth Number  `json:"mean_width"`
	Unbounded float64 `json:"unbounded_rate"` // the share of the splits with no finite bound

	Truths    []float64  `json:"-"` // by test case of the first split
	Intervals []Interval `json:"-"`
}

// StudyMethods measures some of the [Methods] on the same splits.
func StudyMethods(ctx context.Context, scores Scores, spec IntervalSpec, splits Splits, names ...string) ([]IntervalStudy, error) {
	var chosen []method
	for _, name := range names {
		at := slices.Index(Methods(), name)
		if at < 0 {
			return nil, input.Unknown("method", name, Methods())
		}
		chosen = append(chosen, methods[at])
	}
	b, err := newBands(scores, spec)
	if err != nil {
		return nil, err
	}
	if err := splits.check(len(b.groups), spec.strictest(), false); err != nil {
		return nil, err
	}
	studies := make([]IntervalStudy, len(chosen))
	for j, m := range chosen {
		trials, err := overSplits(ctx, splits, len(b.groups), func(i int, s split) IntervalStudy { return b.try(m, s, i == 0) })
		if err != nil {
			return nil, err
		}
		studies[j] = meanStudy(trials)
	}
	return studies, nil
}

func (b bands) try(m method, s split, first bool) IntervalStudy {
	if !m.tunes {
		s.tuning, s.calibration = nil, slices.Concat(s.tuning, s.calibration)
	}
	offsets, test := m.offsets(b.subset(s.tuning), b.subset(s.calibration)), b.subset(s.test)
	study := IntervalStudy{Method: m.name, Valid: m.valid, Cases: len(b.cases), Groups: len(b.groups), Alpha: b.spec.Alpha, Round: b.spec.Round + 1}
	missed := make([]bool, len(test.cases))
	for k, extent := range b.spec.Extents {
		e := ExtentStudy{Extent: extent}
		var width average
		for i, row := range test.cases {
			c, offset := b.all[row], offsets[k]
			if m.unit != nil {
				offset *= m.unit(c[k], c[0])
			}
			interval := c[k].interval(offset)
			if interval.Contains(c[k].truth) {
				e.Coverage++
			} else {
				missed[i] = true
			}
			width.add(c[k].widthOf(interval))
			if first {
				e.Truths, e.Intervals = append(e.Truths, c[k].truth), append(e.Intervals, interval)
			}
		}
		e.Coverage, e.MeanWidth, e.Unbounded = e.Coverage/float64(len(test.cases)), Number(width.value()), indicator(!finite(offsets[k]))
		study.Extents = append(study.Extents, e)
	}
	study.Coverage = test.groups.rate(func(i int) bool { return !missed[i] })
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
