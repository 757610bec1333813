package server

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/input"
)

const usualPage, largestPage = 50, 1000

func (s *Server) runRoutes() []route {
	return []route{
		{pattern: "GET /runs", name: "listRuns", summary: "List runs, newest first", handler: answer(s.listRuns), query: []parameter{
			{name: "limit", kind: "integer", description: "From 1 to 1,000; 50 by default."},
			{name: "cursor", kind: "string", description: "The next of the page before."},
			{name: "q", kind: "string", description: "Words, each of which must be in the ID, the protocol, the case or the date of the start."},
			{name: "state", kind: "string", description: `A state, an outcome, "waiting" for a person, or "wrong" for a claim that proved false.`},
			{name: "protocol", kind: "string", description: "The name of one."},
		}},
		{
			pattern: "POST /runs", name: "startRun", summary: "Start a run, or attach to the one with that ID", handler: handler(s.startRun),
			request: api.Start{}, status: http.StatusCreated, reply: api.Run{},
		},
		{pattern: "GET /runs/{id}", name: "showRun", summary: "Read a run, as far as it has come", handler: answer(s.showRun)},
		{
			pattern: "DELETE /runs/{id}", name: "deleteRun", summary: "Delete a run that has ended, with its artifacts", handler: handler(s.deleteRun),
			status: http.StatusNoContent,
		},
		{
			pattern: "POST /runs/{id}/{command}", name: "controlRun", summary: "Give a run an operator's command", handler: answer(s.controlRun),
			request: api.Order{},
		},
		{
			pattern: "GET /runs/{id}/events", name: "watchRun", summary: "Follow a run until it ends", handler: handler(s.streamRun),
			reply: media{"text/event-stream": `The data of "run" is the whole Run: at once, on each change, and every 30 s. The data of "error" is an Error, and ends the stream.`},
		},
		{pattern: "GET /runs/{id}/certificate", name: "showCertificate", summary: "Read the certificate of a run that has ended", handler: answer(s.showCertificate)},
	}
}

func (s *Server) listRuns(r *http.Request) (page api.RunPage, err error) {
	limit, err := number(r, "limit", usualPage, 1, largestPage)
	if err != nil {
		return page, err
	}
	cursor, filter := r.URL.Query().Get("cursor"), readFilter(r)
	if filter == (service.Filter{}) { // which needs no catalogue
		page.Runs, page.Next, err = s.service.Runs(r.Context(), cursor, limit)
		return page, err
	}
	found := service.Page{Unread: 1}
	for found.Unread > 0 && err == nil {
		found, err = s.catalogue.Search(r.Context(), filter, cursor, limit)
	}
	page = api.RunPage{Runs: []api.Summary{}, Next: found.Next}
	for _, run := range found.Runs {
		page.Runs = append(page.Runs, run.Summary)
	}
	return page, err
}

func readFilter(r *http.Request) service.Filter {
	query := r.URL.Query()
	return service.Filter{Words: query.Get("q"), State: query.Get("state"), Protocol: query.Get("protocol")}
}

func (s *Server) startRun(w http.ResponseWriter, r *http.Request) (err error) {
	var asked api.Start
	if err := decode(r, &asked); err != nil {
		return err
	}
	if asked.Case < 0 {
		return input.Errorf("case counts from 0")
	}
	if asked.Case > 0 && asked.Data == "" {
		return input.Errorf("case counts within data, which is not given")
	}
	start := service.Start{Down: asked.Down, After: asked.After, Case: asked.Case, ID: asked.ID, Unattended: !s.options.Sidecar}
	if start.By, err = caller(r, asked.By); err != nil {
		return err
	}
	if start.Protocol, err = s.findProtocol(asked.Protocol); err != nil {
		return err
	}
	if asked.Data != "" {
		if start.Data, err = s.findData(asked.Data); err != nil {
			return err
		}
	}
	// A caller who hangs up must not leave a run that is recorded and never begins.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), 2*time.Minute)
	defer cancel()
	id, err := s.service.Start(ctx, start)
	if err != nil {
		return err
	}
	run, err := s.service.Run(ctx, id)
	if err != nil {
		return err
	}
	w.Header().Set("Location", apiPrefix+"/runs/"+id)
	return reply(w, http.StatusCreated, run)
}

func (s *Server) showRun(r *http.Request) (service.Run, error) {
	return s.service.Run(r.Context(), r.PathValue("id"))
}

func (s *Server) showCertificate(r *http.Request) (*record.Certificate, error) {
	run, err := s.showRun(r)
	if err == nil && run.Certificate == nil {
		err = refusal(http.StatusConflict, "the run %q has not ended", run.ID)
	}
	return run.Certificate, err
}

func (s *Server) deleteRun(w http.ResponseWriter, r *http.Request) error {
	if err := s.service.Delete(r.Context(), r.PathValue("id")); err != nil {
		return err
	}
	s.catalogue.Relist()
	w.WriteHeader(http.StatusNoContent)
	return nil
}

var commands = []record.Command{record.Pause, record.Resume, record.Approve, record.Refuse, record.Stop, record.Cancel}

func (s *Server) controlRun(r *http.Request) (run service.Run, err error) {
	command := record.Command(r.PathValue("command"))
	if !slices.Contains(commands, command) {
		return run, refusal(http.StatusNotFound, "there is no command %.40q; the commands are %v", command, commands)
	}
	var order api.Order
	if err := decode(r, &order); err != nil {
		return run, err
	}
	by, err := caller(r, order.By)
	if err != nil {
		return run, err
	}
	if err := s.service.ControlIn(r.Context(), r.PathValue("id"), order.State, command, by); err != nil {
		return run, err
	}
	return s.showRun(r)
}

// streamRun sends server-sent events. While nothing changes it repeats the run, so that proxies keep the stream open.
func (s *Server) streamRun(w http.ResponseWriter, r *http.Request) error {
	run, err := s.showRun(r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(event string, value any) {
		data, _ := encode(value) // both kinds of value have a JSON form
		fmt.Fprintf(w, "event: %s\ndata: %s\n", event, data)
		_ = http.NewResponseController(w).Flush() // if the caller has gone, the request's context ends
	}
	for r.Context().Err() == nil {
		ctx, cancel := context.WithTimeout(r.Context(), 30*time.Second)
		err := s.service.Watch(ctx, run.ID, func(run service.Run) bool { send("run", run); return true })
		interrupted := ctx.Err() != nil
		cancel()
		if err != nil && !interrupted {
			send("error", api.Error{Message: err.Error()})
		}
		if err == nil || !interrupted {
			break
		}
	}
	return nil
}
