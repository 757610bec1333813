package server

import (
	"errors"
	"html/template"
	"io"
	"math"
	"net/http"

	"github.com/suffice-acq/suffice/internal/app/report"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// views are the parts of the dashboard, as HTML. Its script asks for them again and again, to keep them live.
func (s *Server) views() map[string]http.Handler {
	views := s.dashboard
	return map[string]http.Handler{
		"GET /views/status":    view(func(r *http.Request) (template.HTML, error) { return views.Status(r.Context()) }),
		"GET /views/now":       view(func(r *http.Request) (template.HTML, error) { return views.Now(r.Context()) }),
		"GET /views/protocols": view(func(r *http.Request) (template.HTML, error) { return report.Offers(s.offers(r.Context())) }),
		"GET /views/runs": view(func(r *http.Request) (template.HTML, error) {
			return views.Runs(r.Context(), readFilter(r), r.URL.Query().Get("cursor"), usualPage)
		}),
		"GET /views/runs/{id}":       handler(s.viewRun),
		"GET /views/runs/{id}/slice": handler(s.sendSlice),
		"GET /views/calibrations":    view(func(r *http.Request) (template.HTML, error) { return views.Calibrations(r.Context()) }),
		"GET /views/calibrations/{id}": view(func(r *http.Request) (template.HTML, error) {
			return views.Calibration(r.Context(), r.PathValue("id"))
		}),
		"GET /views/calibrations/{id}/evaluations/{evaluation}": view(func(r *http.Request) (template.HTML, error) {
			request, err := readEvidenceRequest(r)
			if err != nil {
				return "", err
			}
			return views.Evidence(r.Context(), request)
		}),
		"GET /views/plugins":   view(func(r *http.Request) (template.HTML, error) { return views.Plugins(r.Context()) }),
		"POST /views/sign-out": http.HandlerFunc(dropCookie),
	}
}

func (s *Server) viewRun(w http.ResponseWriter, r *http.Request) error {
	run, problem := s.showRun(r)
	if errors.Is(problem, record.ErrDamaged) { // an operator may still have to cancel it
		run = api.Run{Summary: api.Summary{ID: r.PathValue("id"), State: api.Damaged}}
	} else if problem != nil {
		return problem
	}
	if unchanged(w, r, run) { // which spares drawing its pictures
		return nil
	}
	html, err := s.dashboard.Run(r.Context(), run, problem)
	return sendView(w, html, err)
}

func (s *Server) sendSlice(w http.ResponseWriter, r *http.Request) error {
	round, errRound := number(r, "round", -1, 0, protocol.MaxRounds)
	axis, errAxis := number(r, "axis", 0, 0, 2)
	index, errIndex := number(r, "index", 0, 0, math.MaxInt32)
	if err := errors.Join(errRound, errAxis, errIndex); err != nil {
		return err
	}
	values, err := s.dashboard.Slice(r.Context(), r.PathValue("id"), round, axis, index)
	if err == nil {
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(values) // only a caller who has gone makes it fail
	}
	return err
}

func view(render func(*http.Request) (template.HTML, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		html, err := render(r)
		if err == nil && unchanged(w, r, html) {
			return nil
		}
		return sendView(w, html, err)
	}
}

// unchanged answers the request if the caller already has the view of content.
func unchanged(w http.ResponseWriter, r *http.Request, content any) bool {
	tag := `"` + record.Digest(content) + `"`
	w.Header().Set("ETag", tag)
	if r.Header.Get("If-None-Match") != tag {
		return false
	}
	w.WriteHeader(http.StatusNotModified)
	return true
}

func sendView(w http.ResponseWriter, html template.HTML, err error) error {
	if err == nil {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, string(html)) // only a caller who has gone makes it fail
	}
	return err
}
