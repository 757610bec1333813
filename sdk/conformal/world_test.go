package conformal

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// A world makes cases whose accuracy rises with the round, and whose sampler is too sure of itself.
type world struct {
	rounds, targets int
	size            int     // cases in a group; negative for anything from 1 to −size
	heavy           bool    // errors with tails like Student's t with 2 degrees of freedom
	step            float64 // if set, every value is a multiple of it
	noise           float64 // if set, a factor on the feature "noise"
}

// scores has metrics m0, m1, …, of which the odd ones are errors, where lower is better.
func (w world) scores(seed uint64, groups int) Scores {
	random := rand.New(rand.NewPCG(seed, 7))
	s := Scores{Features: []string{"noise", "texture"}}
	for k := range w.targets {
		s.Metrics = append(s.Metrics, fmt.Sprint("m", k))
	}
	for g := range groups {
		size := max(w.size, 1)
		if w.size < 0 {
			size = 1 + random.IntN(-w.size)
		}
		ease, bias, noise := random.NormFloat64(), 0.0, math.Pow(4, random.Float64())*max(w.noise, 1)
		if w.size != 0 {
			bias = random.NormFloat64()
		}
		for range size {
			c := w.draw(random, ease+0.3*random.NormFloat64(), bias, noise)
			c.Group = fmt.Sprint(seed, "/", g)
			s.Cases = append(s.Cases, c)
		}
	}
	return s
}

func (w world) draw(random *rand.Rand, ease, bias, noise float64) Case {
	c := Case{FullCost: float64(2 * w.rounds), Truth: grid(w.rounds, w.targets)}
	for r := range w.rounds {
		o := Observation{grid(w.targets, 4), []float64{noise * (1 + 0.02*random.NormFloat64()), ease + random.NormFloat64()}}
		level := 0.3*ease + 6*float64(r+1)/float64(w.rounds)
		for k := range w.targets {
			mistake := bias + random.NormFloat64()
			if w.heavy {
				mistake /= math.Sqrt(random.ExpFloat64())
			}
			c.Truth[r][k] = w.value(k, level)
			for j := range o.Samples[k] {
				o.Samples[k][j] = w.value(k, level+0.5*mistake+0.1*random.NormFloat64())
			}
		}
		c.Rounds, c.Cost = append(c.Rounds, o), append(c.Cost, float64(r+1))
	}
	return c
}

func (w world) value(k int, level float64) float64 {
	if w.step > 0 {
		level = w.step * math.Round(level/w.step)
	}
	if k%2 == 1 {
		return math.Exp(-level / 2)
	}
	return level
}

func (w world) spec() Spec {
	s := Spec{Alpha: 0.1}
	for k := range w.targets {
		s.Targets = append(s.Targets, Target{fmt.Sprint("m", k), w.value(k, 3), k%2 == 1})
	}
	return s
}

func (w world) rule(t *testing.T, tuning, calibration int) *Rule {
	t.Helper()
	return must(Calibrate(w.scores(1, tuning), w.scores(2, calibration), w.spec()))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
