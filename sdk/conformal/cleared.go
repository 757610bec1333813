package conformal

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// zetaStep is the spacing of the values of ζ that the proof tries.
	zetaStep = 0.01
	// cheapProof is how many false claims α must allow among the cleared calibration groups before a proof is worth
	// its price. The proof then passes an error rate of two thirds of α. With fewer groups it makes runs much longer.
	cheapProof = 15
)

// proveCleared finds a ζ, no lower than least, at which at most α of the runs that clear are wrong, with the spec's
// ClearedConfidence over the draw of the calibration groups. It is Learn then Test (Angelopoulos, Bates, Candès,
// Jordan and Lei) with a fixed sequence.
//
// At each ζ, the cleared cases among one random case of each group are independent, so the number that are wrong is
// binomial, and an exact test can reject "the error among cleared runs is above α". The tests go down from a start
// that the tuning cases chose, and end at the first that does not reject. A false conclusion needs the first true
// hypothesis in that fixed order to be rejected, so no allowance is needed for their number.
func proveCleared(spec Spec, least float64, tuning, calibration []path, groups grouping) (zeta float64, proved bool) {
	if spec.ClearedConfidence == 0 {
		return 0, false
	}
	start, clearedRate := clearestZeta(tuning, spec.Alpha)
	// A spec with a confidence has accepted the price of few groups already.
	if spec.Confidence == 0 && spec.Alpha*clearedRate*float64(len(groups)) < cheapProof {
		return 0, false
	}
	random, picked := rand.New(rand.NewPCG(2, uint64(len(calibration)))), make([]path, len(groups))
	for g, members := range groups {
		picked[g] = calibration[members[random.IntN(len(members))]]
	}
	for n := 0; start-float64(n)*zetaStep >= least; n++ {
		next := start - float64(n)*zetaStep
		cleared, wrong := tally(picked, next)
		if cleared == 0 || (distuv.Binomial{N: cleared, P: spec.Alpha}).CDF(wrong) > 1-spec.ClearedConfidence {
			break
		}
		zeta, proved = next, true
	}
	return zeta, proved
}

// clearestZeta is where the test is most likely to pass, with the share of the cases that clear there. The evidence
// grows with the number that clear and with the room under α. Of the ζ that have nearly the most, it is the highest.
func clearestZeta(paths []path, alpha float64) (zeta, clearedRate float64) {
	const span, stride, nearly = 60, 0.1, 0.9
	most := 0.0
	for n := range span {
		at := lowestZeta(alpha) + float64(n)*stride
		cleared, wrong := tally(paths, at)
		evidence := (alpha*cleared - wrong) / math.Sqrt(max(cleared, 1))
		most = max(most, evidence)
		if evidence > nearly*most {
			zeta, clearedRate = at, cleared/float64(len(paths))
		}
	}
	return zeta, clearedRate
}

func tally(paths []path, zeta float64) (cleared, wrong float64) {
	for _, p := range paths {
		isCleared, isWrong := p.at(zeta)
		if isCleared {
			cleared++
		}
		if isWrong {
			wrong++
		}
	}
	return cleared, wrong
}
