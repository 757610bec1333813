package server

import (
	"html/template"
	"io"
	"net/http"

	"github.com/suffice-acq/suffice/internal/app/report"
	"github.com/suffice-acq/suffice/internal/core/record"
)

// views are the parts of the dashboard, as HTML. Its script asks for them again and again, to keep them live.
func (s *Server) views() map[string]http.Handler {
	views := report.Views{Service: s.service, Live: true}
	return map[string]http.Handler{
		"GET /views/runs": view(func(r *http.Request) (template.HTML, error) {
			return views.Runs(r.Context(), r.URL.Query().Get("cursor"), usualPage)
		}),
		"GET /views/runs/{id}": handler(func(w http.ResponseWriter, r *http.Request) error {
			run, err := s.showRun(r)
			if err != nil || unchanged(w, r, run) { // which spares drawing its pictures
				return err
			}
			html, err := views.Run(r.Context(), run)
			return sendView(w, html, err)
		}),
		"GET /views/calibrations": view(func(r *http.Request) (template.HTML, error) { return views.Calibrations(r.Context()) }),
		"GET /views/calibrations/{id}": view(func(r *http.Request) (template.HTML, error) {
			return views.Calibration(r.Context(), r.PathValue("id"))
		}),
		"GET /views/plugins": view(func(r *http.Request) (template.HTML, error) { return views.Plugins(r.Context()) }),
	}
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
