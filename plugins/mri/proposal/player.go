package proposal

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/mri/ordering"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A player finds how many lines a case needs, with plugins that have learned nothing.
type player struct {
	instrument, sampler, policy plugin.Any
	targets                     []conformal.Target
	metrics                     []plugin.Any // by target
}

// newPlayer leaves out targets whose metrics are not built in. If that leaves none, it takes the usual ones.
func newPlayer(ctx context.Context, instrument plugin.Any, request Request) (*player, error) {
	builtIn := map[string]plugin.Definition{"psnr": image.PSNR, "ssim": image.SSIM, "nmse": image.NMSE}
	p := &player{instrument: instrument}
	for _, t := range request.Targets {
		if d, known := builtIn[strings.ToLower(t.Metric)]; known {
			metric, err := create(ctx, d, nil)
			if err != nil {
				return nil, err
			}
			p.targets, p.metrics = append(p.targets, t), append(p.metrics, metric)
		}
	}
	if len(p.targets) == 0 {
		request.Targets = usualTargets
		return newPlayer(ctx, instrument, request)
	}
	policy := ordering.Variance
	if request.Live {
		policy = ordering.Learned
	}
	var noSampler, noPolicy error
	p.sampler, noSampler = create(ctx, sense.Definition, map[string]any{"samples": 2, "solves": 1})
	p.policy, noPolicy = create(ctx, policy, nil)
	return p, cmp.Or(noSampler, noPolicy)
}

func (p *player) String() string {
	var texts []string
	for _, t := range p.targets {
		texts = append(texts, t.String())
	}
	return strings.Join(texts, " and ")
}

// ladder is the shares of the lines after which a pilot is judged.
var ladder = []float64{0.12, 0.18, 0.26, 0.4, 0.6, 0.85}

// A rung is the lines measured so far, and how the truth judges the estimate from them, by target.
type rung struct {
	lines  float64
	scores []float64
}

// need climbs the ladder until the targets are met, and for two rungs at least, between which it interpolates.
func (p *player) need(ctx context.Context, source plugin.Source) (float64, error) {
	c, noCase := p.instrument.Open(ctx, source)
	truth, noTruth := p.instrument.Truth(ctx, source)
	if err := cmp.Or(noCase, noTruth); err != nil {
		return 0, err
	}
	var before rung
	state := plugin.ChooseRequest{Case: c}
	for _, share := range ladder {
		now := rung{lines: min(max(math.Round(share*c.FullCost()), before.lines+1), c.FullCost())}
		err := p.advance(ctx, &state, source, now.lines)
		if err == nil {
			now.scores, err = p.judge(ctx, c, state.Posterior.Estimate, truth)
		}
		if err != nil {
			return 0, err
		}
		if before.scores != nil && slices.EqualFunc(p.targets, now.scores, conformal.Target.Met) {
			return p.crossing(before, now), nil
		}
		if before = now; now.lines == c.FullCost() {
			break
		}
	}
	return c.FullCost(), nil
}

// crossing is where the last target comes to be met, if scores are linear in the logarithm of the lines.
// It looks no further back than one more step.
func (p *player) crossing(before, now rung) float64 {
	part := -1.0
	for k, t := range p.targets {
		if at := (t.Threshold - before.scores[k]) / (now.scores[k] - before.scores[k]); at <= 1 {
			part = max(part, at)
		}
	}
	return before.lines * math.Pow(now.lines/before.lines, part)
}

// advance plays a round.
func (p *player) advance(ctx context.Context, state *plugin.ChooseRequest, source plugin.Source, lines float64) error {
	state.Budget = lines - state.Case.Cost(state.Measured.Actions)
	actions, err := p.policy.Choose(ctx, *state)
	if err != nil {
		return err
	}
	measured, err := p.instrument.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: actions})
	if err == nil {
		state.Measured, err = state.Measured.Join(measured)
	}
	if err == nil {
		state.Posterior, err = p.sampler.Sample(ctx, plugin.SampleRequest{Case: state.Case, Measured: state.Measured, State: state.Posterior.State})
	}
	return err
}

func (p *player) judge(ctx context.Context, c plugin.Case, estimate array.Array, truth plugin.Truth) (scores []float64, err error) {
	references, err := truth.Value.Reshape(append([]int{1}, truth.Value.Shape()...)...)
	if err != nil {
		return nil, err
	}
	for _, metric := range p.metrics {
		score, err := metric.Score(ctx, plugin.ScoreRequest{Case: c, Estimate: estimate, References: references, Extra: truth.Extra})
		if err != nil {
			return nil, err
		}
		scores = append(scores, score[0])
	}
	return scores, nil
}
