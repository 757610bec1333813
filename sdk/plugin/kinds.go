// Package plugin defines the five kinds of plugin, and serves one to suffice from a process of its own.
//
// Data passes as bundles of named arrays. A model, such as "mri.cartesian/v1", names their layout.
//
// Every method may be called from several goroutines at once, and must give the same result for the same request:
// a calibration holds only if a live run behaves as its rollouts did. Nothing that affects a result may live in the
// plugin's memory alone. Take randomness from the request's seed, and pass what the next round needs as State.
package plugin

import (
	"context"
	"iter"

	"github.com/suffice-acq/suffice/sdk/array"
)

// An Instrument describes a case and measures its actions.
type Instrument interface {
	// Open describes a case from what is known before any action is taken. A live instrument waits for one here.
	Open(ctx context.Context, source Source) (Case, error)
	// Measure takes the requested actions and returns them in the requested order.
	Measure(ctx context.Context, request MeasureRequest) (Measurements, error)
}

// A Lister is an instrument that replays recorded cases.
type Lister interface {
	// List names the cases in a file or folder, in a fixed order.
	List(ctx context.Context, request ListRequest) ([]Recording, error)
}

// A Referee is an instrument that knows the truth of a case. Only metrics and Fit ever see its answer.
type Referee interface {
	Truth(ctx context.Context, source Source) (Truth, error)
}

// A Finisher is an instrument that acts on the end of a run, as by stopping a scanner. It may be told twice.
type Finisher interface {
	Finish(ctx context.Context, request FinishRequest) error
}

// A Receiver is a live instrument whose cases may arrive unasked, as a scanner's do.
type Receiver interface {
	// Receive waits for a case. The run that is started for it has the ticket in its [Source].
	Receive(ctx context.Context, request ReceiveRequest) (ticket string, err error)
}

// A Sequencer is an instrument whose device numbers its actions in its own way, or takes some twice as a check.
type Sequencer interface {
	// Sequence turns a calibrated order into what the device is given, which "suffice order" prints.
	Sequence(ctx context.Context, request SequenceRequest) ([]int, error)
}

// A Sampler draws from the posterior given the measurements so far.
type Sampler interface {
	Sample(ctx context.Context, request SampleRequest) (Posterior, error)
}

// An Estimator reconstructs the unknown. Its estimate replaces the sampler's, and is bounded with the sampler's samples.
type Estimator interface {
	Estimate(ctx context.Context, request EstimateRequest) (array.Array, error)
}

// A Metric scores an estimate against each of a batch of references.
type Metric interface {
	Score(ctx context.Context, request ScoreRequest) ([]float64, error)
}

// A Policy chooses the next actions: untaken ones, whose costs add up to no more than the budget.
type Policy interface {
	Choose(ctx context.Context, request ChooseRequest) ([]int, error)
}

// A Fitter is a sampler, estimator or policy that learns from training cases.
// What it returns comes back as [Config.Learned] whenever the plugin is launched under that calibration.
type Fitter interface {
	// Fit may range over the examples once.
	Fit(ctx context.Context, examples iter.Seq2[Example, error]) (array.Bundle, error)
}
