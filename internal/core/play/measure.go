package play

import (
	"context"
	"errors"
	"fmt"

	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// List names the recorded cases in a file or folder. There is at least one.
func (p Player) List(ctx context.Context, request plugin.ListRequest) ([]plugin.Recording, error) {
	recordings, err := call(ctx, p, &p.Pipeline.Instrument, func(i host.Plugin) ([]plugin.Recording, error) { return i.List(ctx, request) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, input.Errorf("the instrument %s does not play recorded data; to calibrate or replay, name one that does in a copy of the protocol", p.Pipeline.Instrument.Info.Name)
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
	c, err := call(ctx, p, &p.Pipeline.Instrument, func(i host.Plugin) (plugin.Case, error) { return i.Open(ctx, source) })
	if err == nil && c.Model != p.Pipeline.Model {
		err = Failure{fmt.Errorf("the instrument %s declares the model %s, but its case has %q", p.Pipeline.Instrument.Info.Name, p.Pipeline.Model, c.Model)}
	}
	return c.Within(p.Pipeline.Geometries), err
}

// Measure takes actions. With none to take it leaves the instrument alone.
func (p Player) Measure(ctx context.Context, request plugin.MeasureRequest) (plugin.Measurements, error) {
	if len(request.Actions) == 0 {
		return plugin.Measurements{}, nil
	}
	return call(ctx, p, &p.Pipeline.Instrument, func(i host.Plugin) (plugin.Measurements, error) {
		measured, err := i.Measure(ctx, request)
		request.Repeat = true
		return measured, err
	})
}

// MeasureAll takes every action that a recording holds.
func (p Player) MeasureAll(ctx context.Context, source plugin.Source, c plugin.Case) (plugin.Measurements, error) {
	return p.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: c.Untaken(nil), Key: recordingKey(source, "all"), Completing: true})
}

func recordingKey(source plugin.Source, step any) string {
	return fmt.Sprintf("%s[%d]/%v", source.Path, source.Index, step)
}

// Truth is what the instrument knows the case to be.
func (p Player) Truth(ctx context.Context, source plugin.Source) (plugin.Truth, error) {
	truth, err := call(ctx, p, &p.Pipeline.Instrument, func(i host.Plugin) (plugin.Truth, error) { return i.Truth(ctx, source) })
	if errors.Is(err, errors.ErrUnsupported) {
		err = input.Errorf("the instrument %s does not know the truth of its cases", p.Pipeline.Instrument.Info.Name)
	}
	return truth, err
}

// Finish tells the instrument how the run ended, if it cares to know.
func (p Player) Finish(ctx context.Context, request plugin.FinishRequest) error {
	_, err := call(ctx, p, &p.Pipeline.Instrument, func(i host.Plugin) (any, error) { return nil, i.Finish(ctx, request) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}
