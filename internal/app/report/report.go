// Package report draws runs, calibrations and plugins as HTML: the views of the dashboard, and files that stand alone.
package report

import (
	"cmp"
	"embed"
	"html/template"
	"net/http"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/sdk/protocol"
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

// Views draws what a service holds. It is safe for concurrent use.
type Views struct {
	service *service.Service
	// protocols gives the protocol files that are at hand. They say which promise is in force.
	protocols func() []*protocol.Protocol
	// shows reports whether the reader may see what a recording holds.
	shows   func(path string) bool
	results *results
	replays *lru.Cache[string, exemplar]
	doubts  *lru.Cache[string, []string]
	// catalogue is that of a dashboard, whose views have links and controls. A file's have neither.
	catalogue *service.Catalogue
}

// ForFiles gives the views that stand alone, for someone who can read the recordings anyway.
func ForFiles(svc *service.Service, protocols ...*protocol.Protocol) Views {
	return ForDashboard(svc, nil, func() []*protocol.Protocol { return protocols }, func(string) bool { return true })
}

// ForDashboard gives the views that the dashboard's script keeps live. They draw only the recordings that shows admits.
func ForDashboard(svc *service.Service, catalogue *service.Catalogue, protocols func() []*protocol.Protocol, shows func(path string) bool) Views {
	// They fail only for a size below 1.
	replays, _ := lru.New[string, exemplar](32)
	doubts, _ := lru.New[string, []string](64)
	return Views{
		service: svc, protocols: protocols, shows: shows, catalogue: catalogue,
		results: newResults(svc.Records), replays: replays, doubts: doubts,
	}
}

func (v Views) live() bool { return v.catalogue != nil }

// Dashboard serves the dashboard's page and its assets. They hold no data: the page's script fetches the views.
func Dashboard() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy",
			"default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-cache")
		http.ServeFileFS(w, r, files, cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "assets/dashboard.html"))
	})
}
