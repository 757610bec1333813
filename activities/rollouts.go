package activities

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Play plays a batch of a study's cases. Each finished case is cached by its content, so none is played twice.
func (a *Activities) Play(ctx context.Context, survey Survey, from, to int) (record.Blob, error) {
	study, err := decode[Study](ctx, a, survey.Study)
	if err != nil {
		return "", err
	}
	cases := a.newCasePlayer(study)
	batch := make([][]byte, to-from)
	err = inWaves(from, to, study.widestWave(), func(i int, quick bool) (played bool, err error) {
		if batch[i-from], played, err = a.rollout(ctx, cases, i, quick); err != nil {
			return false, fmt.Errorf("playing %s: %w", study.Played[i].Name, err)
		}
		return played, nil
	})
	if err != nil {
		return "", err
	}
	encoded, err := encode(batch)
	if err != nil {
		return "", err
	}
	return a.records.Shared().Put(ctx, encoded, ".gob")
}

// rollout gives the encoded rollout of a case, and whether it had to be played. A quick case is not worth caching.
func (a *Activities) rollout(ctx context.Context, cases *casePlayer, i int, quick bool) (encoded []byte, played bool, err error) {
	c, err := cases.prepare(ctx, i)
	if err != nil {
		return nil, false, err
	}
	play := func() ([]byte, error) {
		played = true
		rollout, err := c.player.Rollout(ctx, c.Case, c.Truth, c.measure)
		if err != nil {
			return nil, err
		}
		return encode(rollout)
	}
	if c.key == nil || quick {
		encoded, err = play()
	} else {
		encoded, err = once(ctx, a.records.CachedBytes("rollout", c.key()), play)
	}
	return encoded, played, err
}

// rolloutUntil plays a case until its rounds are enough, unless a cached rollout has come that far.
func (a *Activities) rolloutUntil(ctx context.Context, c readyCase, enough func(round.Rollout) bool) (rollout round.Rollout, err error) {
	if c.key == nil {
		return c.player.RolloutUntil(ctx, c.Case, c.Truth, c.measure, enough)
	}
	begun := a.records.CachedBytes("first rounds", c.key())
	for _, cached := range []record.Document[[]byte]{begun, a.records.CachedBytes("rollout", c.key())} {
		encoded, err := cached.Get(ctx)
		if isOutage(err) {
			return rollout, err
		}
		if rollout, err := fromGob[round.Rollout](encoded); err == nil && enough(rollout) {
			return rollout, nil
		}
	}
	if rollout, err = c.player.RolloutUntil(ctx, c.Case, c.Truth, c.measure, enough); err != nil {
		return rollout, err
	}
	encoded, err := encode(rollout)
	if err != nil {
		return rollout, err
	}
	return rollout, begun.Put(ctx, encoded)
}

// rolloutFormat changes whenever a cached rollout would lack something.
const rolloutFormat = 4

// rolloutKey covers all in a pipeline that shapes a rollout.
func rolloutKey(p *record.Pipeline) string {
	parts := []any{record.Format, rolloutFormat, p.Rounds, p.Instrument.Fingerprint("instrument")}
	for _, fitter := range p.Fitters() {
		parts = append(parts, fitter.Fingerprint(string(fitter.Info.Kind)), fitter.Learned)
	}
	for _, metric := range p.Metrics {
		parts = append(parts, metric.Fingerprint(metric.Name))
	}
	if p.Probe != nil {
		parts = append(parts, p.Probe.Answers)
	}
	return record.Digest(parts)
}

// encode uses gob, since a score may be infinite and JSON cannot hold that.
func encode(value any) ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(value)
	return encoded.Bytes(), err
}

func fromGob[T any](encoded []byte) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&value)
	return value, err
}

func readGob[T any](ctx context.Context, records record.Records, blob record.Blob) (value T, err error) {
	encoded, err := records.Bytes(ctx, blob)
	if err != nil {
		return value, err
	}
	return fromGob[T](encoded)
}

// gather reads the batches of a study, and gives their rollouts in the order of its cases.
func (a *Activities) gather(ctx context.Context, survey Survey, batches []record.Blob) (*Study, []round.Rollout, error) {
	study, err := decode[Study](ctx, a, survey.Study)
	if err != nil {
		return nil, nil, err
	}
	rollouts := make([]round.Rollout, 0, survey.Cases)
	for _, blob := range batches {
		batch, err := readGob[[][]byte](ctx, a.records, blob)
		if err != nil {
			return nil, nil, err
		}
		for _, encoded := range batch {
			rollout, err := fromGob[round.Rollout](encoded)
			if err != nil {
				return nil, nil, err
			}
			study.name(&rollout, study.Played[len(rollouts)])
			rollouts = append(rollouts, rollout)
		}
	}
	return study, rollouts, nil
}

// name gives a rollout what the cache leaves out.
func (s *Study) name(rollout *round.Rollout, recording plugin.Recording) {
	c := &rollout.Scores
	c.Name, c.Group = recording.Name, recording.Group
	c.Stratum = s.Pipeline.StratumOf(recording.Source, plugin.Case{Geometry: rollout.Geometry, Stratum: c.Stratum})
}

func scoresOf(study *Study, rollouts []round.Rollout) (conformal.Scores, error) {
	scores := conformal.Scores{Metrics: study.Pipeline.MetricNames(), Features: rollouts[0].Features}
	samples := len(rollouts[0].Scores.Rounds[0].Samples[0])
	for _, rollout := range rollouts {
		if !slices.Equal(rollout.Features, scores.Features) {
			return scores, input.Errorf("the sampler gave the features %q for %s, and %q for other cases; all need the same",
				rollout.Features, rollout.Scores.Name, scores.Features)
		}
		for _, round := range rollout.Scores.Rounds {
			if n := len(round.Samples[0]); n != samples {
				return scores, input.Errorf("the sampler drew %d samples for %s, and %d at other times; it must always draw as many", n, rollout.Scores.Name, samples)
			}
		}
		scores.Cases = append(scores.Cases, rollout.Scores)
	}
	return scores, scores.Validate()
}
