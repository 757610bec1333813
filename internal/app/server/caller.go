package server

import (
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/input"
)

// caller is the name for a run's record. Callers share one token, so the record shows that the name is only their word.
func caller(r *http.Request, name string) (string, error) {
	const longest = 80
	breaksLine := func(c rune) bool { return unicode.In(c, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) }
	if utf8.RuneCountInString(name) > longest || strings.ContainsFunc(name, breaksLine) {
		return "", input.Errorf("by must be one line of at most %d characters", longest)
	}
	unnamed, mark := "an API caller", " (API)"
	if r.Header.Get("Origin") != "" { // a browser's, and the guard admits only this server's own pages
		unnamed, mark = "an unnamed operator (dashboard)", " (dashboard)"
	}
	if name = strings.TrimSpace(name); name == "" {
		return unnamed, nil
	}
	return name + mark, nil
}

// readCaller reads a body that says only who asks.
func readCaller(r *http.Request) (string, error) {
	var body api.Caller
	if err := decode(r, &body); err != nil {
		return "", err
	}
	return caller(r, body.By)
}
