package client_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/suffice-acq/suffice/sdk/client"
)

// The client is tested on a real server in the package system.

func TestARestartIsOutlasted(t *testing.T) {
	const away = ""
	replies := make(chan string, 5)
	for _, reply := range []string{away, "{}", `data: {"id": "a"}`, away, `data: {"id": "a", "certificate": {"outcome": "cleared"}}`} {
		replies <- reply
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		select {
		case reply := <-replies:
			if reply == away {
				w.WriteHeader(http.StatusBadGateway)
			}
			_, _ = io.WriteString(w, reply+"\n\n")
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	defer server.Close()
	c := &client.Client{URL: server.URL}
	if err := c.Tell(t.Context(), "a", 1, nil); err != nil {
		t.Error(err)
	}
	if certificate, err := c.Wait(t.Context(), "a"); err != nil || certificate.Outcome != "cleared" {
		t.Error(certificate, err)
	}
	if _, err := c.Wait(t.Context(), "gone"); err == nil {
		t.Error("a refusal was not reported")
	}
}
