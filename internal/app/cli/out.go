package cli

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/suffice-acq/suffice/internal/app/out"
	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
)

func prepareOut(dir string) error { return out.Prepare(dir) }

func (a *app) saveRun(ctx context.Context, s *service.Service, certificate *record.Certificate, dir string) error {
	if dir == "" {
		return nil
	}
	var result out.Result
	var err error
	if result.Certificate, err = json.MarshalIndent(certificate, "", "  "); err != nil {
		return err
	}
	if _, result.Arrays, err = s.Result(ctx, certificate); err != nil {
		return err
	}
	result.Exported, err = s.ExportRun(ctx, certificate)
	return a.saveResult(result, err, dir)
}

// saveResult keeps the result even if its export failed. A plugin or a file that has gone since is no failure.
func (a *app) saveResult(result out.Result, exporting error, dir string) error {
	if err := result.Write(dir); err != nil || exporting == nil {
		return err
	}
	exporting = fmt.Errorf("%s lacks the instrument's own formats: %w", dir, exporting)
	if !input.IsError(exporting) {
		return exporting
	}
	fmt.Fprintln(a.log, "suffice:", plain(exporting.Error()))
	return nil
}
