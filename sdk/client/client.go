// Package client calls the HTTP API of "suffice serve".
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// A Client is safe for concurrent use.
type Client struct {
	URL   string       // of the server, such as http://127.0.0.1:8642
	Token string       // from $SUFFICE_TOKEN, or the file "token" in the server's home
	HTTP  *http.Client // nil for [http.DefaultClient]
}

// An Error is the server's refusal of a request.
type Error struct {
	Status  int    `json:"-"` // such as [http.StatusNotFound]
	Message string `json:"error"`
}

func (e *Error) Error() string { return e.Message }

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

// discard closes a body that holds nothing.
func discard(body io.ReadCloser, err error) error {
	if err != nil {
		return err
	}
	return body.Close()
}
