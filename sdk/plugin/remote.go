package plugin

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// A Remote is an instance of a plugin in another process. It implements [Any], with replies as they came: see [Checked].
type Remote struct {
	client   *Client
	instance uint32
	methods  []string
}

// Has reports whether the plugin has a method, given in lower case.
func (r *Remote) Has(method string) bool { return slices.Contains(r.methods, method) }

func (r *Remote) encoder() *encoder { return &encoder{byFile: r.client.opensFiles.Load()} }

// Open implements [Instrument].
func (r *Remote) Open(ctx context.Context, source Source) (Case, error) {
	request := &pb.CallRequest{Method: &pb.CallRequest_Open{Open: encodeSource(source)}}
	return callRemote(ctx, r, "open", request, &encoder{}, nil, func(m *pb.CallResponse, d *decoder) Case { return d.aCase(m.GetOpen()) })
}

// Measure implements [Instrument].
func (r *Remote) Measure(ctx context.Context, q MeasureRequest) (Measurements, error) {
	request := &pb.CallRequest{Method: &pb.CallRequest_Measure{Measure: &pb.MeasureRequest{
		Source: encodeSource(q.Source), Actions: converted[int64](q.Actions), Key: q.Key, Repeat: q.Repeat, Completing: q.Completing,
	}}}
	return callRemote(ctx, r, "measure", request, &encoder{}, nil, func(m *pb.CallResponse, d *decoder) Measurements {
		return d.measurements(m.GetMeasure())
	})
}

// List implements [Lister].
func (r *Remote) List(ctx context.Context, q ListRequest) ([]Recording, error) {
	request := &pb.CallRequest{Method: &pb.CallRequest_List{List: &pb.ListRequest{Path: q.Path, Quick: q.Quick}}}
	return callRemote(ctx, r, "list", request, &encoder{}, nil, func(m *pb.CallResponse, _ *decoder) []Recording {
		return decodeRecordings(m.GetList())
	})
}

// Truth implements [Referee].
func (r *Remote) Truth(ctx context.Context, source Source) (Truth, error) {
	request := &pb.CallRequest{Method: &pb.CallRequest_Truth{Truth: encodeSource(source)}}
	return callRemote(ctx, r, "truth", request, &encoder{}, nil, func(m *pb.CallResponse, d *decoder) Truth { return d.truth(m.GetTruth()) })
}

// Finish implements [Finisher].
func (r *Remote) Finish(ctx context.Context, q FinishRequest) error {
	e := r.encoder()
	request := &pb.CallRequest{Method: &pb.CallRequest_Finish{Finish: &pb.FinishRequest{
		Source: encodeSource(q.Source), Cleared: q.Cleared, CertificateJson: q.Certificate, Estimate: e.array(q.Estimate), Sd: e.array(q.SD),
	}}}
	_, err := callRemote(ctx, r, "finish", request, e, nil, func(*pb.CallResponse, *decoder) any { return nil })
	return err
}

// Receive implements [Receiver].
func (r *Remote) Receive(ctx context.Context, q ReceiveRequest) (string, error) {
	request := &pb.CallRequest{Method: &pb.CallRequest_Receive{Receive: &pb.ReceiveRequest{Names: q.Names}}}
	return callRemote(ctx, r, "receive", request, &encoder{}, nil, func(m *pb.CallResponse, _ *decoder) string { return m.GetReceive().GetTicket() })
}

// Sequence implements [Sequencer].
func (r *Remote) Sequence(ctx context.Context, q SequenceRequest) ([]int, error) {
	e := r.encoder()
	request := &pb.CallRequest{Method: &pb.CallRequest_Sequence{Sequence: &pb.SequenceRequest{
		Case: e.aCase(q.Case), Order: converted[int64](q.Order), RoundEnds: converted[int64](q.RoundEnds),
	}}}
	return callRemote(ctx, r, "sequence", request, e, nil, func(m *pb.CallResponse, _ *decoder) []int { return converted[int](m.GetSequence().GetActions()) })
}

// Sample implements [Sampler].
func (r *Remote) Sample(ctx context.Context, q SampleRequest) (Posterior, error) {
	e := r.encoder()
	request := &pb.CallRequest{Method: &pb.CallRequest_Sample{Sample: &pb.SampleRequest{
		Case: e.aCase(q.Case), Measured: e.measurements(q.Measured), State: e.bundle(q.State), Seed: q.Seed,
	}}}
	return callRemote(ctx, r, "sample", request, e, nil, func(m *pb.CallResponse, d *decoder) Posterior { return d.posterior(m.GetSample()) })
}

