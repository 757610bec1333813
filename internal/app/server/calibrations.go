package server

import (
	"context"
	"net/http"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
)

// A calibration is a stored one, and what its runs say about it.
type calibration struct {
	*record.Calibration
	Alarm  string         `json:"alarm,omitempty"`
	Resets []record.Reset `json:"resets,omitempty"`
	Uses   []service.Use  `json:"uses"`
}

func (s *Server) monitor(ctx context.Context, c *record.Calibration) (calibration, error) {
	alarm, err := s.service.Alarm(ctx, c)
	if err != nil {
		return calibration{}, err
	}
	uses, err := s.service.Uses(ctx, c)
	return calibration{c, alarm.Reason, alarm.Resets, uses}, err
}

func (s *Server) listCalibrations(r *http.Request) (any, error) {
	current, err := s.service.Records.CurrentCalibrations(r.Context())
	calibrations := make([]calibration, len(current))
	for i := 0; i < len(current) && err == nil; i++ {
		calibrations[i], err = s.monitor(r.Context(), &current[i])
	}
	return map[string]any{"calibrations": calibrations}, err
}

func (s *Server) showCalibration(r *http.Request) (any, error) {
	c, err := s.service.Calibration(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return s.monitor(r.Context(), c)
}

func (s *Server) resetAlarm(r *http.Request) (any, error) {
	by, err := readCaller(r)
	if err != nil {
		return nil, err
	}
	c, err := s.service.Calibration(r.Context(), r.PathValue("id"))
	if err == nil {
		err = s.service.ResetAlarm(r.Context(), c, by)
	}
	if err != nil {
		return nil, err
	}
	return s.monitor(r.Context(), c)
}
