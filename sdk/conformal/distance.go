package conformal

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// A yardstick measures how far a run lies from the tuning cases.
type yardstick struct {
	Places     []int         `json:"places"`     // the columns of a summary that it looks at
	Columns    []column      `json:"columns"`    // by place
	Centres    [][]float64   `json:"centres"`    // by round
	Whitenings [][][]float64 `json:"whitenings"` // by round
}

func newYardstick(tuning dataset, places []int) yardstick {
	y, all := yardstick{Places: places}, newColumns(tuning)
	for _, place := range places {
		y.Columns = append(y.Columns, all[place])
	}
	x := mat.NewDense(len(tuning.examples), len(places), nil)
	for r := range tuning.rounds() {
		for i, e := range tuning.examples {
			x.SetRow(i, y.warp(e.history[r]))
		}
		centre := columnMeans(x.RawMatrix().Data, len(places))
		y.Centres, y.Whitenings = append(y.Centres, centre), append(y.Whitenings, whitening(x, centre))
	}
	return y
}

func (y yardstick) warp(s summary) []float64 {
	x := make([]float64, len(y.Places))
	for j, place := range y.Places {
		x[j] = y.Columns[j].apply(s[place])
	}
	return x
}

// distance adds up the squared Mahalanobis distances of the rounds. It grows both when a case looks odd and when
// its run is long, which a first round alone often does not show.
func (y yardstick) distance(history []summary) (sum float64) {
	for r, s := range history {
		x := y.warp(s)
		floats.Sub(x, y.Centres[r])
		for _, row := range y.Whitenings[r] {
			along := floats.Dot(row, x)
			sum += along * along
		}
	}
	return min(sum, math.MaxFloat64)
}

// whitening is W with WᵀW the inverse of the covariance, which is first drawn a tenth of the way to its diagonal.
// It overwrites x.
func whitening(x *mat.Dense, centre []float64) [][]float64 {
	cases, n := x.Dims()
	scale, w := scales([]*mat.Dense{x}, [][]float64{centre}), grid(n, n)
	if cases < 2 {
		return w
	}
	x.Apply(func(_, j int, v float64) float64 { return (v - centre[j]) * scale[j] }, x)
	var correlation mat.SymDense
	var eigen mat.EigenSym
	var vectors mat.Dense
	stat.CovarianceMatrix(&correlation, x, nil)
	if !eigen.Factorize(&correlation, true) {
		return w
	}
	eigen.VectorsTo(&vectors)
	for i, value := range eigen.Values(nil) {
		for j := range n {
			w[i][j] = vectors.At(j, i) * scale[j] / math.Sqrt(0.9*max(value, 0)+0.1)
		}
	}
	return w
}
