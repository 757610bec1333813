package report

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"os"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Page is one self-contained HTML file about a run, a calibration, or the newest calibration of the protocol of that name.
func (v Views) Page(ctx context.Context, id string) ([]byte, error) {
	v.catalogue = nil
	if record.CheckID(id) == nil {
		run, err := v.service.Run(ctx, id)
		if err == nil {
			view, err := v.Run(ctx, run, nil)
			return standAlone("Run "+id, view, err)
		}
		if !errors.Is(err, service.ErrNotFound) {
			return nil, err
		}
	}
	c, err := v.findCalibration(ctx, id)
	if err != nil {
		return nil, err
	}
	view, err := v.Calibration(ctx, c.ID)
	return standAlone("Calibration of "+c.Protocol, view, err)
}

// findCalibration takes an ID, or the name of a protocol for its newest calibration.
func (v Views) findCalibration(ctx context.Context, id string) (*record.Calibration, error) {
	if record.CheckID(id) == nil {
		c, err := v.service.Calibration(ctx, id)
		if !errors.Is(err, service.ErrNotFound) {
			return c, err
		}
	}
	calibrations, err := v.service.Records.CurrentCalibrations(ctx)
	if err != nil {
		return nil, fmt.Errorf("looking for %q: %w", id, err)
	}
	for _, c := range calibrations {
		if c.Protocol == id {
			return &c, nil
		}
	}
	return nil, input.Errorf(`no run, calibration or calibrated protocol is called %q; "suffice runs list" shows the runs`, id)
}

// standAlone wraps a view, unless drawing it failed.
func standAlone(title string, view template.HTML, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	style, err := files.ReadFile("assets/style.css")
	if err != nil {
		return nil, err
	}
	page, err := render("page.html", map[string]any{"Title": title, "Style": template.CSS(style), "View": view})
	return []byte(page), err
}

// Save writes the [Views.Page] of an ID.
func Save(ctx context.Context, svc *service.Service, id, path string) error {
	page, err := ForFiles(svc).Page(ctx, id)
	if err != nil {
		return err
	}
	return Write(path, page)
}

// Write writes a page that only its owner can read.
func Write(path string, page []byte) error {
	if err := os.WriteFile(path, page, 0o600); err != nil {
		return input.Errorf("writing the report: %w", err)
	}
	return nil
}
