package server

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/suffice-acq/suffice/internal/app/report"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/api"
)

const apiPrefix = "/api/v1"

// A route is one operation of the API. The table of routes both serves the API and describes it.
type route struct {
	pattern string // as for [http.ServeMux], without the prefix
	name    string // its operationId
	summary string
	query   []parameter
	request any // a value of the JSON body's type, or [media]; nil if there is no body
	handler http.Handler
	// The status and the body of a success, given like request. A handler made by [answer] needs neither.
	status int
	reply  any
}

// A parameter is a value in a query.
type parameter struct {
	name, kind, description string // kind is a type of JSON Schema
	required                bool
}

// media describes a body that has no Go type, by its media types.
type media map[string]string

func (s *Server) api() []route {
	return slices.Concat(
		s.runRoutes(),
		s.askRoutes(),
		s.artifactRoutes(),
		s.calibrationRoutes(),
		s.studyRoutes(),
		s.evidenceRoutes(),
		s.dataRoutes(),
		s.siteRoutes(),
		s.sidecarRoutes(),
	)
}

func (s *Server) siteRoutes() []route {
	return []route{
		{pattern: "GET /protocols", name: "listProtocols", summary: "List the protocols that callers may run", handler: answer(s.listProtocols)},
		{pattern: "GET /plugins", name: "listPlugins", summary: "List the plugins, by kind and name", handler: answer(s.listPlugins)},
		{pattern: "GET /server", name: "describeServer", summary: "Describe this server", handler: answer(s.describe)},
	}
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	private := func(pattern string, h http.Handler) { mux.Handle(pattern, withToken(s.Token, h)) }
	for _, route := range s.api() {
		private(strings.Replace(route.pattern, " ", " "+apiPrefix, 1), route.handler)
	}
	for route, h := range s.views() {
		private(route, h)
	}
	private("GET /metrics", s.meters.handler())
	private("GET "+apiPrefix+"/runs/{id}/{command}", handler(func(http.ResponseWriter, *http.Request) error {
		return refusal(http.StatusNotFound, "a run has nothing of that name to GET; its commands, and tell, take POST")
	}))
	private("/", handler(func(_ http.ResponseWriter, r *http.Request) error {
		return refusal(http.StatusNotFound, "there is no %.20s %.200q; %s/openapi.json lists what there is", r.Method, r.URL.Path, apiPrefix)
	}))

	// These hold nothing of this site's.
	mux.Handle("GET "+apiPrefix+"/openapi.json", answer(func(*http.Request) (object, error) { return openAPI(s.api()) }))
	mux.Handle("GET /healthz", answer(func(*http.Request) (health, error) { return health{"ok"}, nil }))
	mux.Handle("GET /readyz", answer(s.ready))
	mux.Handle("GET /{$}", report.Dashboard())
	mux.Handle("GET /assets/", report.Dashboard())
	return mux
}

type health struct {
	Status string `json:"status"`
}

// ready needs no token, so it says only which part does not answer.
func (s *Server) ready(r *http.Request) (health, error) {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	if _, err := s.service.Records.Identity(ctx); err != nil {
		return health{}, refusal(http.StatusServiceUnavailable, "the store does not answer")
	}
	engine, err := s.service.Engine(ctx)
	if err == nil {
		_, err = engine.Client.CheckHealth(ctx, &client.CheckHealthRequest{})
	}
	if err != nil {
		return health{}, refusal(http.StatusServiceUnavailable, "Temporal does not answer")
	}
	return health{"ok"}, nil
}

type pluginList struct {
	Plugins []registry.Entry `json:"plugins"`
}

func (s *Server) listPlugins(r *http.Request) (pluginList, error) {
	plugins, err := s.service.Registry.List(r.Context())
	return pluginList{plugins}, err
}

func (s *Server) describe(*http.Request) (api.Server, error) {
	return api.Server{Format: record.Format, DataRoots: s.roots.given, TemporalUI: s.uiLink}, nil
}
