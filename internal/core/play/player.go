// Package play calls a pipeline's plugins for the steps of a round.
//
// Live runs, calibration rollouts and the checking of certificates all go through it, which is why they agree exactly.
package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

const (
	// defaultTimeout limits a call that computes. Instruments may wait for people, so they have no default.
	defaultTimeout = 10 * time.Minute
	// attempts is how often a call is made to a plugin that crashes.
	attempts = 4
)

// A Player plays one pipeline.
type Player struct {
	Records  record.Records
	Plugins  *host.Pool
	Pipeline *record.Pipeline
}

// A Failure is an error of a plugin that trying again has not cured, or cannot.
type Failure struct{ error }

func (f Failure) Unwrap() error { return f.error }

// call uses a plugin, which is started again if it crashes.
func call[T any](ctx context.Context, p Player, which *record.Plugin, use func(host.Plugin) (T, error)) (result T, err error) {
	for range attempts {
		var running host.Plugin
		if running, err = p.Plugins.Get(ctx, p.spec(which)); err == nil {
			result, err = use(running)
		}
		if err == nil || ctx.Err() != nil || errors.Is(err, host.ErrStore) {
			return result, cmp.Or(err, ctx.Err())
		}
		if isFinal(err) {
			break
		}
	}
	return result, Failure{err}
}

func isFinal(err error) bool {
	for _, final := range []error{plugin.ErrWithheld, plugin.ErrUnsure, errors.ErrUnsupported, host.ErrBadReply, host.ErrTimeout} {
		if errors.Is(err, final) {
			return true
		}
	}
	return input.IsError(err)
}

func (p Player) spec(which *record.Plugin) host.Spec {
	spec := host.Spec{
		Entry:   which.Entry,
		Key:     record.Digest([]any{which.Digest, which.Info.Kind, which.Settings, which.Arrays, which.Learned}),
		Timeout: which.Timeout,
		Config: func(ctx context.Context) (plugin.Config, error) {
			arrays, arraysErr := p.Records.Bundle(ctx, which.Arrays)
			learned, learnedErr := p.Records.Bundle(ctx, which.Learned)
			if err := cmp.Or(arraysErr, learnedErr); err != nil {
				return plugin.Config{}, fmt.Errorf("%w while %s was loaded: %w", host.ErrStore, which.Info.Name, err)
			}
			return plugin.Config{Settings: which.Settings, Arrays: arrays, Learned: learned}, nil
		},
	}
	if spec.Timeout == 0 && which.Info.Kind != plugin.KindInstrument {
		spec.Timeout = defaultTimeout
	}
	return spec
}

// Warm launches the sampler, so that the first round does not wait for it. A fault will show in that round.
func (p Player) Warm(ctx context.Context) {
	_, _ = p.Plugins.Get(ctx, p.spec(&p.Pipeline.Sampler))
}
