package round

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// List names the recorded cases in a file or folder. There is at least one.
func (p Player) List(ctx context.Context, request plugin.ListRequest) ([]plugin.Recording, error) {
	var recordings []plugin.Recording
	err := errors.ErrUnsupported
	if lister, ok := p.Instrument.(plugin.Lister); ok {
		recordings, err = lister.List(ctx, request)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, input.Errorf("the instrument %s does not play recorded data; to calibrate or replay, name one that does in a copy of the protocol", p.Names.Instrument)
	}
	if err != nil && !input.IsError(err) { // a plugin cannot even report such a name
		return nil, cmp.Or(CheckNames(request.Path), err)
	}
	if err == nil && len(recordings) == 0 {
		return nil, input.Errorf("%s holds no cases", request.Path)
	}
	return recordings, err
}

// Find picks one recorded case by its number within a file or folder.
func (p Player) Find(ctx context.Context, path string, number int) (plugin.Recording, error) {
	recordings, err := p.List(ctx, plugin.ListRequest{Path: path, Quick: true})
	if err != nil {
		return plugin.Recording{}, err
	}
	if number < 0 || number >= len(recordings) {
		return plugin.Recording{}, input.Errorf("there is no case %d in %s: its cases are 0 to %d", number, path, len(recordings)-1)
	}
	return recordings[number], nil
}

// Open describes a case.
func (p Player) Open(ctx context.Context, source plugin.Source) (plugin.Case, error) {
	c, err := p.Instrument.Open(ctx, source)
	return c.Within(p.Geometries).CountingShots(), err
}

// Measure takes actions. With none to take it leaves the instrument alone.
func (p Player) Measure(ctx context.Context, request plugin.MeasureRequest) (plugin.Measurements, error) {
	if len(request.Actions) == 0 {
		return plugin.Measurements{}, nil
	}
	return p.Instrument.Measure(ctx, request)
}

// MeasureAll takes every action that a recording holds.
func (p Player) MeasureAll(ctx context.Context, source plugin.Source, c plugin.Case) (plugin.Measurements, error) {
	return p.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: c.Available(nil), Key: recordingKey(source, "all"), Completing: true})
}

// FromRecording measures a recorded case with the player's instrument.
func (p Player) FromRecording(source plugin.Source) MeasureFunc {
	if p.Lookup {
		return p.fromWholeRecording(source)
	}
	return func(ctx context.Context, _ int, actions []int) (plugin.Measurements, error) {
		return p.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: actions, Key: recordingKey(source, actions)})
	}
}

// fromWholeRecording asks the instrument once, in place of once a round.
func (p Player) fromWholeRecording(source plugin.Source) MeasureFunc {
	var fromMemory MeasureFunc
	return func(ctx context.Context, round int, actions []int) (plugin.Measurements, error) {
		if fromMemory == nil {
			c, err := p.Open(ctx, source)
			if err != nil {
				return plugin.Measurements{}, err
			}
			all, err := p.MeasureAll(ctx, source, c)
			if err != nil {
				return plugin.Measurements{}, err
			}
			fromMemory = FromMemory(all)
		}
		return fromMemory(ctx, round, actions)
	}
}

// FromMemory measures by picking from what has been measured before.
func FromMemory(all plugin.Measurements) MeasureFunc {
	return func(_ context.Context, _ int, actions []int) (plugin.Measurements, error) {
		var rows []int
		picked := plugin.Measurements{Values: array.Bundle{}}
		for _, action := range actions {
			switch row := slices.Index(all.Actions, action); {
			case row >= 0:
				rows, picked.Actions = append(rows, row), append(picked.Actions, action)
			case slices.Contains(all.Unavailable, action):
				picked.Unavailable = append(picked.Unavailable, action)
			default:
				return plugin.Measurements{}, input.Errorf("the action %d was not recorded", action)
			}
		}
		for name, values := range all.Values {
			picked.Values[name] = values.Rows(rows)
		}
		return picked, nil
	}
}

func recordingKey(source plugin.Source, step any) string {
	return fmt.Sprintf("%s[%d]/%v", source.Path, source.Index, step)
}

// Truth is what the instrument knows the case to be.
func (p Player) Truth(ctx context.Context, source plugin.Source) (plugin.Truth, error) {
	var truth plugin.Truth
	err := errors.ErrUnsupported
	if referee, ok := p.Instrument.(plugin.Referee); ok {
		truth, err = referee.Truth(ctx, source)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		return truth, input.Errorf("the instrument %s does not know the truth of its cases", p.Names.Instrument)
	}
	return truth, err
}

// Finish tells the instrument how the run ended, if it cares to know.
func (p Player) Finish(ctx context.Context, request plugin.FinishRequest) error {
	finisher, ok := p.Instrument.(plugin.Finisher)
	if !ok {
		return nil
	}
	if err := finisher.Finish(ctx, request); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
