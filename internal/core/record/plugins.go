package record

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

const (
	// defaultTimeout limits a call that computes. Instruments may wait for people, so they have no default.
	defaultTimeout = 10 * time.Minute
	// pluginAttempts is how often a call is made to a plugin that crashes.
	pluginAttempts = 4
)

// Player brings a stored pipeline to life. Its plugins are launched when they are first called.
func (r Records) Player(pool *host.Pool, p *Pipeline) round.Player {
	player := round.Player{
		Instrument: pool.Plugin(r.Spec(p.Instrument)), Sampler: pool.Plugin(r.Spec(p.Sampler)), Policy: pool.Plugin(r.Spec(p.Policy)),
		Rounds: p.Rounds, Geometries: p.Geometries, Lookup: p.Instrument.Info.Lookup,
	}
	player.Names.Instrument, player.Names.Policy = p.Instrument.Info.Name, p.Policy.Info.Name
	if p.Estimator != nil {
		player.Estimator, player.Names.Estimator = pool.Plugin(r.Spec(*p.Estimator)), p.Estimator.Info.Name
	}
	for _, metric := range p.Metrics {
		player.Metrics = append(player.Metrics, pool.Plugin(r.Spec(metric.Plugin)))
	}
	return player
}

// Spec tells a pool how to launch a stored plugin.
func (r Records) Spec(p Plugin) host.Spec {
	spec := host.Spec{
		Entry:    p.Entry,
		Key:      Digest([]any{p.Digest, p.Info.Kind, p.Settings, p.Arrays, p.Learned}),
		Timeout:  p.Timeout,
		Attempts: pluginAttempts,
		Config: func(ctx context.Context) (plugin.Config, error) {
			arrays, arraysErr := r.Bundle(ctx, p.Arrays)
			learned, learnedErr := r.Bundle(ctx, p.Learned)
			if err := cmp.Or(arraysErr, learnedErr); err != nil {
				return plugin.Config{}, fmt.Errorf("%w while %s was loaded: %w", host.ErrStore, p.Info.Name, err)
			}
			return plugin.Config{Settings: p.Settings, Arrays: arrays, Learned: learned}, nil
		},
	}
	if spec.Timeout == 0 && p.Info.Kind != plugin.KindInstrument {
		spec.Timeout = defaultTimeout
	}
	return spec
}
