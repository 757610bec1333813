package sampler

import (
	"context"
	"log/slog"
	"math"

	"github.com/suffice-acq/suffice/sdk/plugin"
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
	if s.Method.IsChain(s.Prior) {
		o.Draws = max(o.Draws, s.Draws)
	}
	return o
}

// Reply samples the problem, and keeps evenly spaced draws, each of the given shape.
//
// A method that runs chains adds the features "mixed" (1 or 0) and "rhat", and logs a warning if they have not mixed.
func (s Settings) Reply(ctx context.Context, p posterior.Problem, o posterior.Options, shape ...int) (plugin.Posterior, error) {
	result, err := posterior.Sample(ctx, p, o)
	if err != nil {
		return plugin.Posterior{}, err
	}
	reply := plugin.Posterior{
		Samples:  p.Array(result.Draws.Spaced(s.Samples).Values, append([]int{s.Samples}, shape...)...),
		Estimate: p.Array(result.Estimate, shape...),
	}
	if result.Chains == nil {
		return reply, nil
	}
	const worstRHat = 10 // features must be finite
	reply.Features = map[string]float64{"mixed": 1, "rhat": worstRHat}
	if rHat := result.Chains.Worst.RHat; !math.IsNaN(rHat) {
		reply.Features["rhat"] = min(rHat, worstRHat)
	}
	if !result.Mixed() {
		reply.Features["mixed"] = 0
		slog.WarnContext(ctx, result.Warning())
	}
	return reply, nil
}
