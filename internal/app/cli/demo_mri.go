package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/app/storyboard"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
)

var mriDemo = demo{
	runs: 3,
	generate: func(dir string) (calibration, unseen string, err error) {
		calibration, unseen = filepath.Join(dir, "scans"), filepath.Join(dir, "unseen")
		return calibration, unseen, errors.Join(phantom.Write(calibration, 80, 1, 1), phantom.Write(unseen, 20, 1, 2))
	},
	draw: func(ctx context.Context, s *service.Service, run service.Run, _ string, _ int, path string) error {
		return storyboard.Save(ctx, s.Records, run, path)
	},
}
