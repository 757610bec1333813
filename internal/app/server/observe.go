package server

import (
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A loggedWriter remembers how a request was answered.
type loggedWriter struct {
	http.ResponseWriter
	status int
	err    error
}

func (w *loggedWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap lets [http.ResponseController] flush.
func (w *loggedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// observe counts and logs requests. A path or a message may name a patient, so it gives only the route, and of an
// error only the innermost cause.
func (s *Server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began, logged := time.Now(), &loggedWriter{ResponseWriter: w, status: http.StatusOK}
		next.ServeHTTP(logged, r)
		seconds := time.Since(began).Seconds()
		s.meters.requests.WithLabelValues(r.Pattern, strconv.Itoa(logged.status)).Inc()
		s.meters.seconds.WithLabelValues(r.Pattern).Observe(seconds)

		level, attributes := slog.LevelInfo, []any{"route", r.Pattern, "status", logged.status, "seconds", seconds, "from", r.RemoteAddr}
		switch {
		case logged.err != nil && r.Context().Err() == nil:
			level, attributes = slog.LevelError, append(attributes, "cause", innermost(logged.err).Error())
		case logged.status < http.StatusBadRequest && !strings.Contains(r.Pattern, apiPrefix):
			level = slog.LevelDebug // probes, scrapes and the dashboard ask all day
		}
		s.options.Logger.Log(r.Context(), level, "request", attributes...)
	})
}

func innermost(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return innermost(joined.Unwrap()[0])
	}
	if inner := errors.Unwrap(err); inner != nil {
		return innermost(inner)
	}
	return err
}
