package server

import (
	"archive/zip"
	"bytes"
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	told "github.com/suffice-acq/suffice/internal/core/answer"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// asking has neither field if the wait ended first.
type asking struct {
	Question    *service.Question   `json:"question,omitempty"`
	Certificate *record.Certificate `json:"certificate,omitempty"`
}

func (s *Server) ask(r *http.Request) (asking, error) {
	wait, err := number(r, "wait", 30, 0, 60)
	if err != nil {
		return asking{}, err
	}
	const look = 500 * time.Millisecond // even a caller who will not wait is owed one look
	ctx, cancel := context.WithTimeout(r.Context(), max(time.Duration(wait)*time.Second, look))
	defer cancel()
	run, err := s.service.Ask(ctx, r.PathValue("id"))
	if err != nil && ctx.Err() != nil {
		return asking{}, nil
	}
	return asking{run.Question, run.Certificate}, err
}

func (s *Server) tell(w http.ResponseWriter, r *http.Request) error {
	round, err := number(r, "round", -1, 0, protocol.MaxRounds)
	if err != nil {
		return err
	}
	values, err := readValues(r)
	if err != nil {
		return err
	}
	if err := s.service.Tell(r.Context(), r.PathValue("id"), round, values); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func readValues(r *http.Request) (array.Bundle, error) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "application/json" {
		body, err := readBody(r, maxJSONValuesBytes)
		if err != nil {
			return nil, err
		}
		return told.ParseJSON(body)
	}
	body, err := readBody(r, maxMeasurementBytes)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil {
		return nil, input.Errorf(`the body is not a .npz file; for JSON, send "Content-Type: application/json"`)
	}
	room := uint64(maxMeasurementBytes)
	for _, file := range archive.File {
		if file.UncompressedSize64 > room {
			return nil, &http.MaxBytesError{Limit: maxMeasurementBytes}
		}
		room -= file.UncompressedSize64
	}
	values, err := array.ReadNPZ(bytes.NewReader(body), int64(len(body)))
	if err != nil {
		return nil, input.Errorf("reading the body: %w", err)
	}
	return values, nil
}
