package conformal

import (
	"cmp"
	"encoding/json"
	"math"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A Rule is a calibrated stopping rule. It survives encoding/json exactly, and is safe for concurrent use.
type Rule struct{ stored stored }

// ruleFormat changes whenever a stored rule would be read differently.
const ruleFormat = 1

type stored struct {
	Format    int       `json:"format"`
	Spec      Spec      `json:"spec"`
	Metrics   []string  `json:"metrics"`
	Features  []string  `json:"features"`
	Predictor predictor `json:"predictor"`
	Stop      Stop      `json:"stop"`
	Scale     scale     `json:"scale,omitempty"`
	Settings  settings  `json:"settings,omitempty"`
	Envelope  envelope  `json:"envelope"`
	MostDown  float64   `json:"most_down,omitempty"`
	Yardstick yardstick `json:"yardstick"`
	Drift     driftTest `json:"drift"`
}

// MarshalJSON implements [json.Marshaler].
func (r Rule) MarshalJSON() ([]byte, error) { return json.Marshal(r.stored) }

// UnmarshalJSON implements [json.Unmarshaler].
func (r *Rule) UnmarshalJSON(data []byte) error {
	var s stored
	if err := json.Unmarshal(data, &s); err != nil {
		return err
	}
	if s.Format != ruleFormat {
		return input.Errorf("the calibration has format %d, and this version reads format %d; calibrate again", s.Format, ruleFormat)
	}
	r.stored = s
	return nil
}

// Spec is what the rule was calibrated for, with the defaults filled in.
func (r *Rule) Spec() Spec { return r.stored.Spec }

// Predictor names the predictor in use, which is never "auto".
func (r *Rule) Predictor() string { return r.stored.Predictor.Name }

// Stop is the rule's table of offsets. The caller must not change it.
func (r *Rule) Stop() Stop { return r.stored.Stop }

// Corrected is the table for ζ + δ, where δ ≥ 0 is in standard deviations of the bounds' errors. Its bounds are
// weaker than those of [Rule.Stop], so the promise holds for any δ that does not depend on the case.
func (r *Rule) Corrected(delta float64) (Stop, error) {
	s := r.stored
	if delta == 0 {
		return s.Stop, nil
	}
	if !(delta > 0 && finite(delta)) {
		return Stop{}, input.Errorf("the correction is %v; it must be a number from 0 up", delta)
	}
	if s.Scale == nil {
		return Stop{}, input.Errorf("the rule was stored by version 1, and cannot be corrected; calibrate again")
	}
	return s.Settings.stop(s.Stop, s.Scale, delta, s.Spec), nil
}

// Read assesses the last of a run's rounds so far. Metrics and features are in the order of the calibration's.
func (r *Rule) Read(history []Observation) (Reading, error) { return r.ReadIn("", history) }

// ReadIn is [Rule.Read] for a case of a stratum. One that the calibration has not seen makes the case unusual.
func (r *Rule) ReadIn(stratum string, history []Observation) (Reading, error) {
	if rounds := len(r.stored.Stop.Offsets); len(history) == 0 || len(history) > rounds {
		return Reading{}, input.Errorf("the run has %d rounds, and the calibration covers 1 to %d", len(history), rounds)
	}
	summaries := make([]summary, len(history))
	for round, o := range history {
		if err := o.check(r.stored.Metrics, r.stored.Features); err != nil {
			return Reading{}, input.Errorf("round %d: %w", round+1, err)
		}
		summaries[round] = summarise(o, r.stored.Spec.Alpha)
	}
	last := len(history) - 1
	reading := Reading{Estimates: r.stored.Predictor.predict(summaries)[last], Unusual: r.stored.Envelope.outside(last, summaries[last])}
	reading.Unusual = cmp.Or(r.stored.Stop.unseen(stratum), reading.Unusual)
	reading.Stratum = stratum
	reading.Drift = r.stored.drift(summaries, reading.Unusual != "")
	return reading, nil
}

// Evaluate finds what live runs would do on test cases, the fall-back for unusual cases included.
func (r *Rule) Evaluate(test Scores) (Evaluation, error) {
	d, err := newDataset(test, r.stored.Spec)
	if err != nil {
		return Evaluation{}, err
	}
	if err := test.match(r.stored.Metrics, r.stored.Features, len(r.stored.Stop.Offsets)); err != nil {
		return Evaluation{}, err
	}
	return evaluate(d, r.stored.replay(d)), nil
}

// Follow finds what a run that stops by the given table would do with one case. The case may lack its later
// rounds; ended is false if the run needs them.
func (r *Rule) Follow(c Case, stop Stop) (result Result, ended bool, err error) {
	s := r.stored
	d, err := newDataset(Scores{Metrics: s.Metrics, Features: s.Features, Cases: []Case{c}}, s.Spec)
	if err != nil {
		return Result{}, false, err
	}
	if d.rounds() > len(s.Stop.Offsets) {
		return Result{}, false, input.Errorf("the case has %d rounds, and the calibration covers %d", d.rounds(), len(s.Stop.Offsets))
	}
	result = s.follow(stop, d.examples[0], s.Predictor.predict(d.examples[0].history))
	return result, result.Cleared || result.Unusual || d.rounds() == len(s.Stop.Offsets), nil
}

func (s stored) replay(d dataset) []Result {
	results, forecasts := make([]Result, len(d.examples)), s.Predictor.predictAll(d)
	for i, e := range d.examples {
		results[i] = s.follow(s.Stop, e, forecasts[i])
	}
	return results
}

func (s stored) follow(stop Stop, e example, f forecast) Result {
	unusualAt := 0
	f, widened := s.widen(f, e.Case)
	if widened && !e.Unusual && stop.unseen(e.Stratum) == "" {
		unusualAt = min(s.Envelope.leftAt(e.history), s.outageAt(e))
	}
	result := stop.Within(e.Stratum).run(s.Spec, e, f, unusualAt)
	result.Drift = s.drift(e.history[:result.Round+1], result.Unusual)
	return result
}

// drift counts an unusual run as the furthest of all, although it ends early.
func (s stored) drift(history []summary, unusual bool) float64 {
	if unusual {
		return math.MaxFloat64
	}
	return s.Yardstick.distance(history)
}
