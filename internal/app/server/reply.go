package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strconv"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/input"
)

// The limits on a request.
const (
	maxHeaderBytes      = 16 << 10
	maxJSONBytes        = 64 << 10
	maxJSONValuesBytes  = 8 << 20
	maxMeasurementBytes = 256 << 20 // also once unpacked
)

// A handler leaves it to [fail] to answer with its error.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		fail(w, err)
	}
}

// A jsonHandler answers with a value of one type, from which the API's description is made.
type jsonHandler struct {
	handler
	body reflect.Type
}

// answer makes a handler of a function whose result is the body, in JSON.
func answer[T any](f func(*http.Request) (T, error)) jsonHandler {
	serve := func(w http.ResponseWriter, r *http.Request) error {
		value, err := f(r)
		if err != nil {
			return err
		}
		return reply(w, http.StatusOK, value)
	}
	return jsonHandler{serve, reflect.TypeFor[T]()}
}

func reply(w http.ResponseWriter, status int, value any) error {
	body, err := encode(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // only a caller who has gone makes it fail
	return nil
}

// encode gives a line of JSON in which a target reads "psnr >= 33".
func encode(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}

func refusal(status int, format string, args ...any) error {
	return &api.Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

func failureOf(err error) *api.Error {
	failure := &api.Error{Status: http.StatusInternalServerError, Message: err.Error()}
	switch tooLarge, isTooLarge := errors.AsType[*http.MaxBytesError](err); {
	case errors.As(err, &failure):
	case isTooLarge:
		failure = &api.Error{Status: http.StatusRequestEntityTooLarge, Message: fmt.Sprintf("the body is over the limit of %d bytes", tooLarge.Limit)}
	case errors.Is(err, service.ErrNotFound):
		failure.Status = http.StatusNotFound
	case errors.Is(err, service.ErrConflict):
		failure.Status = http.StatusConflict
	case input.IsError(err):
		failure.Status = http.StatusBadRequest
	}
	return failure
}

func fail(w http.ResponseWriter, err error) {
	failure := failureOf(err)
	if logged, ok := w.(*loggedWriter); ok && failure.Status >= http.StatusInternalServerError {
		logged.err = err
	}
	_ = reply(w, failure.Status, failure)
}

func readBody(r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	return io.ReadAll(http.MaxBytesReader(nil, r.Body, limit))
}

// decode reads a JSON body, which may be empty. An unknown field is an error.
func decode(r *http.Request, into any) error {
	decoder := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxJSONBytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		return input.Errorf("reading the body as JSON: %w", err)
	}
	if decoder.More() {
		return input.Errorf("the body holds more than one JSON value")
	}
	return nil
}

// number reads a whole number from the query, or gives fallback if it is not there.
func number(r *http.Request, name string, fallback, least, most int) (int, error) {
	n, err := fallback, error(nil)
	if text := r.URL.Query().Get(name); text != "" {
		n, err = strconv.Atoi(text)
	}
	if err != nil || n < least || n > most {
		return 0, input.Errorf("%s must be a whole number from %d to %d", name, least, most)
	}
	return n, nil
}
