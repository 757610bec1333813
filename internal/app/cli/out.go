package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/images"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

const certificateFile = "certificate.json"

// prepareOut finds out before any work is done whether an --out folder can be made.
func prepareOut(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return input.Errorf("making the folder for --out: %w", err)
	}
	return nil
}

// saveResult writes an estimate and its uncertainty map, if there are any. It first removes what an earlier command
// wrote there, so that a certificate never lies beside an estimate that is not its own.
func saveResult(dir string, c plugin.Case, result array.Bundle) error {
	for _, name := range []string{certificateFile, "estimate.npy", "sd.npy", "estimate.png", "sd.png", "estimate.nii.gz", "sd.nii.gz"} {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for name, values := range result {
		if err := array.Save(filepath.Join(dir, name+".npy"), values); err != nil {
			return err
		}
	}
	if len(result) > 0 && c.Model == cartesian.Model {
		return images.Export(dir, c, result["estimate"], result["sd"])
	}
	return nil
}

// saveRun writes the certificate last, so that a folder that has one is complete.
func saveRun(ctx context.Context, s *service.Service, certificate *record.Certificate, dir string) error {
	if dir == "" {
		return nil
	}
	c, result, err := s.Result(ctx, certificate)
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(certificate, "", "  ")
	if err := errors.Join(err, prepareOut(dir)); err != nil {
		return err
	}
	if err := saveResult(dir, c, result); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, certificateFile), append(text, '\n'), 0o666)
}
