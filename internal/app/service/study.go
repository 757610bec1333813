package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
	"github.com/suffice-acq/suffice/workflows"
)

// Calibrate calibrates a protocol on recorded cases, and replaces its current calibration.
// Cases that were finished before, as by a call that was interrupted, are not played again.
func (s *Service) Calibrate(ctx context.Context, p *protocol.Protocol, data string, show func(workflows.Progress)) (*record.Calibration, error) {
	pipeline, err := s.Resolve(ctx, p)
	if err != nil {
		return nil, err
	}
	var id string
	if err := s.study(ctx, workflows.Calibrate, plan(p, pipeline, data), show, &id); err != nil {
		return nil, err
	}
	calibration, err := s.Calibration(ctx, id)
	if err == nil && pipeline.Instrument.Info.Streams {
		err = fixedOrder(p, pipeline, calibration)
	}
	return calibration, err
}

// Evaluate finds what runs of a calibrated protocol would do on cases that its calibration has not seen.
func (s *Service) Evaluate(ctx context.Context, p *protocol.Protocol, data string, show func(workflows.Progress)) (activities.Evaluation, error) {
	return s.EvaluateWith(ctx, p, data, activities.EvaluateOptions{}, show)
}

// EvaluateWith is [Service.Evaluate] with options.
func (s *Service) EvaluateWith(ctx context.Context, p *protocol.Protocol, data string, options activities.EvaluateOptions,
	show func(workflows.Progress)) (e activities.Evaluation, err error) {
	if !(options.Truths >= 0 && options.Truths <= 1) {
		return e, input.Errorf("the share of truths is %v; give one from 0 to 1, such as 0.1", options.Truths)
	}
	if options.Truths > 0 && !options.Stream {
		return e, input.Errorf("truths are shown only to a stream; add --stream")
	}
	pipeline, calibration, err := s.Calibrated(ctx, p)
	if err != nil {
		return e, err
	}
	if _, err := s.Records.RuleFor(ctx, calibration, p.Spec); err != nil {
		return e, err
	}
	study := plan(p, pipeline, data)
	study.Calibration, study.EvaluateOptions = calibration.ID, options
	if !options.Stream {
		return s.evaluate(ctx, workflows.Evaluate, study, show)
	}
	var whole activities.Evaluation
	if options.Scores { // a stream plays no more rounds than its runs would
		plain := study
		plain.EvaluateOptions = activities.EvaluateOptions{Scores: true}
		if whole, err = s.evaluate(ctx, workflows.Evaluate, plain, show); err != nil {
			return e, err
		}
	}
	e, err = s.evaluate(ctx, workflows.Stream, study, show)
	e.Scores = whole.Scores
	return e, err
}

func (s *Service) evaluate(ctx context.Context, procedure any, study activities.Study, show func(workflows.Progress)) (activities.Evaluation, error) {
	var blob record.Blob
	if err := s.study(ctx, procedure, study, show, &blob); err != nil {
		return activities.Evaluation{}, err
	}
	return activities.ReadEvaluation(ctx, s.Records, blob)
}

func plan(p *protocol.Protocol, pipeline *record.Pipeline, data string) activities.Study {
	return activities.Study{Protocol: p.Name, Pipeline: *pipeline.Replaying(), Fingerprint: pipeline.Fingerprint(), Spec: p.Spec, Data: data}
}

func (s *Service) study(ctx context.Context, procedure any, study activities.Study, show func(workflows.Progress), result any) error {
	if study.Renewal == nil && study.Pipeline.Sampler.Queue == "" { // or else it is not read here
		s.warm(study.Pipeline.Instrument)
	}
	b, err := s.connect(ctx)
	if err != nil {
		return err
	}
	shared, err := b.shares(ctx)
	if err != nil {
		return err
	}
	var argument workflows.Study
	if argument.Queue, err = b.ownQueue(ctx, study.Pipeline.Sampler); err != nil {
		return err
	}
	if study.Renewal == nil {
		if study.Data, err = locate(study.Data, shared || argument.Queue != ""); err != nil {
			return err
		}
	}
	if argument.Plan, err = s.Records.Shared().PutJSON(ctx, study); err != nil {
		return err
	}

	serving, stop := context.WithCancel(ctx)
	defer stop()
	queue := b.queue("")
	if shared {
		b.tasks.Go(func() { b.standBy(serving) })
	} else {
		queue += "/own/" + record.NewToken()
		if err := b.serve(serving, queue, true); err != nil {
			return err
		}
	}
	// The finished cases are in the store, so a study that is started again simply takes the place of the first.
	options := startOptions(b.prefix+"/study/"+record.Digest(argument)[:16], queue, enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING)
	execution, err := b.engine.Client.ExecuteWorkflow(ctx, options, procedure, argument)
	if err != nil {
		return err
	}
	waiting, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	go func() { // batches may rightly wait for hours behind others, so no timeout of theirs could tell this
		for argument.Queue != "" && pause.For(waiting, 10*time.Second) == nil {
			if _, err := b.ownQueue(waiting, study.Pipeline.Sampler); input.IsError(err) {
				abandon(err)
			}
		}
	}()
	return b.await(waiting, execution, show, result)
}

// await shows a study's progress until it ends, and ends it if ctx does.
func (b *backend) await(ctx context.Context, execution client.WorkflowRun, show func(workflows.Progress), result any) error {
	id, runID := execution.GetID(), execution.GetRunID()
	watching, stop := context.WithCancel(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		for show != nil && pause.For(watching, 500*time.Millisecond) == nil {
			var progress workflows.Progress
			if answer, err := b.engine.Client.QueryWorkflow(watching, id, runID, workflows.ProgressQuery); err == nil && answer.Get(&progress) == nil {
				show(progress)
			}
		}
	}()
	err := execution.Get(ctx, result)
	stop()
	<-watched
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = b.engine.Client.TerminateWorkflow(ending, id, runID, "interrupted") // or else the next start does
		if cause := context.Cause(ctx); input.IsError(cause) {
			return cause
		}
		return errors.New("interrupted; the same command goes on from the cases that are finished")
	case temporal.IsTerminatedError(err):
		return errors.New("the same command was started elsewhere, and has taken over")
	}
	return activities.FaultOf(err).Explain(ctx, b.records)
}

// locate makes a data path absolute. The data need not be here if other machines will read it.
func locate(data string, elsewhere bool) (string, error) {
	if _, err := os.Stat(data); err != nil && !elsewhere {
		return "", input.Errorf("reading the data: %w", err)
	}
	path, err := filepath.Abs(data)
	if err != nil {
		return "", err
	}
	return path, round.CheckName(path)
}
