package service

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"reflect"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// A Start asks for a run.
type Start struct {
	Protocol *protocol.Protocol
	Data     string // empty for a live case
	Case     int
	ID       string // empty for a new one
	By       string
	// Ticket is the instrument's name for a case that has arrived unasked.
	Ticket string
	Down   []string // the names or IDs of actions that are unavailable
	After  string   // the run that this one follows in a series
	// Unattended says that no command waits for the run, and so nobody is there to resume it.
	Unattended bool
}

// Start begins a run, and returns its ID without waiting for it.
// Given the ID of an existing run it starts no other: it resumes that one, if its process has died.
func (s *Service) Start(ctx context.Context, start Start) (string, error) {
	id := cmp.Or(start.ID, time.Now().UTC().Format("20060102-150405-")+record.NewToken()[:6])
	if err := record.CheckID(id); err != nil {
		return "", err
	}
	run, token := s.Records.Run(id), record.NewToken()
	request, err := run.Request().Get(ctx)
	if record.IsMissing(err) {
		if err := s.Records.RestoreIndex(ctx); err != nil { // before a new entry hides that the others are gone
			return "", err
		}
		request, err = s.request(ctx, start)
		if err == nil && start.After != "" {
			err = s.followOn(ctx, run, &request, start.After)
		}
		if err == nil {
			request.Format, request.ID, request.Token = record.Format, id, token
			request.Ticket = start.Ticket
			request, err = run.Request().PutIfAbsent(ctx, request)
		}
	}
	if err != nil {
		return "", err
	}
	if request.ID != id { // some file systems ignore case
		return "", refuse(ErrConflict, "there is a run %q, which this store cannot tell from %q; choose another ID", request.ID, id)
	}
	if request.Token != token {
		if err := s.same(ctx, start, &request); err != nil {
			return "", err
		}
		request.Unattended = request.Unattended || start.Unattended
		return id, s.resume(ctx, &record.History{Run: run, Request: &request})
	}
	if err := run.Index(ctx, request.Started); err != nil {
		return "", err
	}
	return id, s.launch(ctx, &request, false)
}

func (s *Service) request(ctx context.Context, start Start) (record.Request, error) {
	p := start.Protocol
	pipeline, calibration, err := s.Calibrated(ctx, p)
	if err != nil {
		return record.Request{}, err
	}
	if start.Data != "" && !pipeline.Asks {
		pipeline = pipeline.Replaying()
	}
	if pipeline.Instrument.Info.Streams {
		if err := fixedOrder(p, pipeline, calibration); err != nil {
			return record.Request{}, err
		}
	}
	// Such a run takes its case from the calibration, and with it which sensors are exclusive.
	if pipeline.Asks && start.Data == "" && !maps.EqualFunc(pipeline.Replay.Settings, calibration.Pipeline.Replay.Settings, reflect.DeepEqual) {
		return record.Request{}, changed(p, []string{"the instrument's settings are not those with which the case to ask for was described"})
	}
	if _, err := record.FindActions(calibration.Geometries[0].Example.Case, start.Down); err != nil && len(calibration.Geometries) == 1 {
		return record.Request{}, err
	}
	rule, blob, err := s.Rule(ctx, calibration, p.Spec)
	if err != nil {
		return record.Request{}, err
	}
	request := record.Request{
		Started: time.Now().UTC(), By: start.By, Protocol: p.Name, Data: start.Data, Case: start.Case, Pipeline: *pipeline, Spec: p.Spec,
		Oversight: p.Oversight, Down: start.Down, Calibration: calibration.ID, Features: calibration.Features, Rule: blob, Unattended: start.Unattended,
	}
	if calibration.Renewal != nil {
		request.Root = calibration.Root()
	}
	if err := s.oversee(ctx, &request, rule); err != nil {
		return request, err
	}
	s.warm(pipeline.Sampler)
	if request.IsReplay() { // a live instrument is left alone until there is a run
		s.warm(pipeline.Instrument)
	}
	err = s.place(ctx, start, &request)
	return request, err
}

// AuditDraw gives the uniform number that decides whether a run is audited. Only tests replace it.
var AuditDraw = rand.Float64

// oversee draws whether a run is audited, before anything is measured, and gives it the monitor's correction.
func (s *Service) oversee(ctx context.Context, request *record.Request, rule *conformal.Rule) error {
	state, err := s.Records.Monitor(request.Monitor()).State(ctx)
	if err != nil {
		return err
	}
	request.Audited = AuditDraw() < request.AuditChance()
	if state.Alarm() != nil {
		request.Audited, request.Alarm = true, state.Objection(request.Calibration)
	}
	if resets := record.Resets(state); len(resets) > 0 {
		request.Reset = &resets[len(resets)-1]
	}
	if request.Unattended && state.Due(request.Spec) != nil {
		s.renewSoon(*request)
	}
	request.Correction = state.Correction(request.Spec, request.Oversight.Audit)
	request.Stop, err = rule.Corrected(request.Correction)
	return err
}

// place settles who serves a run, and where its data is.
func (s *Service) place(ctx context.Context, start Start, request *record.Request) error {
	b, err := s.connect(ctx)
	if err != nil {
		return err
	}
	pipeline := &request.Pipeline
	request.Home = b.home
	// A live instrument is attached to one machine: that of its queue, or else this one.
	if start.Data != "" || pipeline.Asks || pipeline.Instrument.Queue != "" {
		if request.Shared, err = b.shares(ctx); err != nil {
			return err
		}
	}
	for _, queued := range []record.Plugin{pipeline.Instrument, pipeline.Sampler} {
		if _, err := b.ownQueue(ctx, queued); err != nil {
			return err
		}
	}
	if start.Data != "" {
		request.Data, err = locate(start.Data, request.Shared || pipeline.Instrument.Queue != "")
	} else if start.Case != 0 {
		err = input.Errorf("--case counts within --data, which is not given")
	}
	return err
}
