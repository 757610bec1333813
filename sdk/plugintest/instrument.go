package plugintest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func (s *suite) instrument(ctx context.Context) (string, error) {
	if s.remote.Has("list") && !s.remote.Has("truth") {
		return "", errors.New("an instrument that replays is calibrated against the truth; add the method truth")
	}
	source := plugin.Source{Run: "verify"}
	if s.remote.Has("list") {
		var err error
		if source, err = s.recorded(ctx); err != nil {
			return "", err
		}
	} else if !s.Live {
		s.probe.skipped = remark{Skip, "a live instrument is measured only on request"}
		return "", s.probe.skipped
	}
	c, err := s.checked().Open(ctx, source)
	if err != nil {
		return "", err
	}
	if err := s.declaredShape(ctx, source, c); err != nil {
		return "", err
	}
	// Backwards, to catch an instrument that answers in its own order.
	ids := c.Untaken(nil)
	slices.Reverse(ids)
	measure := func(key string, actions []int) call {
		var asked atomic.Bool
		return func(ctx context.Context, p plugin.Any, _ array.Bundle) (array.Bundle, error) {
			m, err := p.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: actions, Key: key, Repeat: asked.Swap(true)})
			if errors.Is(err, plugin.ErrUnsure) {
				err = remark{Warn, "it cannot tell whether it has answered a key before, so a retry will wait for an operator"}
			}
			return m.Values, err
		}
	}
	half := (len(ids) + 1) / 2
	later := measure("verify-2", ids[min(half, len(ids)-1):])
	err = s.setProbe(ctx, measure("verify-1", ids[:half]), func(ctx context.Context, p plugin.Any) error {
		_, err := later(ctx, p, nil)
		return err
	})
	if err == nil {
		err = s.joinable(ctx, later)
	}
	return fmt.Sprintf("%d actions, %s", len(ids), c.Geometry), err
}

// joinable checks that a second round's arrays can follow the first's.
func (s *suite) joinable(ctx context.Context, later call) error {
	values, err := later(ctx, s.checked(), nil)
	if err != nil {
		return err
	}
	one := []int{0}
	if _, err := (plugin.Measurements{Actions: one, Values: s.probe.reply}).Join(plugin.Measurements{Actions: one, Values: values}); err != nil {
		return fmt.Errorf("give every round the same arrays, types and trailing axes: %w", err)
	}
	return nil
}

// recorded checks the listing, and returns the case to measure.
func (s *suite) recorded(ctx context.Context) (none plugin.Source, _ error) {
	path, err := s.findData(ctx)
	if err != nil {
		return none, err
	}
	s.data = path
	first, err := list(ctx, s.checked(), path)
	if err != nil {
		return none, err
	}
	if second, err := list(ctx, s.checked(), path); err != nil {
		return none, err
	} else if !slices.Equal(first, second) {
		return none, errors.New("two listings differ; sort the files, and derive groups and digests from content alone")
	}
	return first[len(first)-1].Source, nil
}

func (s *suite) findData(ctx context.Context) (path string, err error) {
	if s.Data != nil {
		if path, err = s.Data(s.Info); err != nil {
			return "", err
		}
	}
	if path == "" {
		return s.simulated(ctx)
	}
	return filepath.Abs(path)
}

// declaredShape holds a recorded case against its truth.
func (s *suite) declaredShape(ctx context.Context, source plugin.Source, c plugin.Case) error {
	if !s.remote.Has("list") {
		return nil
	}
	truth, err := s.checked().Truth(ctx, source)
	if err == nil && !slices.Equal(c.Shape, truth.Value.Shape()) {
		err = fmt.Errorf("the case has shape %v and its truth is %v; give the case the truth's shape, so that runs can check samples", c.Shape, truth.Value)
	}
	return err
}

func list(ctx context.Context, instrument plugin.Any, path string) ([]plugin.Recording, error) {
	recordings, err := instrument.List(ctx, plugin.ListRequest{Path: path})
	if err == nil && len(recordings) == 0 {
		err = fmt.Errorf("the instrument finds no case in %s", path)
	}
	return recordings, err
}
