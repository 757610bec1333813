package conformal

import (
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
	Envelope  envelope  `json:"envelope"`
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

// Read assesses the last of a run's rounds so far. Metrics and features are in the order of the calibration's.
func (r *Rule) Read(history []Observation) (Reading, error) {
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

func (s stored) replay(d dataset) []Result {
	results, forecasts := make([]Result, len(d.examples)), s.Predictor.predictAll(d)
	for i, e := range d.examples {
		unusualAt := 0
		if !e.Unusual {
			unusualAt = s.Envelope.leftAt(e.history)
		}
		results[i] = s.Stop.run(d.spec, e, forecasts[i], unusualAt)
		results[i].Drift = s.drift(e.history[:results[i].Round+1], results[i].Unusual)
	}
	return results
}

// drift counts an unusual run as the furthest of all, although it ends early.
func (s stored) drift(history []summary, unusual bool) float64 {
	if unusual {
		return math.MaxFloat64
	}
	return s.Yardstick.distance(history)
}
