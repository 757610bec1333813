package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
)

var demoCampus = survey.NewCampus(1000, 1)

var rfDemo = demo{
	draft: draft{targets: []string{"distance <= 120"}},
	runs:  3,
	generate: func(dir string) (calibration, unseen string, err error) {
		calibration, unseen = filepath.Join(dir, "survey.csv"), filepath.Join(dir, "unseen.csv")
		return calibration, unseen, errors.Join(demoCampus.Write(calibration, 240, 3, 1), demoCampus.Write(unseen, 100, 1, 2))
	},
	draw: func(ctx context.Context, s *service.Service, run service.Run, _ string, _ int, path string) error {
		var receivers []rss.Point
		for _, r := range demoCampus.Receivers {
			receivers = append(receivers, r.At)
		}
		return saveMap(ctx, s, run, receivers, path)
	},
}
