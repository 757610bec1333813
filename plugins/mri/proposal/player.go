package proposal

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/ordering"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A player finds how many lines a case needs, with plugins that have learned nothing.
type player struct {
	round.Player // with a metric for each target
	targets      []conformal.Target
}

// newPlayer leaves out targets whose metrics are not built in. If that leaves none, it takes the usual ones.
func newPlayer(ctx context.Context, instrument plugin.Any, request Request) (*player, error) {
	builtIn := map[string]plugin.Definition{}
	for _, d := range append(image.ForMagnitudes(cartesian.Model), image.PatchError) {
		builtIn[d.Info.Name] = d
	}
	p := &player{Player: round.Player{Instrument: instrument}}
	for _, t := range request.Targets {
		if d, known := builtIn[strings.ToLower(t.Metric)]; known {
			metric, err := create(ctx, d, nil)
			if err != nil {
				return nil, err
			}
			p.targets, p.Metrics = append(p.targets, t), append(p.Metrics, metric)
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
	p.Sampler, noSampler = create(ctx, sense.Definition, map[string]any{"samples": 2, "solves": 1, "without": []string{"validation", "features"}})
	p.Policy, noPolicy = create(ctx, policy, nil)
	return p, cmp.Or(noSampler, noPolicy)
}

// ladder is the shares of the lines after which a pilot is judged.
func ladder(s cartesian.Setup) []float64 {
	if s.Is3D() {
		return []float64{0.09, 0.14, 0.22, 0.35, 0.55, 0.85}
	}
	return []float64{0.12, 0.18, 0.26, 0.4, 0.6, 0.85}
}

// A rung is the lines measured so far, and how the truth judges the estimate from them, by target.
type rung struct {
	lines  float64
	scores []float64
}

// A pilot is a case that was played against its truth.
type pilot struct {
	full     float64 // its lines
	rungs    []rung
	parallel []rung // by acceleration
}

// play climbs the ladder until the targets are met, and for two rungs at least. If they are met only with over half
// of the lines it goes on to the top, which shows what the noise allows.
func (p *player) play(ctx context.Context, source plugin.Source) (pilot, error) {
	labelled, err := p.Label(ctx, plugin.Recording{Source: source})
	if err != nil {
		return pilot{}, err
	}
	setup, err := cartesian.SetupOf(labelled.Case)
	if err != nil {
		return pilot{}, err
	}
	a, climber := &round.Acquisition{Case: labelled.Case}, p.Player
	climber.Rounds, climber.Metrics = rungs(ladder(setup), a.Case.FullCost(), float64(max(a.Case.ShotSize(), 1))), nil // only the truth judges a pilot
	played := pilot{full: a.Case.FullCost()}
	for _, err := range climber.Play(ctx, a, p.FromRecording(source)) {
		if err != nil {
			return pilot{}, err
		}
		scores, err := p.Accuracy(ctx, a.Case, a.Posterior.Estimate, labelled.Truth)
		if err != nil {
			return pilot{}, err
		}
		now := rung{a.Cost(), scores}
		played.rungs = append(played.rungs, now)
		if len(played.rungs) > 1 && now.meets(p.targets) && now.lines <= played.full/2 {
			break
		}
	}
	played.parallel, err = p.playParallel(ctx, source, labelled, setup)
	return played, err
}

func (r rung) meets(targets []conformal.Target) bool {
	return slices.EqualFunc(targets, r.scores, conformal.Target.Met)
}

// need is the lines at which the pilot first met the targets, between two of its rungs.
func (p pilot) need(targets []conformal.Target) float64 {
	for i := 1; i < len(p.rungs); i++ {
		if p.rungs[i].meets(targets) {
			return crossing(targets, p.rungs[i-1], p.rungs[i])
		}
	}
	return p.full
}

// stop is about the lines at which a run of the pilot would clear. A run cannot see the truth as a pilot does, but has a
// fitted sweep and a learned prior, which make up for that. The worst patch is much harder to foresee than a mean
// over the image, so its bound clears later.
func (p pilot) stop(targets []conformal.Target) float64 {
	const patchLag = 1.5
	lines := p.need(targets)
	if k := slices.IndexFunc(targets, isPatchError); k >= 0 {
		alone := pilot{full: p.full}
		for _, r := range p.rungs {
			alone.rungs = append(alone.rungs, rung{r.lines, r.scores[k : k+1]})
		}
		lines = max(lines, min(patchLag*alone.need(targets[k:k+1]), p.full))
	}
	return lines
}

// rungs gives the ladder in whole shots of so many lines, each rung above the last.
func rungs(ladder []float64, full, shot float64) (lines []float64) {
	last := 0.0
	for _, share := range ladder {
		last = min(max(shot*math.Round(share*full/shot), last+shot), full)
		lines = append(lines, last)
	}
	return slices.Compact(lines)
}

// crossing is where the last target comes to be met, if scores are linear in the logarithm of the lines.
// It looks no further back than one more step.
func crossing(targets []conformal.Target, before, now rung) float64 {
	part := -1.0
	for k, t := range targets {
		if at := (t.Threshold - before.scores[k]) / (now.scores[k] - before.scores[k]); at <= 1 {
			part = max(part, at)
		}
	}
	return before.lines * math.Pow(now.lines/before.lines, part)
}
