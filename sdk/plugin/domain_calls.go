package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/suffice-acq/suffice/sdk/array"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// Propose implements [Proposer].
func (r *Remote) Propose(ctx context.Context, q ProposeRequest) (Proposal, error) {
	if q.Settings == nil {
		q.Settings = map[string]any{}
	}
	settings, err := json.Marshal(q.Settings)
	if err != nil {
		return Proposal{}, err
	}
	request := &pb.CallRequest{Method: &pb.CallRequest_Propose{Propose: &pb.ProposeRequest{
		Data: q.Data, SettingsJson: string(settings), Targets: q.Targets, Alpha: q.Alpha, Live: q.Live,
	}}}
	return callRemote(ctx, r, "propose", request, &encoder{}, nil, func(m *pb.CallResponse, _ *decoder) Proposal {
		p := m.GetPropose()
		return Proposal{p.GetSeen(), p.GetPipeline(), p.GetTargets(), p.GetAlpha()}
	})
}

// Export implements [Exporter].
func (r *Remote) Export(ctx context.Context, q ExportRequest) (Files, error) {
	e := r.encoder()
	request := &pb.CallRequest{Method: &pb.CallRequest_Export{Export: &pb.ExportRequest{
		Source: encodeSource(q.Source), Case: e.aCase(q.Case), Measured: e.measurements(q.Measured),
		Estimate: e.array(q.Estimate), Sd: e.array(q.SD), CertificateJson: q.Certificate,
	}}}
	return callRemote(ctx, r, "export", request, e, nil, func(m *pb.CallResponse, d *decoder) Files {
		files := Files{}
		for name, content := range d.bundle(m.GetExport().GetFiles()) {
			files[name] = content.Bytes()
		}
		return files
	})
}

// Draw implements [Drawer].
func (r *Remote) Draw(ctx context.Context, q DrawRequest) (Scene, error) {
	e := r.encoder()
	request := &pb.CallRequest{Method: &pb.CallRequest_Draw{Draw: &pb.DrawRequest{
		Source: encodeSource(q.Source), Case: e.aCase(q.Case), Measured: e.measurements(q.Measured), Estimate: e.array(q.Estimate),
		Sd: e.array(q.SD), Samples: e.array(q.Samples), Truth: e.array(q.Truth), Bounds: q.Bounds, Certified: q.Certified,
	}}}
	return callRemote(ctx, r, "draw", request, e, nil, func(m *pb.CallResponse, d *decoder) (scene Scene) {
		if err := json.Unmarshal([]byte(m.GetDraw().GetSceneJson()), &scene); err != nil {
			d.err = fmt.Errorf("the scene: %w", err)
		}
		return scene
	})
}

// Simulate implements [Simulator].
func (r *Remote) Simulate(ctx context.Context, q SimulateRequest) (Simulation, error) {
	request := &pb.CallRequest{Method: &pb.CallRequest_Simulate{Simulate: &pb.SimulateRequest{
		Dir: q.Dir, Purpose: string(q.Purpose), Cases: int64(q.Cases), Seed: q.Seed,
	}}}
	return callRemote(ctx, r, "simulate", request, &encoder{}, nil, func(m *pb.CallResponse, _ *decoder) Simulation {
		return Simulation{m.GetSimulate().GetPath(), m.GetSimulate().GetTargets()}
	})
}

// Baselines implements [Practitioner].
func (r *Remote) Baselines(ctx context.Context, q BaselinesRequest) ([]Baseline, error) {
	e := r.encoder()
	request := &pb.CallRequest{Method: &pb.CallRequest_Baselines{Baselines: &pb.BaselinesRequest{Case: e.aCase(q.Case), Measured: e.measurements(q.Measured)}}}
	return callRemote(ctx, r, "baselines", request, e, nil, func(m *pb.CallResponse, d *decoder) (baselines []Baseline) {
		for _, b := range m.GetBaselines().GetBaselines() {
			baselines = append(baselines, Baseline{b.Name, converted[int](b.Actions), d.array(b.Estimate)})
		}
		return baselines
	})
}

// dispatchDomain is the plugin's end of the calls above.
func dispatchDomain(ctx context.Context, p Any, request *pb.CallRequest, d *decoder, e *encoder) (*pb.CallResponse, error) {
	switch m := request.Method.(type) {
	case *pb.CallRequest_Propose:
		r := m.Propose
		q := ProposeRequest{Data: r.Data, Targets: r.Targets, Alpha: r.Alpha, Live: r.Live}
		if err := json.Unmarshal([]byte(r.SettingsJson), &q.Settings); err != nil {
			return nil, err
		}
		proposal, err := p.Propose(ctx, q)
		reply := &pb.ProposeResponse{Seen: strings.ToValidUTF8(proposal.Seen, "\uFFFD"), Pipeline: proposal.Pipeline, Targets: proposal.Targets, Alpha: proposal.Alpha}
		return &pb.CallResponse{Result: &pb.CallResponse_Propose{Propose: reply}}, err
	case *pb.CallRequest_Export:
		r := m.Export
		files, err := ifDecoded(ctx, d, p.Export, ExportRequest{
			decodeSource(r.Source), d.aCase(r.Case), d.measurements(r.Measured), d.array(r.Estimate), d.array(r.Sd), r.CertificateJson,
		})
		contents := array.Bundle{}
		for name, content := range files {
			contents[name] = array.New(content)
		}
		return &pb.CallResponse{Result: &pb.CallResponse_Export{Export: &pb.ExportResponse{Files: e.bundle(contents)}}}, err
	case *pb.CallRequest_Draw:
		r := m.Draw
		scene, err := ifDecoded(ctx, d, p.Draw, DrawRequest{
			decodeSource(r.Source), d.aCase(r.Case), d.measurements(r.Measured),
			d.array(r.Estimate), d.array(r.Sd), d.array(r.Samples), d.array(r.Truth), r.Bounds, r.Certified,
		})
		if err != nil {
			return nil, err
		}
		text, err := json.Marshal(scene)
		return &pb.CallResponse{Result: &pb.CallResponse_Draw{Draw: &pb.DrawResponse{SceneJson: string(text)}}}, err
	case *pb.CallRequest_Baselines:
		baselines, err := ifDecoded(ctx, d, p.Baselines, BaselinesRequest{d.aCase(m.Baselines.Case), d.measurements(m.Baselines.Measured)})
		reply := &pb.BaselinesResponse{}
		for _, b := range baselines {
			reply.Baselines = append(reply.Baselines, &pb.Baseline{Name: b.Name, Actions: converted[int64](b.Actions), Estimate: e.array(b.Estimate)})
		}
		return &pb.CallResponse{Result: &pb.CallResponse_Baselines{Baselines: reply}}, err
	case *pb.CallRequest_Simulate:
		r := m.Simulate
		made, err := p.Simulate(ctx, SimulateRequest{r.Dir, Purpose(r.Purpose), int(r.Cases), r.Seed})
		return &pb.CallResponse{Result: &pb.CallResponse_Simulate{Simulate: &pb.SimulateResponse{Path: made.Path, Targets: made.Targets}}}, err
	}
	return nil, errors.ErrUnsupported
}
