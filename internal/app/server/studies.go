package server

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
	"github.com/suffice-acq/suffice/workflows"
)

const eventStream = "text/event-stream"

func (s *Server) studyRoutes() []route {
	const events = `. With "Accept: text/event-stream" the events are "progress", and at last "result" or "error"`
	return []route{
		{
			pattern: "POST /calibrations", name: "calibrate", summary: "Calibrate a protocol, and replace its current calibration" + events,
			handler: withProgress(s.calibrate), request: api.Study{}, reply: calibration{},
		},
		{
			pattern: "POST /evaluations", name: "evaluate", summary: "Measure a protocol's coverage and cost on unseen cases" + events,
			handler: withProgress(s.evaluate), request: api.EvaluationRequest{}, reply: api.Evaluated{},
		},
		{
			pattern: "POST /comparisons", name: "compare", summary: "Evaluate several protocols on the same cases, and pair their results" + events,
			handler: withProgress(s.compare), request: api.ComparisonRequest{}, reply: api.Comparison{},
		},
	}
}

// A study does the work of a request. It calls show from one goroutine at a time, and not after it has returned.
type study func(r *http.Request, show func(workflows.Progress)) (any, error)

// withProgress answers with the result, or with server-sent events if the caller accepts those.
// A caller who hangs up ends the study; the same request goes on from the cases that are finished.
func withProgress(work study) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		streaming := false
		send := func(event string, value any) {
			if !streaming {
				w.Header().Set("Content-Type", eventStream)
				streaming = true
			}
			data, _ := encode(value) // each is a type of the API
			fmt.Fprintf(w, "event: %s\ndata: %s\n", event, data)
			_ = http.NewResponseController(w).Flush() // if the caller has gone, the request's context ends
		}
		if !strings.Contains(r.Header.Get("Accept"), eventStream) {
			return answer(func(r *http.Request) (any, error) { return work(r, nil) }).handler(w, r)
		}
		result, err := work(r, func(p workflows.Progress) {
			send("progress", api.Progress{Stage: string(p.Stage), Done: p.Done, Total: p.Total})
		})
		switch {
		case err == nil:
			send("result", result)
		case streaming:
			failure := failureOf(err)
			send("error", api.LateError{Message: failure.Message, Status: failure.Status})
		default:
			return err
		}
		return nil
	}
}

func (s *Server) findStudy(asked api.Study) (p *protocol.Protocol, data string, err error) {
	if p, err = s.findProtocol(asked.Protocol); err != nil {
		return nil, "", err
	}
	data, err = s.findRecordings(asked.Data)
	return p, data, err
}

// findRecordings refuses an empty name, which would stand for a whole data root.
func (s *Server) findRecordings(name string) (string, error) {
	if name == "" {
		return "", input.Errorf("data must name a file or folder of recorded cases")
	}
	return s.findData(name)
}

func (s *Server) calibrate(r *http.Request, show func(workflows.Progress)) (any, error) {
	var asked api.Study
	if err := decode(r, &asked); err != nil {
		return nil, err
	}
	p, data, err := s.findStudy(asked)
	if err != nil {
		return nil, err
	}
	c, err := s.service.Calibrate(r.Context(), p, data, show)
	if err != nil {
		return nil, err
	}
	return s.monitor(r.Context(), c)
}

func (s *Server) evaluate(r *http.Request, show func(workflows.Progress)) (any, error) {
	var asked api.EvaluationRequest
	if err := decode(r, &asked); err != nil {
		return nil, err
	}
	p, data, err := s.findStudy(asked.Study)
	if err != nil {
		return nil, err
	}
	e, err := s.service.EvaluateWith(r.Context(), p, data, activities.EvaluateOptions{Stream: asked.Stream, Truths: asked.Truths}, show)
	if err != nil {
		return nil, err
	}
	table, err := e.CasesCSV()
	return api.Evaluated{Evaluation: e, Table: string(table)}, err
}

func (s *Server) compare(r *http.Request, show func(workflows.Progress)) (any, error) {
	var asked api.ComparisonRequest
	if err := decode(r, &asked); err != nil {
		return nil, err
	}
	data, err := s.findRecordings(asked.Data)
	if err != nil {
		return nil, err
	}
	protocols := make([]*protocol.Protocol, len(asked.Protocols))
	for i, name := range asked.Protocols {
		if protocols[i], err = s.findProtocol(name); err != nil {
			return nil, err
		}
	}
	return s.service.Compare(r.Context(), protocols, data, show)
}
