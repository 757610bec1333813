package server

import (
	"cmp"
	"net/http"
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
