package server

import (
	"cmp"
	"net/http"
	"path/filepath"
	"strconv"

	"github.com/suffice-acq/suffice/internal/app/report"
	"github.com/suffice-acq/suffice/sdk/input"
)

func (s *Server) evidenceRoutes() []route {
	return []route{{
		pattern: "GET /calibrations/{id}/evaluations/{evaluation}/report", name: "readEvidence", handler: handler(s.sendEvidence),
		summary: `Download the evidence report of an evaluation, or of the "latest"`,
		query:   []parameter{{name: "usual", kind: "number", description: "The cost of the site's usual protocol; by default that of measuring everything."}},
		reply:   media{"application/octet-stream": "One HTML file."},
	}}
}

// shows admits the recordings that a caller could name. An evaluation by the command line may have read any others.
func (s *Server) shows(recording string) bool {
	_, err := s.findData(recording)
	return err == nil && filepath.IsAbs(recording) // another would be found under a root, and read from elsewhere
}

func readEvidenceRequest(r *http.Request) (report.EvidenceRequest, error) {
	usual, err := strconv.ParseFloat(cmp.Or(r.URL.Query().Get("usual"), "0"), 64)
	if err != nil {
		return report.EvidenceRequest{}, input.Errorf("usual must be a number: the cost of the site's usual protocol")
	}
	return report.EvidenceRequest{Calibration: r.PathValue("id"), Evaluation: r.PathValue("evaluation"), Usual: usual}, nil
}

func (s *Server) sendEvidence(w http.ResponseWriter, r *http.Request) error {
	request, err := readEvidenceRequest(r)
	if err != nil {
		return err
	}
	page, err := s.dashboard.EvidencePage(r.Context(), request)
	if err != nil {
		return err
	}
	sendFile(w, r, "evidence.html", page)
	return nil
}