// Estimate implements [Estimator].
func (r *Remote) Estimate(ctx context.Context, q EstimateRequest) (array.Array, error) {
	e := r.encoder()
	request := &pb.CallRequest{Method: &pb.CallRequest_Estimate{Estimate: &pb.EstimateRequest{
		Case: e.aCase(q.Case), Measured: e.measurements(q.Measured), Seed: q.Seed,
	}}}
	return callRemote(ctx, r, "estimate", request, e, nil, func(m *pb.CallResponse, d *decoder) array.Array { return d.array(m.GetEstimate()) })
}

// Score implements [Metric].
func (r *Remote) Score(ctx context.Context, q ScoreRequest) ([]float64, error) {
	e := r.encoder()
	request := &pb.CallRequest{Method: &pb.CallRequest_Score{Score: &pb.ScoreRequest{
		Case: e.aCase(q.Case), Estimate: e.array(q.Estimate), References: e.array(q.References), Extra: e.bundle(q.Extra),
	}}}
	return callRemote(ctx, r, "score", request, e, nil, func(m *pb.CallResponse, _ *decoder) []float64 { return m.GetScore().GetScores() })
}

// Value implements [Valuer].
func (r *Remote) Value(ctx context.Context, q ValueRequest) ([]float64, error) {
	e := r.encoder()
	request := &pb.CallRequest{Method: &pb.CallRequest_Value{Value: &pb.ValueRequest{Case: e.aCase(q.Case), Arrays: e.array(q.Arrays)}}}
	return callRemote(ctx, r, "value", request, e, nil, func(m *pb.CallResponse, _ *decoder) []float64 { return m.GetValue().GetScores() })
}

// Choose implements [Policy].
func (r *Remote) Choose(ctx context.Context, q ChooseRequest) ([]int, error) {
	e := r.encoder()
	request := &pb.CallRequest{Method: &pb.CallRequest_Choose{Choose: &pb.ChooseRequest{
		Case: e.aCase(q.Case), Measured: e.measurements(q.Measured), Posterior: e.posterior(q.Posterior), Budget: q.Budget, Seed: q.Seed,
	}}}
	return callRemote(ctx, r, "choose", request, e, nil, func(m *pb.CallResponse, _ *decoder) []int {
		return converted[int](m.GetChoose().GetActions())
	})
}

// Fit implements [Fitter]. An error among the examples ends the fit, and is returned as it is.
func (r *Remote) Fit(ctx context.Context, examples iter.Seq2[Example, error]) (array.Bundle, error) {
	pull, stop := iter.Pull2(examples)
	defer stop()
	next := func() (*pb.CallRequest, *encoder, error) {
		e, answer := &encoder{}, &pb.NextExampleResponse{}
		example, err, ok := pull()
		if ok {
			answer.Example = e.example(example)
		}
		return &pb.CallRequest{Instance: r.instance, Method: &pb.CallRequest_NextExample{NextExample: answer}}, e, err
	}
	request := &pb.CallRequest{Method: &pb.CallRequest_Fit{Fit: &pb.FitRequest{}}}
	return callRemote(ctx, r, "fit", request, &encoder{}, next, func(m *pb.CallResponse, d *decoder) array.Bundle {
		return d.bundle(m.GetFit().GetLearned())
	})
}

// results is the oneof of a response, whose fields are named like the methods.
var results = (&pb.CallResponse{}).ProtoReflect().Descriptor().Oneofs().ByName("result")

func callRemote[R any](ctx context.Context, r *Remote, method string, request *pb.CallRequest, e *encoder, next followUp,
	decode func(*pb.CallResponse, *decoder) R,
) (none R, _ error) {
	if !r.Has(method) {
		return none, fmt.Errorf("%w: the plugin has no method %s", errors.ErrUnsupported, method)
	}
	request.Instance = r.instance
	response, d, err := r.client.call(ctx, request, e, next)
	if err != nil {
		return none, err
	}
	if result := response.ProtoReflect().WhichOneof(results); result == nil || string(result.Name()) != method {
		return none, fmt.Errorf("%w: the response to %s must set the field of that name, or failure", ErrBadReply, method)
	}
	reply := decode(response, d)
	if errors.Is(d.err, ram.ErrShort) { // which is no fault of the plugin's
		return none, d.err
	}
	if d.err != nil {
		return none, fmt.Errorf("%w: %w", ErrBadReply, d.err)
	}
	return reply, nil
}
