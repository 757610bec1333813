package server

import (
	"net/http"

	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// sidecarRoutes exist only under [Options.Sidecar]. They are private to the Python package of the same release.
func (s *Server) sidecarRoutes() []route {
	if !s.options.Sidecar {
		return nil
	}
	rules := newRuleFiles()
	return []route{
		{pattern: "POST /sidecar/link", name: "openLink", summary: "Carry calls to the caller's plugins", handler: http.HandlerFunc(s.openLink)},
		{pattern: "POST /sidecar/plugins", name: "hostPlugin", summary: "Use a plugin that the caller serves", handler: answer(s.hostPlugin)},
		{pattern: "POST /sidecar/rules", name: "fitRule", summary: "Calibrate a rule on a file of scores", handler: answer(fitRule)},
		{pattern: "POST /sidecar/rules/check", name: "checkRule", summary: "Assess the rounds so far", handler: answer(rules.check)},
		{pattern: "POST /sidecar/rules/evaluate", name: "evaluateRule", summary: "Try a rule on a file of scores", handler: answer(rules.evaluate)},
	}
}

func (s *Server) openLink(w http.ResponseWriter, _ *http.Request) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		fail(w, err)
		return
	}
	s.service.Registry.ServeLink(conn, "HTTP/1.1 101 Switching Protocols\r\n\r\n")
}

func (s *Server) hostPlugin(r *http.Request) (registry.Entry, error) {
	var hosted struct{ Number uint32 }
	if err := decode(r, &hosted); err != nil {
		return registry.Entry{}, err
	}
	return s.service.Registry.Host(r.Context(), hosted.Number)
}

// findProtocol takes the name of one that is served, or in a sidecar the path of any.
func (s *Server) findProtocol(name string) (*protocol.Protocol, error) {
	if s.options.Sidecar {
		return protocol.Load(name)
	}
	return s.protocols.find(name)
}

// findData takes a name within the data roots, or in a sidecar any path.
func (s *Server) findData(name string) (string, error) {
	if s.options.Sidecar {
		return name, nil
	}
	return s.roots.find(name)
}
