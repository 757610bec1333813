package monitor

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// An adversary knows the state and δ, but not whether the run is audited. It says whether the claim will be false.
type adversary func(run int, delta float64, random *rand.Rand) bool

// falseShare plays an adversary who also resets every alarm at once, so that only the correction stands in its way.
// The truths of the audits come in batches. Found is the share of false claims as the audits estimate it.
func falseShare(seed uint64, wrong adversary, runs int, chance float64, batch int) (share, found, meanDelta float64) {
	random, b := rand.New(rand.NewPCG(seed, 2)), &Baseline{Block: 1}
	var state State
	var waiting []Truth
	for run := range runs {
		delta := state.Correction(spec, chance)
		isWrong := wrong(run, delta, random)
		d := state.End(b, Run{Spec: spec, Claims: true, Chance: chance, Drawn: random.Float64() < chance})
		meanDelta += delta / float64(runs)
		if d.Claimed && isWrong {
			share += 1 / float64(runs)
		}
		if isWrong {
			found += d.Weight / float64(runs)
		}
		if d.Weight > 0 {
			waiting = append(waiting, Truth{Run: d, Spec: spec, Covered: !isWrong})
		}
		if len(waiting) == batch {
			for _, truth := range waiting {
				state.Learn(b, truth)
			}
			waiting = nil
		}
		if state.Alarm() != nil {
			state.Reset("the adversary", time.Time{})
		}
	}
	return share, found, meanDelta
}

func TestFalseClaimsTendToAlphaForAnySequence(t *testing.T) {
	const runs = 10_000
	for name, wrong := range map[string]adversary{
		"always wrong":            func(int, float64, *rand.Rand) bool { return true },
		"wrong until corrected":   func(_ int, delta float64, _ *rand.Rand) bool { return delta < 1 },
		"right first, then wrong": func(run int, _ float64, _ *rand.Rand) bool { return run > runs/2 },
		"in bursts":               func(run int, _ float64, _ *rand.Rand) bool { return run%400 < 150 },
		"ever further off":        func(run int, delta float64, r *rand.Rand) bool { return r.NormFloat64()+float64(run)/1000 > 1.28+delta },
	} {
		for _, audits := range []struct {
			chance float64
			batch  int
		}{{0.1, 1}, {0.02, 1}, {0.1, 20}} {
			// The audits' estimate keeps the bound on every path, and the true share differs from it by sampling error alone.
			share, found, _ := falseShare(1, wrong, runs, audits.chance, audits.batch)
			promised := spec.Alpha + float64(ceiling+audits.batch)/(audits.chance*runs)
			if found > promised || share > found+3*math.Sqrt(share/(audits.chance*runs)) {
				t.Errorf("%s, %+v: a share of %.3f is false and the audits make it %.3f, where %.3f may be", name, audits, share, found, promised)
			}
		}
	}
}

func TestTheCorrectionIsSmallWhileNothingChangesAndFollowsAChange(t *testing.T) {
	for shift, want := range map[float64][2]float64{0: {0, 0.15}, 1: {0.8, 1.2}} {
		share, _, delta := falseShare(1, func(_ int, delta float64, r *rand.Rand) bool { return r.NormFloat64()+shift > 1.2816+delta }, 40_000, 0.1, 1)
		if delta < want[0] || delta > want[1] || share > 0.11 {
			t.Errorf("a shift of %v gave a mean δ of %.3f, and %.3f false claims", shift, delta, share)
		}
	}
}

func TestASparedReplayBearsTheDebtAndPaysNoneOff(t *testing.T) {
	state, b := State{}, &Baseline{Block: 1000} // so that the coverage alarm bets once
	for range ceiling + 1 {
		state.Learn(b, Truth{Run: state.End(b, Run{Spec: spec, Claims: true, Chance: 0.1, Drawn: true}), Spec: spec})
	}
	for run := range 1000 {
		if d := state.End(b, Run{Spec: spec, Claims: true, Chance: 0.1, Spared: true}); d.Claimed {
			t.Fatalf("replay %d made a claim, with a debt of %v", run, state.ledger(spec).Debt)
		}
	}
	state.End(b, Run{Spec: spec, Claims: true})
	if delta := state.Report("", spec).Correction; delta != 0 {
		t.Errorf("with audits turned off, runs have no correction, and %v is reported", delta)
	}
}
