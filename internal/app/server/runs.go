package server

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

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
	page.Runs, page.Next, err = s.service.Runs(r.Context(), r.URL.Query().Get("cursor"), limit)
	return page, err
}

func (s *Server) startRun(w http.ResponseWriter, r *http.Request) (err error) {
	var asked api.Start
	if err := decode(r, &asked); err != nil {
		return err
	}
	if asked.Case < 0 {
		return input.Errorf("case counts from 0")
	}
	start := service.Start{Case: asked.Case, ID: asked.ID, Unattended: true}
	if start.By, err = caller(asked.By); err != nil {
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

// caller is the name for a run's record. Callers share one token, so the record shows that the name is only their word.
func caller(name string) (string, error) {
	const longest = 80
	if len(name) > longest || strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsGraphic(c) }) {
		return "", input.Errorf("by must be one line of at most %d bytes", longest)
	}
	if name = strings.TrimSpace(name); name == "" {
		return "an API caller", nil
	}
	return name + " (API)", nil
}

// readCaller reads a body that says only who asks.
func readCaller(r *http.Request) (string, error) {
	var body api.Caller
	if err := decode(r, &body); err != nil {
		return "", err
	}
	return caller(body.By)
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
	by, err := caller(order.By)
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
