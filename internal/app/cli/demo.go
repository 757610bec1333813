package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/app/report"
	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A demo is the whole job of one field, on data that it makes.
type demo struct {
	draft draft // of its protocol; data is filled in
	runs  int
	// generate writes recorded cases under dir, and says where: those to calibrate on, and unseen ones.
	generate func(dir string) (calibration, unseen string, err error)
	// draw saves a picture of a run, of the given case of the unseen data.
	draw func(ctx context.Context, s *service.Service, run service.Run, unseen string, number int, path string) error
}

var demos = map[string]demo{
	"mri": mriDemo, "rf": rfDemo,
}

func (a *app) demoCommand() *cobra.Command {
	var dir string
	fields := slices.Sorted(maps.Keys(demos))
	cmd := &cobra.Command{
		Use:       "demo [" + strings.Join(fields, "|") + "]",
		Short:     "Make data, calibrate on it, and watch a few acquisitions stop themselves",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: fields,
		RunE: func(cmd *cobra.Command, args []string) error {
			field := strings.ToLower(append(args, "mri")[0])
			d, known := demos[field]
			if !known {
				return input.Unknown("demo", field, fields)
			}
			shown, err := a.show(cmd.Context(), field, d, filepath.Join(dir, field))
			if err != nil {
				return err
			}
			return a.print(shown, func(w io.Writer) {
				for i, certificate := range shown.Runs {
					fmt.Fprintf(w, "%s\n  %s\n", record.Sentence(certificate), shown.Pictures[i])
				}
				e := shown.Evaluation
				fmt.Fprintf(w, "\nOver all %d unseen cases, %s of the runs claimed nothing false (the promise is %s), at a mean cost of %.1f of %v.\n",
					e.Cases, asPercent(e.Coverage), asPercent(1-e.Alpha), e.MeanCost, e.FullCost)
				fmt.Fprintf(w, "The last run, round by round: %s\n", shown.Report)
				fmt.Fprintf(w, "Try it yourself: suffice run %s --data %s --case %d\n", shown.Protocol, shown.Unseen, len(shown.Runs))
			})
		},
	}
	cmd.Flags().StringVar(&dir, "out", "suffice-demo", "folder for the data, the protocol and the pictures")
	return cmd
}

// shown is what a demo leaves.
type shown struct {
	Protocol string               `json:"protocol"`
	Unseen   string               `json:"unseen"`
	Runs     []record.Certificate `json:"runs"`
	Pictures []string             `json:"pictures"`
	Report   string               `json:"report"` // of the last run

	Evaluation activities.Evaluation `json:"evaluation"` // on all the unseen cases
}

func (a *app) show(ctx context.Context, field string, d demo, dir string) (result shown, err error) {
	if err := prepareOut(dir); err != nil {
		return result, err
	}
	fmt.Fprintf(a.log, "Making simulated data in %s, and calibrating on it.\n", dir)
	if d.draft.data, result.Unseen, err = d.generate(dir); err != nil {
		return result, err
	}
	d.draft.name, d.draft.guarantee = "demo-"+field, "bounds"
	text, p, err := a.propose(ctx, field, d.draft)
	if err != nil {
		return result, err
	}
	result.Protocol = filepath.Join(dir, "protocol.yaml")
	if err := os.WriteFile(result.Protocol, []byte(text), 0o666); err != nil {
		return result, err
	}
	s := a.opened
	var bar stageBar
	_, err = s.Calibrate(ctx, p, d.draft.data, bar.show)
	if bar.close(); err != nil {
		return result, err
	}
	for number := range d.runs {
		certificate, err := a.acquire(ctx, s, service.Start{Protocol: p, Data: result.Unseen, Case: number, By: operatorName()})
		if err != nil {
			return result, err
		}
		picture := filepath.Join(dir, fmt.Sprintf("run-%d.png", number+1))
		run, err := s.Run(ctx, certificate.ID)
		if err == nil {
			err = d.draw(ctx, s, run, result.Unseen, number, picture)
		}
		if err != nil {
			return result, err
		}
		result.Runs, result.Pictures = append(result.Runs, certificate), append(result.Pictures, picture)
	}
	fmt.Fprintln(a.log)
	bar = stageBar{}
	result.Evaluation, err = s.Evaluate(ctx, p, result.Unseen, bar.show)
	if bar.close(); err != nil {
		return result, err
	}
	result.Report = filepath.Join(dir, "report.html")
	return result, report.Save(ctx, s, result.Runs[d.runs-1].ID, result.Report)
}
