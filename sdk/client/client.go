// Package client calls the HTTP API of "suffice serve".
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/internal/pause"
)

// A Client is safe for concurrent use.
type Client struct {
	URL   string       // of the server, such as http://127.0.0.1:8642
	Token string       // from $SUFFICE_TOKEN, or the file "token" in the server's home
	HTTP  *http.Client // nil for [http.DefaultClient]
}

// open returns the body of a successful response.
func (c *Client) open(ctx context.Context, method, path, contentType string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.URL, "/")+"/api/v1"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	request.Header.Set("Accept", "text/event-stream, */*") // a study then reports its progress
	response, err := cmp.Or(c.HTTP, http.DefaultClient).Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &Error{Status: response.StatusCode, Message: fmt.Sprintf("%s answered %s", c.URL, response.Status)}
	_ = json.NewDecoder(response.Body).Decode(refusal) // a proxy's answer need not be JSON
	return nil, refusal
}

// call sends request, unless it is nil, and reads the answer. Both are JSON.
func call[T any](ctx context.Context, c *Client, method, path string, request any) (answer T, err error) {
	var sent []byte
	var contentType string
	if request != nil {
		contentType = "application/json"
		if sent, err = json.Marshal(request); err != nil {
			return answer, err
		}
	}
	body, err := c.open(ctx, method, path, contentType, sent)
	if err != nil {
		return answer, err
	}
	defer body.Close()
	err = json.NewDecoder(body).Decode(&answer)
	return answer, err
}

// patience is how long Ask, Tell and Wait outlast a server that is away, as during a restart.
const patience = 2 * time.Minute

// patiently repeats a harmless request, so that a measurement that has been taken is not lost.
func patiently[T any](ctx context.Context, request func() (T, error)) (T, error) {
	for deadline := time.Now().Add(patience); ; {
		answer, err := request()
		refusal, refused := errors.AsType[*Error](err)
		if err == nil || refused && refusal.Status < http.StatusInternalServerError || time.Now().After(deadline) || pause.For(ctx, retryAfter) != nil {
			return answer, err
		}
	}
}

const retryAfter = 500 * time.Millisecond

// discard closes a body that holds nothing.
func discard(body io.ReadCloser, err error) error {
	if err != nil {
		return err
	}
	return body.Close()
}
