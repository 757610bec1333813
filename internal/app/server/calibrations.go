package server

import (
	"context"
	"net/http"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
)

func (s *Server) calibrationRoutes() []route {
	return []route{
		{pattern: "GET /calibrations", name: "listCalibrations", summary: "List the current calibration of every protocol, newest first", handler: answer(s.listCalibrations)},
		{pattern: "GET /calibrations/{id}", name: "showCalibration", summary: "Read a calibration, with its running coverage and its alarm", handler: answer(s.showCalibration)},
		{
			pattern: "POST /calibrations/{id}/reset", name: "resetAlarm", summary: "Turn a calibration's alarm off, once its cause is gone",
			handler: answer(s.resetAlarm), request: api.Caller{},
		},
	}
}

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

type calibrationList struct {
	Calibrations []calibration `json:"calibrations"`
}

func (s *Server) listCalibrations(r *http.Request) (calibrationList, error) {
	current, err := s.service.Records.CurrentCalibrations(r.Context())
	calibrations := make([]calibration, len(current))
	for i := 0; i < len(current) && err == nil; i++ {
		calibrations[i], err = s.monitor(r.Context(), &current[i])
	}
	return calibrationList{calibrations}, err
}

func (s *Server) showCalibration(r *http.Request) (calibration, error) {
	c, err := s.service.Calibration(r.Context(), r.PathValue("id"))
	if err != nil {
		return calibration{}, err
	}
	return s.monitor(r.Context(), c)
}

func (s *Server) resetAlarm(r *http.Request) (calibration, error) {
	by, err := readCaller(r)
	if err != nil {
		return calibration{}, err
	}
	c, err := s.service.Calibration(r.Context(), r.PathValue("id"))
	if err == nil {
		err = s.service.ResetAlarm(r.Context(), c, by)
	}
	if err != nil {
		return calibration{}, err
	}
	return s.monitor(r.Context(), c)
}
