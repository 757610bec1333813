package server

import (
	"archive/zip"
	"bytes"
	"context"
	"mime"
	"net/http"
	"time"

	told "github.com/suffice-acq/suffice/internal/core/answer"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

func (s *Server) askRoutes() []route {
	return []route{
		{
			pattern: "GET /runs/{id}/ask", name: "ask", summary: "Wait for what an ask-and-tell run wants measured", handler: answer(s.ask),
			query: []parameter{{name: "wait", kind: "integer", description: "Seconds, up to 60; 30 by default."}},
		},
		{
			pattern: "POST /runs/{id}/tell", name: "tell", summary: "Answer a question. To tell the same again is harmless; other values are refused",
			handler: handler(s.tell), status: http.StatusNoContent,
			query: []parameter{{name: "round", kind: "integer", description: "That of the question.", required: true}},
			request: media{
				"application/octet-stream": "A .npz file of the model's arrays. The first axis of each follows the question's actions. An array named unavailable has a 1 for each that is down.",
				"application/json":         "Those arrays as named lists, or one bare list. A complex number is a pair, null is a sensor that heard nothing, and the string unavailable one that is down.",
			},
		},
		{
			pattern: "POST /runs/{id}/truth", name: "tellTruth", handler: answer(s.tellTruth),
			summary: "Give a run that has ended its truth. To tell the same again is harmless; another truth is refused",
			request: media{
				"application/octet-stream": `A .npz file with the array "truth", shaped like the estimate, and any that the metrics need besides.`,
				"application/json":         "Those arrays as named lists, or the truth as one bare list. A complex number is a pair.",
			},
		},
	}
}

func (s *Server) ask(r *http.Request) (api.Asked, error) {
	wait, err := number(r, "wait", 30, 0, 60)
	if err != nil {
		return api.Asked{}, err
	}
	const look = 500 * time.Millisecond // even a caller who will not wait is owed one look
	ctx, cancel := context.WithTimeout(r.Context(), max(time.Duration(wait)*time.Second, look))
	defer cancel()
	run, err := s.service.Ask(ctx, r.PathValue("id"))
	if err != nil && ctx.Err() != nil {
		return api.Asked{}, nil
	}
	return api.Asked{Question: run.Question, Certificate: run.Certificate}, err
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

func (s *Server) tellTruth(r *http.Request) (api.Truth, error) {
	values, err := readValues(r)
	if err != nil {
		return api.Truth{}, err
	}
	truth, err := s.service.TellTruth(r.Context(), r.PathValue("id"), values)
	if err != nil {
		return truth, err
	}
	s.service.RenewSoon(r.Context(), truth.Run)
	if !*truth.Covered {
		s.catalogue.Relist() // so that the first screen shows it at once
	}
	return truth, nil
}
