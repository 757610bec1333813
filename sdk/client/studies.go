package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/suffice-acq/suffice/sdk/api"
)

// Calibrate calibrates a protocol of the server on cases within its data roots, and returns the calibration's ID.
// It calls show, unless that is nil, twice a second. If ctx ends so does the work; the same call then goes on from the
// cases that are finished.
func (c *Client) Calibrate(ctx context.Context, asked api.Study, show func(api.Progress)) (id string, err error) {
	calibration, err := study[struct{ ID string }](ctx, c, "/calibrations", asked, show)
	return calibration.ID, err
}

// Evaluate measures a protocol's coverage and cost on unseen cases. It reports and resumes as [Client.Calibrate] does.
func (c *Client) Evaluate(ctx context.Context, asked api.EvaluationRequest, show func(api.Progress)) (api.Evaluated, error) {
	return study[api.Evaluated](ctx, c, "/evaluations", asked, show)
}

// Compare evaluates protocols on the same cases, and pairs the results of each with those of the first.
func (c *Client) Compare(ctx context.Context, asked api.ComparisonRequest, show func(api.Progress)) (api.Comparison, error) {
	return study[api.Comparison](ctx, c, "/comparisons", asked, show)
}

func study[T any](ctx context.Context, c *Client, path string, request any, show func(api.Progress)) (result T, err error) {
	sent, err := json.Marshal(request)
	if err != nil {
		return result, err
	}
	body, err := c.open(ctx, http.MethodPost, path, "application/json", sent)
	if err != nil {
		return result, err
	}
	defer body.Close()
	for events := bufio.NewReader(body); ; {
		name, data, err := readEvent(events)
		if err != nil {
			return result, fmt.Errorf("the server hung up before the work was done: %w", err)
		}
		switch name {
		case "result":
			err = json.Unmarshal(data, &result)
			return result, err
		case "error":
			var late api.LateError
			if err := json.Unmarshal(data, &late); err != nil {
				return result, err
			}
			return result, &Error{Status: late.Status, Message: late.Message}
		case "progress":
			var progress api.Progress
			if err := json.Unmarshal(data, &progress); err == nil && show != nil {
				show(progress)
			}
		}
	}
}

// readEvent reads a server-sent event whose data is one line.
func readEvent(events *bufio.Reader) (name string, data []byte, err error) {
	for {
		line, err := events.ReadBytes('\n')
		if err != nil {
			return "", nil, err
		}
		if text, ok := bytes.CutPrefix(line, []byte("event: ")); ok {
			name = string(bytes.TrimSpace(text))
		}
		if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
			return name, data, nil
		}
	}
}
