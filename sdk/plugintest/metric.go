package plugintest

import (
	"context"
	"fmt"
	"math"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func (s *suite) metric(ctx context.Context, x, other plugin.Example) (string, error) {
	references := s.nearby(x)
	err := s.setProbe(ctx, func(ctx context.Context, p plugin.Any, extra array.Bundle) (array.Bundle, error) {
		scores, err := p.Score(ctx, plugin.ScoreRequest{Case: withSetup(x.Case, extra), Estimate: x.Truth.Value, References: references})
		return array.Bundle{"scores": array.New(scores)}, err
	}, func(ctx context.Context, p plugin.Any) error {
		_, err := p.Score(ctx, againstTruth(other, s.nearby(other).Row(0)))
		return err
	})
	if err != nil {
		return "", err
	}
	if err := s.direction(ctx, x, references); err != nil {
		return "", err
	}
	scores, _ := array.Values[float64](s.probe.reply["scores"])
	last := len(scores) - 1
	alone, err := s.checked().Score(ctx, plugin.ScoreRequest{Case: x.Case, Estimate: x.Truth.Value, References: references.Rows([]int{last})})
	if err == nil && math.Abs(alone[0]-scores[last]) > 0.01*math.Abs(scores[last]) {
		err = remark{Warn, fmt.Sprintf("a reference scores %.4g alone and %.4g in a batch; score each by itself, or bounds will be loose", alone[0], scores[last])}
	}
	return "", err
}

func againstTruth(x plugin.Example, estimate array.Array) plugin.ScoreRequest {
	truth, _ := x.Truth.Value.Reshape(append([]int{1}, x.Truth.Value.Shape()...)...)
	return plugin.ScoreRequest{Case: x.Case, Estimate: estimate, References: truth, Extra: x.Truth.Extra}
}

// direction fails a metric by whose own declaration a perfect estimate is worse than every flawed one.
func (s *suite) direction(ctx context.Context, x plugin.Example, flawed array.Array) error {
	perfect, err := s.checked().Score(ctx, againstTruth(x, x.Truth.Value))
	if err != nil {
		return err
	}
	var score []float64
	for i := range flawed.Len() {
		if score, err = s.checked().Score(ctx, againstTruth(x, flawed.Row(i))); err != nil {
			return err
		}
		if score[0] == perfect[0] || score[0] > perfect[0] == s.Info.LowerIsBetter {
			return nil
		}
	}
	return fmt.Errorf("a perfect estimate scores %.4g and a flawed one %.4g; declare that lower is better: %v", perfect[0], score[0], !s.Info.LowerIsBetter)
}
