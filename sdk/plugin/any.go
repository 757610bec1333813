package plugin

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime/debug"

	"github.com/suffice-acq/suffice/sdk/array"
)

// Any is a plugin as its caller sees it, with the methods of every kind.
// Those that the plugin lacks return an error that wraps [errors.ErrUnsupported].
type Any interface {
	Instrument
	Lister
	Referee
	Finisher
	Receiver
	Sequencer
	Sampler
	Estimator
	Metric
	Policy
	Fitter
	Proposer
	Exporter
	Drawer
	Simulator
	Practitioner
	Valuer
}

// Make makes the plugin in this process. Its panics become errors.
func (d Definition) Make(ctx context.Context, config Config) (Any, error) {
	return d.make(ctx, config)
}

func (d Definition) make(ctx context.Context, config Config) (_ local, err error) {
	defer recovered(&err)
	value, err := d.New(ctx, config)
	return local{value}, err
}

type local struct{ value any }

func (l local) Open(ctx context.Context, source Source) (Case, error) {
	return callLocal(ctx, l, Instrument.Open, source)
}

func (l local) Measure(ctx context.Context, request MeasureRequest) (Measurements, error) {
	return callLocal(ctx, l, Instrument.Measure, request)
}

func (l local) List(ctx context.Context, request ListRequest) ([]Recording, error) {
	return callLocal(ctx, l, Lister.List, request)
}

func (l local) Truth(ctx context.Context, source Source) (Truth, error) {
	return callLocal(ctx, l, Referee.Truth, source)
}

func (l local) Finish(ctx context.Context, request FinishRequest) (err error) {
	defer recovered(&err)
	if finisher, ok := l.value.(Finisher); ok {
		return finisher.Finish(ctx, request)
	}
	return errors.ErrUnsupported
}

func (l local) Receive(ctx context.Context, request ReceiveRequest) (string, error) {
	return callLocal(ctx, l, Receiver.Receive, request)
}

func (l local) Sequence(ctx context.Context, request SequenceRequest) ([]int, error) {
	return callLocal(ctx, l, Sequencer.Sequence, request)
}

func (l local) Sample(ctx context.Context, request SampleRequest) (Posterior, error) {
	return callLocal(ctx, l, Sampler.Sample, request)
}

func (l local) Estimate(ctx context.Context, request EstimateRequest) (array.Array, error) {
	return callLocal(ctx, l, Estimator.Estimate, request)
}

func (l local) Score(ctx context.Context, request ScoreRequest) ([]float64, error) {
	if is[Valuer](l) {
		return taskErrors(ctx, l, request)
	}
	return callLocal(ctx, l, Metric.Score, request)
}

func (l local) Value(ctx context.Context, request ValueRequest) ([]float64, error) {
	return callLocal(ctx, l, Valuer.Value, request)
}

func (l local) Propose(ctx context.Context, request ProposeRequest) (Proposal, error) {
	return callLocal(ctx, l, Proposer.Propose, request)
}

func (l local) Export(ctx context.Context, request ExportRequest) (Files, error) {
	return callLocal(ctx, l, Exporter.Export, request)
}

func (l local) Draw(ctx context.Context, request DrawRequest) (Scene, error) {
	return callLocal(ctx, l, Drawer.Draw, request)
}

func (l local) Baselines(ctx context.Context, request BaselinesRequest) ([]Baseline, error) {
	return callLocal(ctx, l, Practitioner.Baselines, request)
}

func (l local) Simulate(ctx context.Context, request SimulateRequest) (Simulation, error) {
	return callLocal(ctx, l, Simulator.Simulate, request)
}

func (l local) Choose(ctx context.Context, request ChooseRequest) ([]int, error) {
	return callLocal(ctx, l, Policy.Choose, request)
}

func (l local) Fit(ctx context.Context, examples iter.Seq2[Example, error]) (array.Bundle, error) {
	return callLocal(ctx, l, Fitter.Fit, examples)
}

// methods lists what the value can do, under the names of the protocol.
func (l local) methods() []string {
	var names []string
	for name, has := range map[string]bool{
		"open": is[Instrument](l), "measure": is[Instrument](l), "list": is[Lister](l), "truth": is[Referee](l),
		"finish": is[Finisher](l), "sample": is[Sampler](l), "estimate": is[Estimator](l), "score": is[Metric](l) || is[Valuer](l),
		"choose": is[Policy](l), "fit": is[Fitter](l), "value": is[Valuer](l), "receive": is[Receiver](l), "sequence": is[Sequencer](l),
		"propose": is[Proposer](l), "export": is[Exporter](l), "draw": is[Drawer](l), "simulate": is[Simulator](l),
		"baselines": is[Practitioner](l),
	} {
		if has {
			names = append(names, name)
		}
	}
	return names
}

func is[I any](l local) bool {
	_, ok := l.value.(I)
	return ok
}

func callLocal[I, Q, R any](ctx context.Context, l local, method func(I, context.Context, Q) (R, error), request Q) (reply R, err error) {
	defer recovered(&err)
	if value, ok := l.value.(I); ok {
		return method(value, ctx, request)
	}
	return reply, errors.ErrUnsupported
}

func recovered(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
