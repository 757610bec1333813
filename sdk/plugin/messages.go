package plugin

import (
	"errors"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

func encodeSource(s Source) *pb.Source {
	return &pb.Source{Path: s.Path, Index: int64(s.Index), Run: s.Run, Ticket: s.Ticket}
}

func decodeSource(m *pb.Source) Source {
	return Source{Path: m.GetPath(), Index: int(m.GetIndex()), Run: m.GetRun(), Ticket: m.GetTicket()}
}

func encodeRecordings(recordings []Recording) *pb.ListResponse {
	m := &pb.ListResponse{Recordings: make([]*pb.Recording, len(recordings))}
	for i, r := range recordings {
		m.Recordings[i] = &pb.Recording{Source: encodeSource(r.Source), Name: r.Name, Group: r.Group, Digest: r.Digest, Time: r.Time}
	}
	return m
}

func decodeRecordings(m *pb.ListResponse) []Recording {
	recordings := make([]Recording, len(m.GetRecordings()))
	for i, r := range m.GetRecordings() {
		recordings[i] = Recording{Source: decodeSource(r.Source), Name: r.Name, Group: r.Group, Digest: r.Digest, Time: r.Time}
	}
	return recordings
}

func (e *encoder) aCase(c Case) *pb.Case {
	m := &pb.Case{Model: c.Model, Geometry: c.Geometry, Unit: c.Unit, Caveats: c.Caveats, Setup: e.bundle(c.Setup)}
	m.Shape, m.Actions = converted[int64](c.Shape), make([]*pb.Action, len(c.Actions))
	actions := make([]pb.Action, len(c.Actions)) // in one allocation
	for i, a := range c.Actions {
		actions[i] = pb.Action{Id: int64(a.ID), Cost: a.Cost, Name: a.Name, Exclusive: a.Exclusive, Unavailable: a.Unavailable}
		m.Actions[i] = &actions[i]
	}
	m.Side, m.Spacing, m.Stratum, m.SecondsPerCost = e.bundle(c.Side), c.Spacing, c.Stratum, c.SecondsPerCost
	m.Anywhere, m.Series = c.Anywhere, c.Series
	for _, component := range c.Components {
		m.Components = append(m.Components, &pb.Component{Name: component.Name, Unit: component.Unit})
	}
	return m
}

func (d *decoder) aCase(m *pb.Case) Case {
	c := Case{Model: m.GetModel(), Geometry: m.GetGeometry(), Unit: m.GetUnit(), Caveats: m.GetCaveats(), Setup: d.bundle(m.GetSetup())}
	if len(m.GetShape()) > 0 {
		c.Shape = converted[int](m.Shape)
	}
	c.Actions = make([]Action, len(m.GetActions()))
	for i, a := range m.GetActions() {
		c.Actions[i] = Action{ID: int(a.Id), Cost: a.Cost, Name: a.Name, Exclusive: a.Exclusive, Unavailable: a.Unavailable}
	}
	c.Side, c.Spacing, c.Stratum, c.SecondsPerCost = d.bundle(m.GetSide()), m.GetSpacing(), m.GetStratum(), m.GetSecondsPerCost()
	c.Anywhere, c.Series = m.GetAnywhere(), m.GetSeries()
	for _, component := range m.GetComponents() {
		c.Components = append(c.Components, Component{component.Name, component.Unit})
	}
	return c
}

func (e *encoder) measurements(m Measurements) *pb.Measurements {
	return &pb.Measurements{
		Actions: converted[int64](m.Actions), Values: e.bundle(m.Values), Unavailable: converted[int64](m.Unavailable), Repeated: converted[int64](m.Repeated),
	}
}

func (d *decoder) measurements(m *pb.Measurements) Measurements {
	measured := Measurements{Actions: converted[int](m.GetActions()), Values: d.bundle(m.GetValues())}
	if len(m.GetUnavailable()) > 0 {
		measured.Unavailable = converted[int](m.Unavailable)
	}
	if len(m.GetRepeated()) > 0 {
		measured.Repeated = converted[int](m.Repeated)
	}
	return measured
}

func (e *encoder) truth(t Truth) *pb.Truth {
	return &pb.Truth{Value: e.array(t.Value), Extra: e.bundle(t.Extra)}
}

func (d *decoder) truth(m *pb.Truth) Truth {
	return Truth{Value: d.array(m.GetValue()), Extra: d.bundle(m.GetExtra())}
}

func (e *encoder) posterior(p Posterior) *pb.Posterior {
	m := &pb.Posterior{Samples: e.array(p.Samples), Estimate: e.array(p.Estimate), Features: p.Features, State: e.bundle(p.State)}
	if p.Surprise != nil {
		m.Surprise = &pb.Surprise{Actions: withKeys[int64](p.Surprise)}
	}
	if w := p.Witness; w != nil {
		m.Witness = &pb.Witness{Action: int64(w.Action), Expected: e.bundle(w.Expected), Tolerance: w.Tolerance}
	}
	return m
}

func (d *decoder) posterior(m *pb.Posterior) Posterior {
	p := Posterior{Samples: d.array(m.GetSamples()), Estimate: d.array(m.GetEstimate()), Features: m.GetFeatures(), State: d.bundle(m.GetState())}
	if m.GetSurprise() != nil {
		p.Surprise = withKeys[int](m.Surprise.Actions)
	}
	if w := m.GetWitness(); w != nil {
		p.Witness = &Witness{int(w.Action), d.bundle(w.Expected), w.Tolerance}
	}
	return p
}

// withKeys converts the keys of a map by action.
func withKeys[To, From int | int64](values map[From]float64) map[To]float64 {
	converted := make(map[To]float64, len(values))
	for id, value := range values {
		converted[To(id)] = value
	}
	return converted
}

func (e *encoder) example(x Example) *pb.Example {
	return &pb.Example{Case: e.aCase(x.Case), Group: x.Group, Measured: e.measurements(x.Measured), Truth: e.truth(x.Truth)}
}

func (d *decoder) example(m *pb.Example) Example {
	return Example{Case: d.aCase(m.Case), Group: m.Group, Measured: d.measurements(m.Measured), Truth: d.truth(m.Truth)}
}

// sentinels are the errors that keep their identity across the wire, in order of precedence.
var sentinels = []struct {
	kind pb.FailureKind
	err  error
}{
	{pb.FailureKind_FAILURE_KIND_UNSURE, ErrUnsure},
	{pb.FailureKind_FAILURE_KIND_WITHHELD, ErrWithheld},
	{pb.FailureKind_FAILURE_KIND_UNSUPPORTED, errors.ErrUnsupported},
}

func encodeFailure(err error) *pb.Failure {
	m := &pb.Failure{Message: strings.ToValidUTF8(err.Error(), "\uFFFD")}
	for _, s := range sentinels {
		if errors.Is(err, s.err) {
			m.Kind = s.kind
			return m
		}
	}
	if input.IsError(err) {
		m.Kind = pb.FailureKind_FAILURE_KIND_BAD_INPUT
	}
	return m
}

func decodeFailure(m *pb.Failure) error {
	for _, s := range sentinels {
		if m.Kind == s.kind {
			return failure{m.Message, s.err}
		}
	}
	if m.Kind == pb.FailureKind_FAILURE_KIND_BAD_INPUT {
		return input.Errorf("%s", m.Message)
	}
	return errors.New(m.Message)
}

// A failure has the plugin's own words, and the identity of a sentinel.
type failure struct {
	message  string
	sentinel error
}

func (f failure) Error() string { return f.message }
func (f failure) Unwrap() error { return f.sentinel }
