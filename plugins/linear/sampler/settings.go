package sampler

import (
	"context"
	"log/slog"

	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
)

// Settings are those of every sampler plugin that is built on package posterior.
type Settings struct {
	Method  posterior.Method `json:"method"`
	Prior   posterior.Family `json:"prior"`
	Scale   float64          `json:"scale"`
	Grid    []int            `json:"grid"`
	Samples int              `json:"samples"`
	Draws   int              `json:"draws"`
	Warmup  int              `json:"warmup"`
}

// Options are those of [posterior.Sample] for these settings.
func (s Settings) Options(seed uint64) posterior.Options {
	const chains = 4
	o := posterior.Options{Method: s.Method, Options: mcmc.Options{Chains: chains, Draws: (s.Samples + chains - 1) / chains, Warmup: s.Warmup, Seed: seed}}
	o.Direct = true // chains amplify round-off, so a quicker sum of the same density would need a new version
	if s.Method.IsChain(s.Prior) {
		o.Draws = max(o.Draws, s.Draws)
	}
	return o
}

// The features that chains report.
const (
	Mixed = "whether the chains mixed" // 1 or 0
	RHat  = "the chains' R-hat"
)

// Verdict adds [Mixed] and [RHat] to features, each the worst of all the results given so far.
// It logs a warning for chains that have not mixed.
func Verdict(ctx context.Context, features map[string]float64, result posterior.Result) {
	if result.Chains == nil {
		return
	}
	const worstRHat = 10 // features must be finite
	rHat := result.Chains.Worst.RHat
	if !(rHat < worstRHat) {
		rHat = worstRHat
	}
	features[RHat] = max(features[RHat], rHat)
	if _, seen := features[Mixed]; !seen {
		features[Mixed] = 1
	}
	if !result.Mixed() {
		features[Mixed] = 0
		slog.WarnContext(ctx, result.Warning())
	}
}
