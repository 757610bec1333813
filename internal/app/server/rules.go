package server

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/suffice-acq/suffice/internal/core/split"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A fittedRule is a rule for a caller's own loop, with what it takes to use and to judge it. The caller keeps it.
type fittedRule struct {
	Metrics  []string        `json:"metrics"`
	Features []string        `json:"features"`
	Rounds   int             `json:"rounds"`
	Samples  int             `json:"samples"`
	Rule     *conformal.Rule `json:"rule"`
}

func fitRule(r *http.Request) (fittedRule, error) {
	var asked struct {
		Scores string
		Spec   conformal.Spec
	}
	if err := decode(r, &asked); err != nil {
		return fittedRule{}, err
	}
	if err := asked.Spec.Validate(); err != nil {
		return fittedRule{}, err
	}
	scores, err := loadScores(asked.Scores)
	if err != nil {
		return fittedRule{}, err
	}
	tuning, calibration, err := split.Scores(scores, conformal.GroupsNeeded(asked.Spec))
	if err != nil {
		return fittedRule{}, err
	}
	rounds := scores.Cases[0].Rounds
	fitted := fittedRule{Metrics: scores.Metrics, Features: scores.Features, Rounds: len(rounds), Samples: len(rounds[0].Samples[0])}
	fitted.Rule, err = conformal.Calibrate(tuning, calibration, asked.Spec)
	return fitted, err
}

func loadScores(path string) (conformal.Scores, error) {
	bundle, err := array.LoadBundle(path)
	if err != nil {
		return conformal.Scores{}, err
	}
	return conformal.ParseScores(bundle)
}

// ruleFiles reads the file of a [fittedRule] that the query names. Callers name such a file after its content.
type ruleFiles struct {
	recent *lru.Cache[string, fittedRule]
}

func newRuleFiles() ruleFiles {
	recent, _ := lru.New[string, fittedRule](16) // it fails only for a size below 1
	return ruleFiles{recent}
}

func (f ruleFiles) read(r *http.Request) (fittedRule, error) {
	path := r.URL.Query().Get("rule")
	fitted, known := f.recent.Get(path)
	if known {
		return fitted, nil
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &fitted)
	}
	if err != nil {
		return fitted, input.Errorf("reading the rule: %w", err)
	}
	f.recent.Add(path, fitted)
	return fitted, nil
}

// A checked round is a verdict, and why the case is unusual if it is.
type checked struct {
	conformal.Verdict
	Round   int    `json:"round"` // from 1: the first that clears or is unusual, else the last
	Unusual string `json:"unusual,omitempty"`
}

// check reads a .npz body with "samples" (round, metric, sample) and "features" (round, feature).
// The promise is about the first round that clears, so it goes no further than a run would.
func (f ruleFiles) check(r *http.Request) (result checked, err error) {
	fitted, err := f.read(r)
	if err != nil {
		return result, err
	}
	body, err := readValues(r)
	if err != nil {
		return result, err
	}
	history, err := fitted.history(body)
	if err != nil {
		return result, err
	}
	for round := range history {
		reading, err := fitted.Rule.Read(history[:round+1])
		if err != nil {
			return result, err
		}
		result = checked{fitted.Rule.Stop().Check(round, reading), round + 1, reading.Unusual}
		if result.Cleared || result.Unusual != "" {
			break
		}
	}
	return result, nil
}

func (f fittedRule) history(body array.Bundle) (history []conformal.Observation, err error) {
	samples, err := array.Get[float64](body, "samples", array.Any, len(f.Metrics), f.Samples)
	if err != nil {
		return nil, input.Errorf("the rule was fitted on %d samples of each of %q: %w", f.Samples, f.Metrics, err)
	}
	features, err := array.Get[float64](body, "features", body["samples"].Len(), len(f.Features))
	if err != nil {
		return nil, input.Errorf("the rule was fitted with the features %q: %w", f.Features, err)
	}
	for round := range slices.Chunk(samples, len(f.Metrics)*f.Samples) {
		history = append(history, conformal.Observation{Samples: slices.Collect(slices.Chunk(round, f.Samples)), Features: features[:len(f.Features)]})
		features = features[len(f.Features):]
	}
	return history, nil
}

func (f ruleFiles) evaluate(r *http.Request) (conformal.Evaluation, error) {
	fitted, err := f.read(r)
	if err != nil {
		return conformal.Evaluation{}, err
	}
	scores, err := loadScores(r.URL.Query().Get("scores"))
	if err != nil {
		return conformal.Evaluation{}, err
	}
	return fitted.Rule.Evaluate(scores)
}
