package conformal

// A Result is what a rule did with one test case.
type Result struct {
	Round     int  // the last round assessed
	Cleared   bool // the run stopped because every target cleared
	Unusual   bool // the run fell back to the complete acquisition
	Covered   bool // nothing that it claimed is false
	FalseStop bool // it cleared while a threshold was missed
	Cost      float64
	Drift     float64   // the [Reading.Drift] of that round; 0 from [Predictions.Evaluate]
	Truth     []float64 // by target, at that round
	Bounds    []float64 // by target; nil if the run claimed none
}

// Claims reports whether the run claimed anything.
func (r Result) Claims() bool { return r.Cleared || r.Bounds != nil }

// run follows one case as a live run would. The round unusualAt, if it is reached, falls back.
// So does a round that clears, if its witness contradicts it.
func (s Stop) run(spec Spec, e example, f forecast, unusualAt int) Result {
	round := 0
	for round < len(f)-1 && round != unusualAt && !s.clears(round, f[round]) {
		round++
	}
	r := Result{Round: round, Unusual: round == unusualAt, Covered: true, Cost: e.FullCost, Truth: e.truth[round]}
	r.Cleared = !r.Unusual && s.clears(round, f[round])
	var witness Testimony
	if r.Cleared {
		witness = e.check(round).Testimony
	}
	if witness.Contradicts {
		r.Cleared, r.Unusual = false, true
	}
	if r.Unusual || !r.Cleared && spec.Otherwise == Complete {
		return r
	}
	r.Cost = e.Cost[round] + witness.Cost
	r.FalseStop = r.Cleared && !e.meets(round, s.Targets)
	r.Covered = !r.FalseStop
	if s.Guarantee == Bounds {
		r.Bounds = make([]float64, len(s.Targets))
		for k, t := range s.Targets {
			r.Bounds[k] = s.bound(round, k, f[round][k])
			r.Covered = r.Covered && r.holds(k, t)
		}
	}
	return r
}

// holds reports whether the claim about target k, if there is one, is true.
func (r Result) holds(k int, t Target) bool {
	if r.Bounds != nil {
		t.Threshold = r.Bounds[k]
	} else if !r.Cleared {
		return true
	}
	return t.Met(r.Truth[k])
}
