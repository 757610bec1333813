package activities

import (
	"context"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/internal/core/split"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Keep stores the rollouts' scores as a calibration, and makes it the protocol's current one.
func (a *Activities) Keep(ctx context.Context, survey Survey, batches []record.Blob) (string, error) {
	study, rollouts, err := a.gather(ctx, survey, batches)
	if err != nil {
		return "", err
	}
	c, err := a.calibration(ctx, study, rollouts)
	if err != nil {
		return "", err
	}
	c.Created = time.Now().UTC()
	if err := a.records.Calibration(c.ID).Put(ctx, c); err != nil {
		return "", err
	}
	if study.Renewal != nil {
		return c.ID, a.renew(ctx, &c, study.Renewal)
	}
	rule, refusal := a.records.RuleFor(ctx, &c, study.Spec)
	if refusal != nil && !input.IsError(refusal) {
		return "", refusal
	}
	if err := a.startMonitor(ctx, &c, rule); err != nil {
		return "", err
	}
	current := a.records.Current(c.Protocol, c.Fingerprint)
	if refusal != nil {
		// The scores serve other targets, so they are kept. But they do not displace a calibration that works.
		_, _ = current.PutIfAbsent(ctx, c.ID)
		return "", refusal
	}
	return c.ID, current.Put(ctx, c.ID)
}

func (a *Activities) calibration(ctx context.Context, study *Study, rollouts []round.Rollout) (record.Calibration, error) {
	count := func(side []plugin.Recording) record.Count {
		return record.Count{Groups: len(split.Groups(side)), Cases: len(side)}
	}
	c := record.Calibration{
		Protocol: study.Protocol, Fingerprint: study.Fingerprint, Pipeline: study.Pipeline, Spec: study.Spec,
		Training: count(study.Training), Tuning: count(study.Played[:study.Tuning]), Calibration: count(study.Played[study.Tuning:]),
	}
	scores, err := scoresOf(study, rollouts)
	if err != nil {
		return c, err
	}
	c.Features, c.Caveats = scores.Features, study.Pipeline.Caveats()
	if err := a.putScores(ctx, &c, study, scores, rollouts); err != nil {
		return c, err
	}
	all := slices.Concat(study.Training, study.Played)
	seen := record.Seen{Groups: split.Groups(all)}
	for _, recording := range all {
		seen.Digests = append(seen.Digests, recording.Digest)
	}
	seen.Tuning = slices.Clone(seen.Digests[len(study.Training):][:study.Tuning])
	seen.Calibration = slices.Clone(seen.Digests[len(study.Training)+study.Tuning:])
	slices.Sort(seen.Digests)
	c.Data = record.Digest(seen.Digests)
	if c.Seen, err = a.records.Shared().PutJSON(ctx, seen); err != nil {
		return c, err
	}
	for i, rollout := range rollouts {
		if err := a.note(ctx, &c, a.studyPlayer(study), study.Played[i].Source, rollout); err != nil {
			return c, err
		}
	}
	if study.Renewal != nil {
		c.Renewal = &study.Renewal.Renewal
	}
	c.ID = record.Digest(c)[:16]
	return c, nil
}

// putScores stores the scores and the readings in the order of the data.
func (a *Activities) putScores(ctx context.Context, c *record.Calibration, study *Study, scores conformal.Scores, rollouts []round.Rollout) error {
	order := make([]int, len(rollouts))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return study.Positions[i] - study.Positions[j] })
	readings := make([]record.Reading, len(order))
	for at, i := range order {
		scores.Cases[at] = rollouts[i].Scores
		scores.Cases[at].Tuning = i < study.Tuning
		readings[at] = record.Reading{Position: study.Positions[i], Levels: rollouts[i].Levels, Holed: study.isHoled(i)}
	}
	var err error
	if c.Scores, err = a.records.Shared().PutBundle(ctx, scores.Bundle()); err != nil {
		return err
	}
	c.Readings, err = a.records.Shared().PutJSON(ctx, readings)
	return err
}

// note adds a rollout's geometry and caveats to the calibration.
func (a *Activities) note(ctx context.Context, c *record.Calibration, player round.Player, source plugin.Source, rollout round.Rollout) error {
	for _, caveat := range rollout.Caveats {
		if !slices.Contains(c.Caveats, caveat) {
			c.Caveats = append(c.Caveats, caveat)
		}
	}
	at := slices.IndexFunc(c.Geometries, func(g record.Geometry) bool { return g.Name == rollout.Geometry })
	if at < 0 {
		geometry, err := a.geometry(ctx, player, source, rollout)
		c.Geometries = append(c.Geometries, geometry)
		return err
	}
	geometry := &c.Geometries[at]
	geometry.Cases++
	geometry.VolumePeak = geometry.VolumePeak || rollout.VolumePeak
	if !slices.Equal(geometry.Order, rollout.Actions) {
		geometry.Order = nil
	}
	return nil
}

func (a *Activities) geometry(ctx context.Context, player round.Player, source plugin.Source, rollout round.Rollout) (record.Geometry, error) {
	g := record.Geometry{Name: rollout.Geometry, Cases: 1, Order: rollout.Actions, VolumePeak: rollout.VolumePeak}
	example, err := player.Open(ctx, source)
	if err != nil {
		return g, err
	}
	measured, err := player.MeasureAll(ctx, source, example)
	if err != nil {
		return g, err
	}
	layout := array.Bundle{}
	for name, values := range measured.Values {
		layout[name] = values.Rows(nil)
	}
	if g.Layout, err = a.records.Shared().PutBundle(ctx, layout); err != nil {
		return g, err
	}
	g.Example, err = a.records.Shared().PutCase(ctx, example)
	return g, err
}
