package field

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/internal/numeric/kernel"
)

const (
	// maxFactors keeps a round linear in the number of sensors. A network of fewer is modelled in full.
	maxFactors = 64
	// leastOwn is the share of its variance that no other sensor may explain.
	leastOwn = 1e-4
)

// moments are those of the warped readings, each from the rows that have it.
type moments struct {
	warp        warp
	mean, sd    []float64
	correlation *mat.SymDense
	pairs       *mat.SymDense // how many rows have both sensors
}

func momentsOf(rows [][]float64, w warp) moments {
	sensors := len(rows[0])
	columns := make([][]float64, sensors)
	for _, row := range rows {
		for j, x := range row {
			if !math.IsNaN(x) {
				columns[j] = append(columns[j], w.forward(x))
			}
		}
	}
	m := moments{warp: w, correlation: new(mat.SymDense), pairs: new(mat.SymDense)}
	m.mean, m.sd = marginals(columns)

	standard, present := mat.NewDense(sensors, len(rows), nil), mat.NewDense(sensors, len(rows), nil)
	for t, row := range rows {
		for j, x := range row {
			if !math.IsNaN(x) {
				standard.Set(j, t, (w.forward(x)-m.mean[j])/m.sd[j])
				present.Set(j, t, 1)
			}
		}
	}
	// Each pair is scaled by its own rows, so that a gap on an extreme day does not pass for disagreement.
	var squares, power mat.Dense
	squares.MulElem(standard, standard)
	power.Mul(&squares, present.T())
	m.pairs.SymOuterK(1, present)
	m.correlation.SymOuterK(1, standard)
	for i := range sensors {
		for j := range i {
			m.correlation.SetSym(i, j, m.correlation.At(i, j)/cmp.Or(math.Sqrt(power.At(i, j)*power.At(j, i)), 1))
		}
	}
	return m
}

// marginals gives each column's mean and standard deviation. A sensor with few readings is taken to be like the others.
func marginals(columns [][]float64) (mean, sd []float64) {
	const few = 3
	commonMean, commonSD := stat.PopMeanStdDev(slices.Concat(columns...), nil)
	commonSD = cmp.Or(commonSD, 1)
	for _, column := range columns {
		m, s := commonMean, commonSD
		if len(column) >= few {
			m, s = stat.MeanStdDev(column, nil)
		}
		mean, sd = append(mean, m), append(sd, max(s, 1e-6*commonSD))
	}
	return mean, sd
}

// smoothed returns the correlation that pairs have at their distance d: a + b exp(−d/L), or a without positions.
func (m moments) smoothed(positions [][2]float64) func(i, j int) float64 {
	distance := func(i, j int) float64 {
		if positions == nil {
			return 0
		}
		return math.Hypot(positions[i][0]-positions[j][0], positions[i][1]-positions[j][1])
	}
	var distances, correlations, weights []float64
	for i := range m.mean {
		for j := range i {
			distances, correlations, weights = append(distances, distance(i, j)), append(correlations, m.correlation.At(i, j)), append(weights, m.pairs.At(i, j))
		}
	}
	if floats.Sum(weights) == 0 {
		return func(int, int) float64 { return 0 }
	}
	a, b, length, best := stat.Mean(correlations, weights), 0.0, 1.0, 0.0
	nearness := make([]float64, len(distances))
	for share := 1.0 / 32; share <= 2; share *= 2 {
		tried := share * floats.Max(distances)
		for k, d := range distances {
			nearness[k] = math.Exp(-d / tried)
		}
		if fit := stat.Correlation(nearness, correlations, weights); fit > best { // NaN if all distances are equal
			a, b = stat.LinearRegression(nearness, correlations, weights, false)
			length, best = tried, fit
		}
	}
	return func(i, j int) float64 { return min(a+b*math.Exp(-distance(i, j)/length), 1) }
}

// model pulls each correlation towards the smoothed one, as if that had been seen in priorRows rows, and factorises the result.
func (m moments) model(smoothed func(i, j int) float64, priorRows float64) (*model, error) {
	sensors := len(m.mean)
	shrunk := mat.NewSymDense(sensors, nil)
	for i := range sensors {
		shrunk.SetSym(i, i, 1)
		for j := range i {
			rows := m.pairs.At(i, j)
			shrunk.SetSym(i, j, (rows*m.correlation.At(i, j)+priorRows*smoothed(i, j))/(rows+priorRows))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(shrunk, true) {
		return nil, errors.New("the correlations between the sensors could not be factorised")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values, factors := eigen.Values(nil), min(sensors-1, maxFactors) // ascending
	rest := stat.Mean(values[:sensors-factors], nil)
	// Correlations from different rows need not agree, which shows as a negative eigenvalue. Nothing finer is trusted.
	floor := max(leastOwn, -2*values[0])

	fitted := &model{warp: m.warp, mean: m.mean, loadings: kernel.NewMatrix(sensors, factors), own: make([]float64, sensors)}
	for j, sd := range m.sd {
		row := fitted.loadings.Row(j)
		for k := range row {
			row[k] = vectors.At(j, sensors-1-k) * math.Sqrt(max(values[sensors-1-k]-max(rest, floor), 0))
		}
		fitted.own[j] = sd * sd * max(1-floats.Dot(row, row), floor)
		floats.Scale(sd, row)
	}
	return fitted, nil
}
