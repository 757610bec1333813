package plugintest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Simulate has an instrument write a few cases within dir, and says where they are.
func Simulate(ctx context.Context, instrument plugin.Simulator, dir string, cases int) (string, error) {
	made, err := instrument.Simulate(ctx, plugin.SimulateRequest{Dir: dir, Purpose: plugin.ToVerify, Cases: cases, Seed: 1})
	if errors.Is(err, errors.ErrUnsupported) {
		return "", input.Errorf("there are no cases to try it on; give some with --data or in the folder testdata, or give the instrument the method simulate")
	}
	return made.Path, err
}

// simulated writes cases into a folder that lasts as long as the suite.
func (s *suite) simulated(ctx context.Context) (_ string, err error) {
	if s.scratch, err = os.MkdirTemp("", "suffice-cases-"); err != nil {
		return "", err
	}
	return Simulate(ctx, s.checked(), s.scratch, 8)
}

// domain tries the optional methods by which an instrument speaks for its domain, with a truth for an estimate.
func (s *suite) domain(ctx context.Context) (string, error) {
	var has []string
	for _, method := range []string{"propose", "export", "draw", "simulate"} {
		if s.remote.Has(method) {
			has = append(has, method)
		}
	}
	if len(has) == 0 || s.data == "" {
		return "", errInapplicable
	}
	examples, err := Replay(ctx, s.checked(), s.data, 1)
	if err != nil {
		return "", err
	}
	x := examples[0]
	sd, err := array.Zeros(array.Float64, x.Truth.Value.Shape()...)
	if err != nil {
		return "", err
	}
	tries := map[string]func() error{
		"propose": func() error {
			proposed, err := s.checked().Propose(ctx, plugin.ProposeRequest{Data: s.data})
			if err == nil && (len(proposed.Targets) == 0 || !strings.Contains(proposed.Pipeline, "instrument")) {
				return errors.New("give the usual targets, and a pipeline with the keys instrument, sampler, policy and rounds")
			}
			return err
		},
		"export": func() error {
			_, err := s.checked().Export(ctx, plugin.ExportRequest{Case: x.Case, Measured: x.Measured, Estimate: x.Truth.Value, SD: sd})
			return err
		},
		"draw": func() error { // with nothing that may be missing
			_, err := s.checked().Draw(ctx, plugin.DrawRequest{Case: x.Case, Measured: x.Measured, Estimate: x.Truth.Value})
			return err
		},
		"simulate": func() error {
			if s.scratch != "" { // the other checks were made on its cases
				return nil
			}
			path, err := s.simulated(ctx)
			if err == nil {
				_, err = list(ctx, s.checked(), path)
			}
			return err
		},
	}
	for _, method := range has {
		if err := tries[method](); err != nil {
			return "", fmt.Errorf("%s: %w", method, err)
		}
	}
	return strings.Join(has, ", "), nil
}
