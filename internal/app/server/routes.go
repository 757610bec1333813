package server

import (
	"context"
	_ "embed"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
	"go.temporal.io/sdk/client"

	"github.com/suffice-acq/suffice/internal/app/report"
	"github.com/suffice-acq/suffice/internal/core/record"
)

const apiPrefix = "/api/v1"

// api has the routes that openapi.yaml describes.
func (s *Server) api() map[string]http.Handler {
	return map[string]http.Handler{
		"GET /runs":                       answer(s.listRuns),
		"POST /runs":                      handler(s.startRun),
		"GET /runs/{id}":                  answer(s.showRun),
		"DELETE /runs/{id}":               handler(s.deleteRun),
		"POST /runs/{id}/{command}":       answer(s.controlRun),
		"GET /runs/{id}/events":           handler(s.streamRun),
		"GET /runs/{id}/certificate":      answer(s.showCertificate),
		"GET /runs/{id}/ask":              answer(s.ask),
		"POST /runs/{id}/tell":            handler(s.tell),
		"GET /runs/{id}/artifacts":        answer(s.listArtifacts),
		"GET /runs/{id}/artifacts/{name}": handler(s.sendArtifact),
		"GET /calibrations":               answer(s.listCalibrations),
		"GET /calibrations/{id}":          answer(s.showCalibration),
		"POST /calibrations/{id}/reset":   answer(s.resetAlarm),
		"GET /protocols":                  answer(s.listProtocols),
		"GET /plugins":                    answer(s.listPlugins),
		"GET /server":                     answer(s.describe),
	}
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	private := func(pattern string, h http.Handler) { mux.Handle(pattern, withToken(s.Token, h)) }
	for route, h := range s.api() {
		private(strings.Replace(route, " ", " "+apiPrefix, 1), h)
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
	mux.Handle("GET "+apiPrefix+"/openapi.json", answer(openAPI))
	mux.Handle("GET /healthz", answer(func(*http.Request) (health, error) { return health{"ok"}, nil }))
	mux.Handle("GET /readyz", answer(s.ready))
	mux.Handle("GET /{$}", report.Dashboard())
	mux.Handle("GET /assets/", report.Dashboard())
	return mux
}

//go:embed openapi.yaml
var description []byte

func openAPI(*http.Request) (json.RawMessage, error) { return yaml.YAMLToJSON(description) }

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

func (s *Server) listPlugins(r *http.Request) (any, error) {
	plugins, err := s.service.Registry.List(r.Context())
	return map[string]any{"plugins": plugins}, err
}

func (s *Server) describe(*http.Request) (any, error) {
	return struct {
		Format     int      `json:"format"`
		DataRoots  []string `json:"data_roots,omitempty"`
		TemporalUI string   `json:"temporal_ui,omitempty"`
	}{record.Format, s.roots.given, s.uiLink}, nil
}
