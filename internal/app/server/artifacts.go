package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
)

func (s *Server) artifactRoutes() []route {
	return []route{
		{pattern: "GET /runs/{id}/artifacts", name: "listArtifacts", summary: "List the files that a run has so far", handler: answer(s.listArtifacts)},
		{
			pattern: "GET /runs/{id}/artifacts/{name}", name: "readArtifact", summary: "Download one of them", handler: handler(s.sendArtifact),
			reply: media{"application/octet-stream": "The file, such as estimate.npy."},
		},
	}
}

// An artifact is a file of a run. Callers choose among these by name, and never give a key of the store.
type artifact struct {
	name string
	read func() ([]byte, error)
}

func (s *Server) artifacts(ctx context.Context, run service.Run) []artifact {
	records := s.service.Records
	list := []artifact{
		{"report.html", func() ([]byte, error) { return s.dashboard.Page(ctx, run.ID) }},
		{"log.txt", func() ([]byte, error) {
			log, err := records.Run(run.ID).Log(ctx)
			return []byte(log), err
		}},
	}
	if c := run.Certificate; c != nil {
		list = append(list, artifact{"certificate.json", func() ([]byte, error) { return json.MarshalIndent(c, "", "  ") }})
		list = append(list, artifact{"summary.txt", func() ([]byte, error) { return []byte(record.Sentence(*c)), nil }})
		list = append(list, artifact{"samples.npz", func() ([]byte, error) { return s.samples(ctx, run.ID) }})
		for _, name := range []string{"estimate", "sd"} {
			if c.Estimate != "" {
				list = append(list, artifact{name + ".npy", func() ([]byte, error) { return npy(ctx, records, c.Estimate, name) }})
			}
		}
	}
	for i, round := range run.Rounds {
		step := strconv.Itoa(i + 1)
		if round.Completion {
			step = "completion"
		}
		add := func(kind string, blob record.Blob) {
			if blob != "" {
				list = append(list, artifact{fmt.Sprintf("%s-%s.npz", kind, step), func() ([]byte, error) { return records.Bytes(ctx, blob) }})
			}
		}
		add("measurement", round.Measurements)
		add("round", round.Estimate)
		add("accuracy", round.Accuracy)
	}
	return list
}

// samples are not stored, so they are drawn again. Those of round N are named round-N.
func (s *Server) samples(ctx context.Context, id string) ([]byte, error) {
	posteriors, err := s.service.Posteriors(ctx, id)
	if err != nil {
		return nil, err
	}
	rounds := array.Bundle{}
	for i, posterior := range posteriors {
		rounds[fmt.Sprint("round-", i+1)] = posterior.Samples
	}
	var file bytes.Buffer
	err = array.WriteNPZ(&file, rounds)
	return file.Bytes(), err
}

func npy(ctx context.Context, records record.Records, blob record.Blob, name string) ([]byte, error) {
	bundle, err := records.Bundle(ctx, blob)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = array.WriteNPY(&file, bundle[name])
	return file.Bytes(), err
}

func (s *Server) listArtifacts(r *http.Request) (list api.ArtifactList, err error) {
	run, err := s.showRun(r)
	if err != nil {
		return list, err
	}
	for _, a := range s.artifacts(r.Context(), run) {
		list.Artifacts = append(list.Artifacts, api.Artifact{Name: a.name})
	}
	return list, nil
}

func (s *Server) sendArtifact(w http.ResponseWriter, r *http.Request) error {
	run, err := s.showRun(r)
	if err != nil {
		return err
	}
	name, list := r.PathValue("name"), s.artifacts(r.Context(), run)
	i := slices.IndexFunc(list, func(a artifact) bool { return a.name == name })
	if i < 0 {
		return refusal(http.StatusNotFound, "the run %q has no artifact %.100q", run.ID, name)
	}
	data, err := list[i].read()
	if err != nil {
		return err
	}
	sendFile(w, r, name, data)
	return nil
}

func sendFile(w http.ResponseWriter, r *http.Request, name string, data []byte) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}
