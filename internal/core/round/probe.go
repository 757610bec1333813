package round

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Answers are what a player's plugins make of one fixed first round, in brief. No digest covers what a plugin reads
// in native code, has another program read, or asks a server for. But if that changes, so do its answers.
type Answers struct {
	Draws    int       `json:"draws"`
	Estimate []float64 `json:"estimate"` // some of its elements, by magnitude if they are complex
	SD       []float64 `json:"sd"`       // of the same elements
	Features []float64 `json:"features"`
	// Scores has those of the samples, by metric. Since JSON has no infinity, one is written as zero.
	Scores [][]float64 `json:"scores"`
	Next   []int       `json:"next"` // the policy's choice
}

// Answer assesses the measurements of a first round, and chooses the second.
func (p Player) Answer(ctx context.Context, c plugin.Case, measured plugin.Measurements) (Answers, error) {
	a := &Acquisition{Case: c}
	if err := a.Add(measured); err != nil {
		return Answers{}, err
	}
	observation, err := p.Assess(ctx, a)
	if err != nil {
		return Answers{}, err
	}
	result, err := a.Result()
	if err != nil {
		return Answers{}, err
	}
	answers := Answers{Draws: a.Posterior.Samples.Len(), Estimate: some(result["estimate"]), SD: some(result["sd"]), Features: observation.Features}
	for _, scores := range observation.Samples {
		scores = slices.Clone(scores[:min(len(scores), 64)])
		for i, score := range scores {
			if math.IsInf(score, 0) {
				scores[i] = 0
			}
		}
		answers.Scores = append(answers.Scores, scores)
	}
	answers.Next, err = p.Choose(ctx, a, 1)
	return answers, err
}

// some picks elements from all over an array.
func some(a array.Array) []float64 {
	const most = 4093
	values, _ := array.Values[complex128](a) // an estimate is numeric
	picked := make([]float64, min(len(values), most))
	for i := range picked {
		v := values[i*len(values)/len(picked)]
		if picked[i] = real(v); a.DType().IsComplex() {
			picked[i] = cmplx.Abs(v)
		}
	}
	return picked
}

// Equal allows for the round-off of a GPU in half precision, and for nothing else.
func (a Answers) Equal(b Answers) bool {
	const tolerance = 1e-3
	near := func(x, y []float64) bool {
		return len(x) == len(y) && floats.Distance(x, y, 2) <= tolerance*floats.Norm(x, 2)
	}
	// An estimate may be far from zero, as a latitude is, so it is held against the samples' spread too.
	withinSpread := func() bool {
		return floats.Distance(a.Estimate, b.Estimate, 2) <= 0.1*floats.Norm(a.SD, 2) || floats.Norm(a.SD, 2) == 0
	}
	return near(a.Estimate, b.Estimate) && withinSpread() && near(a.SD, b.SD) && near(a.Features, b.Features) &&
		slices.EqualFunc(a.Scores, b.Scores, near) && slices.Equal(a.Next, b.Next)
}

// Resemble reports whether two answers could be different draws from one posterior, as they are when a Markov chain
// meets another processor's round-off. The limits are over four standard errors, even for a single unknown.
func (a Answers) Resemble(b Answers) bool {
	if a.Draws != b.Draws || len(a.Estimate) != len(b.Estimate) {
		return false
	}
	noise, spreadA, spreadB := 1/math.Sqrt(float64(a.Draws)), floats.Norm(a.SD, 2), floats.Norm(b.SD, 2)
	isCentred := floats.Distance(a.Estimate, b.Estimate, 2) <= max(0.5, 6*noise)*max(spreadA, spreadB)
	isAsWide := math.Abs(math.Log(spreadA/spreadB)) <= max(0.4, 4.5*noise)
	return a.Equal(b) || isCentred && isAsWide
}
