package conformal

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// An encoder turns a history into the inputs of a regression: the round's own columns, and then for each kept column
// its square, its value in the round before, and its mean over all earlier rounds.
type encoder struct {
	Columns []column    `json:"columns"`
	Middles [][]float64 `json:"middles"` // by round and column: about what the square is taken
	Centres [][]float64 `json:"centres"` // by round and input
	Scales  []float64   `json:"scales"`  // by input: from its standard deviation within rounds
}

func (e encoder) width() int {
	width := len(e.Columns)
	for _, c := range e.Columns {
		if c.Kept {
			width += 3
		}
	}
	return width
}

func (e encoder) warp(s summary, x []float64) {
	for c, column := range e.Columns {
		x[c] = column.apply(s[c])
	}
}

// expand derives the rest of a round's inputs from its warped columns and the inputs of the round before.
func (e encoder) expand(round int, x, before []float64) {
	at := len(e.Columns)
	for c, column := range e.Columns {
		if !column.Kept {
			continue
		}
		x[at] = (x[c] - e.Middles[round][c]) * (x[c] - e.Middles[round][c])
		if round > 0 {
			x[at+1], x[at+2] = before[c], before[at+2]+(before[c]-before[at+2])/float64(round)
		}
		at += 3
	}
}

func (e encoder) standardise(round int, x []float64) {
	floats.Sub(x, e.Centres[round])
	floats.Mul(x, e.Scales)
}

// encode writes a row of inputs for each round of a history.
func (e encoder) encode(history []summary, inputs [][]float64) {
	for r, s := range history {
		clear(inputs[r])
		e.warp(s, inputs[r])
		e.expand(r, inputs[r], inputs[max(r-1, 0)])
	}
	for r := range history {
		e.standardise(r, inputs[r])
	}
}

// newEncoder also returns each round's inputs for the cases, in the given order.
func newEncoder(d dataset, order []int) (encoder, []*mat.Dense) {
	e := encoder{Columns: newColumns(d)}
	inputs := make([]*mat.Dense, d.rounds())
	for r := range inputs {
		inputs[r] = mat.NewDense(len(order), e.width(), nil)
		data := inputs[r].RawMatrix().Data
		for at, i := range order {
			e.warp(d.examples[i].history[r], inputs[r].RawRowView(at))
		}
		e.Middles = append(e.Middles, columnMeans(data, e.width())[:len(e.Columns)])
		for at := range order {
			e.expand(r, inputs[r].RawRowView(at), inputs[max(r-1, 0)].RawRowView(at))
		}
		e.Centres = append(e.Centres, columnMeans(data, e.width()))
	}
	e.Scales = scales(inputs, e.Centres)
	floats.Scale(0.5, e.Scales[len(e.Columns):]) // so the penalty weighs more on what is derived
	for r, x := range inputs {
		for at := range order {
			e.standardise(r, x.RawRowView(at))
		}
	}
	return e, inputs
}

// scales are 0 for inputs that vary by round-off alone.
func scales(inputs []*mat.Dense, centres [][]float64) []float64 {
	cases, width := inputs[0].Dims()
	squares, scales := make([]float64, width), make([]float64, width)
	for r, x := range inputs {
		for i := range cases {
			for j, v := range x.RawRowView(i) {
				if deviation := v - centres[r][j]; math.Abs(deviation) > 1e-9*math.Abs(v) {
					squares[j] += deviation * deviation
				}
			}
		}
	}
	for j, sum := range squares {
		if sum > 1e-200 {
			scales[j] = math.Sqrt(float64(cases*len(inputs)) / sum)
		}
	}
	return scales
}
