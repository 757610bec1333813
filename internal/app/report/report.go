// Package report draws runs, calibrations and plugins as HTML: the views of the dashboard, and files that stand alone.
package report

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
)

//go:embed assets templates
var files embed.FS

// Every command starts this program, and few draw anything.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(formats).ParseFS(files, "templates/*.html"))
})

func render(name string, data any) (template.HTML, error) {
	var html strings.Builder
	err := templates().ExecuteTemplate(&html, name, data)
	return template.HTML(html.String()), err
}

// Views draws what a service holds.
type Views struct {
	Service *service.Service
	Live    bool // with the links and controls of the dashboard
}

// Dashboard serves the dashboard's page and its assets. They hold no data: the page's script fetches the views.
func Dashboard() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy",
			"default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-cache")
		http.ServeFileFS(w, r, files, cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "assets/dashboard.html"))
	})
}

// Page is one self-contained HTML file about a run, a calibration, or the newest calibration of the protocol of that name.
func Page(ctx context.Context, svc *service.Service, id string) ([]byte, error) {
	view, err := Views{Service: svc}.find(ctx, id)
	if err != nil {
		return nil, err
	}
	style, err := files.ReadFile("assets/style.css")
	if err != nil {
		return nil, err
	}
	page, err := render("page.html", map[string]any{"Title": id, "Style": template.CSS(style), "View": view})
	return []byte(page), err
}

// Save writes a [Page] that only its owner can read.
func Save(ctx context.Context, svc *service.Service, id, path string) error {
	page, err := Page(ctx, svc, id)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, page, 0o600); err != nil {
		return input.Errorf("writing the report: %w", err)
	}
	return nil
}

func (v Views) find(ctx context.Context, id string) (template.HTML, error) {
	if record.CheckID(id) == nil {
		run, err := v.Service.Run(ctx, id)
		if err == nil {
			return v.Run(ctx, run)
		}
		if !errors.Is(err, service.ErrNotFound) {
			return "", err
		}
		if view, err := v.Calibration(ctx, id); !errors.Is(err, service.ErrNotFound) {
			return view, err
		}
	}
	calibrations, err := v.Service.Records.CurrentCalibrations(ctx)
	if err != nil {
		return "", fmt.Errorf("looking for %q: %w", id, err)
	}
	for _, c := range calibrations {
		if c.Protocol == id {
			return v.Calibration(ctx, c.ID)
		}
	}
	return "", input.Errorf(`no run, calibration or calibrated protocol is called %q; "suffice runs list" shows the runs`, id)
}

// Runs draws one page of the list of runs.
func (v Views) Runs(ctx context.Context, cursor string, limit int) (template.HTML, error) {
	runs, next, err := v.Service.Runs(ctx, cursor, limit)
	if err != nil {
		return "", err
	}
	alarmed, err := v.alarmed(ctx)
	if err != nil {
		return "", err
	}
	return render("runs.html", map[string]any{"Runs": runs, "Cursor": cursor, "Next": next, "Alarmed": alarmed})
}

// alarmed lists the current calibrations whose alarm has been found to be on. It runs no test, since it is asked every
// second or so: the start of the next run does that.
func (v Views) alarmed(ctx context.Context) (alarmed []record.Calibration, err error) {
	calibrations, err := v.Service.Records.CurrentCalibrations(ctx)
	for _, c := range calibrations {
		alarm, err := v.Service.Records.Alarm(c.ID).Get(ctx)
		if err != nil && !record.IsMissing(err) {
			return nil, err
		}
		if alarm.Reason != "" {
			alarmed = append(alarmed, c)
		}
	}
	return alarmed, err
}

// Plugins draws the list of plugins.
func (v Views) Plugins(ctx context.Context) (template.HTML, error) {
	entries, err := v.Service.Registry.List(ctx)
	if err != nil {
		return "", err
	}
	return render("plugins.html", entries)
}
