package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"

	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/array"
)

func runPath(id string) string { return "/runs/" + url.PathEscape(id) }

// Start begins a run, and does not wait for it.
func (c *Client) Start(ctx context.Context, start Start) (Run, error) {
	return call[Run](ctx, c, http.MethodPost, "/runs", start)
}

// Run reads a run.
func (c *Client) Run(ctx context.Context, id string) (Run, error) {
	return call[Run](ctx, c, http.MethodGet, runPath(id), nil)
}

// Runs yields every run, newest first. It fetches them a page at a time.
func (c *Client) Runs(ctx context.Context) iter.Seq2[Summary, error] {
	return func(yield func(Summary, error) bool) {
		for query := ""; ; {
			p, err := call[api.RunPage](ctx, c, http.MethodGet, "/runs"+query, nil)
			if err != nil {
				yield(Summary{}, err)
				return
			}
			for _, run := range p.Runs {
				if !yield(run, nil) {
					return
				}
			}
			if p.Next == "" {
				return
			}
			query = "?limit=1000&cursor=" + url.QueryEscape(p.Next) // a caller who reads past the first page wants many
		}
	}
}

// Control gives a run a command in the name of by, and returns once the run has accepted it.
func (c *Client) Control(ctx context.Context, id string, command Command, by string) (Run, error) {
	return call[Run](ctx, c, http.MethodPost, runPath(id)+"/"+url.PathEscape(string(command)), api.Order{By: by})
}

// Watch yields a run now and whenever it changes. The last value has the certificate, or is an error.
func (c *Client) Watch(ctx context.Context, id string) iter.Seq2[Run, error] {
	return func(yield func(Run, error) bool) {
		body, err := c.open(ctx, http.MethodGet, runPath(id)+"/events", "", nil)
		if err != nil {
			yield(Run{}, err)
			return
		}
		defer body.Close()
		for events := bufio.NewReader(body); ; {
			run, err := nextEvent(events)
			if !yield(run, err) || err != nil || run.Certificate != nil {
				return
			}
		}
	}
}

func nextEvent(events *bufio.Reader) (Run, error) {
	_, data, err := readEvent(events)
	if err != nil {
		return Run{}, fmt.Errorf("the events ended before the run did: %w", err)
	}
	var event struct {
		Run
		Error string
	}
	err = json.Unmarshal(data, &event)
	if event.Error != "" {
		err = &Error{Status: http.StatusInternalServerError, Message: event.Error}
	}
	return event.Run, err
}

// Wait returns a run's certificate once the run has ended.
func (c *Client) Wait(ctx context.Context, id string) (*Certificate, error) {
	for {
		// The last that was heard of the run. Only a stream that says nothing counts as a failure.
		last, err := patiently(ctx, func() (last Run, err error) {
			for run, err := range c.Watch(ctx, id) {
				if err != nil && last.ID == "" {
					return last, err
				} else if err == nil {
					last = run
				}
			}
			return last, nil
		})
		if err != nil || last.Certificate != nil {
			return last.Certificate, err
		}
		if err := pause.For(ctx, retryAfter); err != nil {
			return nil, err
		}
	}
}

// Ask waits for an ask-and-tell run's next question. Once the run has ended it returns the certificate instead.
func (c *Client) Ask(ctx context.Context, id string) (*Question, *Certificate, error) {
	for {
		asked, err := patiently(ctx, func() (api.Asked, error) { return call[api.Asked](ctx, c, http.MethodGet, runPath(id)+"/ask", nil) })
		if err != nil || asked.Question != nil || asked.Certificate != nil {
			return asked.Question, asked.Certificate, err
		}
	}
}

// Tell answers the question of a round with arrays whose first axis follows its actions, and returns once they are
// stored. To tell the same again is harmless.
func (c *Client) Tell(ctx context.Context, id string, round int, values array.Bundle) error {
	var npz bytes.Buffer
	if err := array.WriteNPZ(&npz, values); err != nil {
		return err
	}
	return discard(patiently(ctx, func() (io.ReadCloser, error) {
		return c.open(ctx, http.MethodPost, fmt.Sprintf("%s/tell?round=%d", runPath(id), round), "application/octet-stream", npz.Bytes())
	}))
}

// Truth gives a run that has ended its truth, which is shaped like its estimate, and says whether its claim held.
// Extra has any arrays that the metrics need besides. To give the same again is harmless.
func (c *Client) Truth(ctx context.Context, id string, truth array.Array, extra array.Bundle) (told api.Truth, err error) {
	arrays := array.Bundle{}
	maps.Copy(arrays, extra)
	arrays["truth"] = truth
	var npz bytes.Buffer
	if err := array.WriteNPZ(&npz, arrays); err != nil {
		return told, err
	}
	body, err := patiently(ctx, func() (io.ReadCloser, error) {
		return c.open(ctx, http.MethodPost, runPath(id)+"/truth", "application/octet-stream", npz.Bytes())
	})
	if err != nil {
		return told, err
	}
	err = json.NewDecoder(body).Decode(&told)
	return told, cmp.Or(err, body.Close())
}

// Artifacts lists the files that a run has so far.
func (c *Client) Artifacts(ctx context.Context, id string) ([]Artifact, error) {
	list, err := call[api.ArtifactList](ctx, c, http.MethodGet, runPath(id)+"/artifacts", nil)
	return list.Artifacts, err
}

// Artifact reads one of them, such as "estimate.npy".
func (c *Client) Artifact(ctx context.Context, id, name string) ([]byte, error) {
	body, err := c.open(ctx, http.MethodGet, runPath(id)+"/artifacts/"+url.PathEscape(name), "", nil)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(body)
	return data, cmp.Or(err, body.Close())
}

// Delete removes a run that has ended, with its artifacts.
func (c *Client) Delete(ctx context.Context, id string) error {
	return discard(c.open(ctx, http.MethodDelete, runPath(id), "", nil))
}
