package plugin

import (
	"context"

	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// dispatch decodes a request, calls the method that it names, and encodes the result.
func dispatch(host hostStream, p Any, request *pb.CallRequest, d *decoder, e *encoder) (*pb.CallResponse, error) {
	ctx := host.Context()
	switch m := request.Method.(type) {
	case *pb.CallRequest_Open:
		c, err := p.Open(ctx, decodeSource(m.Open))
		return &pb.CallResponse{Result: &pb.CallResponse_Open{Open: e.aCase(c)}}, err
	case *pb.CallRequest_Measure:
		r := m.Measure
		measured, err := p.Measure(ctx, MeasureRequest{decodeSource(r.Source), converted[int](r.Actions), r.Key, r.Repeat, r.Completing})
		return &pb.CallResponse{Result: &pb.CallResponse_Measure{Measure: e.measurements(measured)}}, err
	case *pb.CallRequest_List:
		recordings, err := p.List(ctx, ListRequest{m.List.Path, m.List.Quick})
		return &pb.CallResponse{Result: &pb.CallResponse_List{List: encodeRecordings(recordings)}}, err
	case *pb.CallRequest_Truth:
		truth, err := p.Truth(ctx, decodeSource(m.Truth))
		return &pb.CallResponse{Result: &pb.CallResponse_Truth{Truth: e.truth(truth)}}, err
	case *pb.CallRequest_Finish:
		r := m.Finish
		finish := FinishRequest{decodeSource(r.Source), r.Cleared, r.CertificateJson, d.array(r.Estimate), d.array(r.Sd)}
		if d.err != nil {
			return nil, d.err
		}
		return &pb.CallResponse{Result: &pb.CallResponse_Finish{Finish: &pb.FinishResponse{}}}, p.Finish(ctx, finish)
	case *pb.CallRequest_Receive:
		ticket, err := p.Receive(ctx, ReceiveRequest{m.Receive.Names})
		return &pb.CallResponse{Result: &pb.CallResponse_Receive{Receive: &pb.ReceiveResponse{Ticket: ticket}}}, err
	case *pb.CallRequest_Sequence:
		r := m.Sequence
		order, err := ifDecoded(ctx, d, p.Sequence, SequenceRequest{d.aCase(r.Case), converted[int](r.Order), converted[int](r.RoundEnds)})
		return &pb.CallResponse{Result: &pb.CallResponse_Sequence{Sequence: &pb.ChooseResponse{Actions: converted[int64](order)}}}, err
	case *pb.CallRequest_Sample:
		r := m.Sample
		posterior, err := ifDecoded(ctx, d, p.Sample, SampleRequest{d.aCase(r.Case), d.measurements(r.Measured), d.bundle(r.State), r.Seed})
		return &pb.CallResponse{Result: &pb.CallResponse_Sample{Sample: e.posterior(posterior)}}, err
	case *pb.CallRequest_Estimate:
		r := m.Estimate
		estimate, err := ifDecoded(ctx, d, p.Estimate, EstimateRequest{d.aCase(r.Case), d.measurements(r.Measured), r.Seed})
		return &pb.CallResponse{Result: &pb.CallResponse_Estimate{Estimate: e.array(estimate)}}, err
	case *pb.CallRequest_Score:
		r := m.Score
		scores, err := ifDecoded(ctx, d, p.Score, ScoreRequest{d.aCase(r.Case), d.array(r.Estimate), d.array(r.References), d.bundle(r.Extra)})
		return &pb.CallResponse{Result: &pb.CallResponse_Score{Score: &pb.ScoreResponse{Scores: scores}}}, err
	case *pb.CallRequest_Choose:
		r := m.Choose
		chosen, err := ifDecoded(ctx, d, p.Choose, ChooseRequest{d.aCase(r.Case), d.measurements(r.Measured), d.posterior(r.Posterior), r.Budget, r.Seed})
		return &pb.CallResponse{Result: &pb.CallResponse_Choose{Choose: &pb.ChooseResponse{Actions: converted[int64](chosen)}}}, err
	case *pb.CallRequest_Fit:
		learned, err := p.Fit(ctx, host.examples)
		return &pb.CallResponse{Result: &pb.CallResponse_Fit{Fit: &pb.FitResponse{Learned: e.bundle(learned)}}}, err
	case *pb.CallRequest_Value:
		values, err := ifDecoded(ctx, d, p.Value, ValueRequest{d.aCase(m.Value.Case), d.array(m.Value.Arrays)})
		return &pb.CallResponse{Result: &pb.CallResponse_Value{Value: &pb.ScoreResponse{Scores: values}}}, err
	}
	return dispatchDomain(ctx, p, request, d, e)
}

func ifDecoded[Q, R any](ctx context.Context, d *decoder, method func(context.Context, Q) (R, error), request Q) (none R, _ error) {
	if d.err != nil {
		return none, d.err
	}
	return method(ctx, request)
}
