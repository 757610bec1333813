package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/app/report"
	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/app/storyboard"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// demoRuns is how many acquisitions a demo shows.
const demoRuns = 3

func (a *app) demoCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:       "demo [DOMAIN]",
		Short:     "Make data, calibrate on it, and watch a few acquisitions stop themselves",
		Long:      "Demo makes data, calibrates on it, and shows a few acquisitions. " + a.whatADomainIs(),
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: a.domains(),
		RunE: func(cmd *cobra.Command, args []string) error {
			domain := strings.ToLower(append(args, a.domains()...)[0])
			shown, err := a.show(cmd.Context(), domain, filepath.Join(dir, domain))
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

func (a *app) show(ctx context.Context, domain, dir string) (result shown, err error) {
	s, err := a.service(ctx)
	if err != nil {
		return result, err
	}
	known, err := s.Simulate(ctx, domain, plugin.SimulateRequest{Dir: dir, Purpose: plugin.ToCalibrate, Seed: 1})
	if err != nil {
		return result, err
	}
	unseen, err := s.Simulate(ctx, domain, plugin.SimulateRequest{Dir: dir, Purpose: plugin.ToEvaluate, Seed: 2})
	if err != nil {
		return result, err
	}
	result.Unseen = unseen.Path
	if absolute, err := filepath.Abs(dir); err == nil { // show it as the user typed the folder
		result.Unseen = filepath.Join(dir, strings.TrimPrefix(unseen.Path, absolute))
	}
	fmt.Fprintf(a.log, "Made simulated data in %s. Calibrating on it.\n", dir)
	text, p, err := s.Propose(ctx, domain, service.Draft{
		ProposeRequest: plugin.ProposeRequest{Data: known.Path, Targets: known.Targets}, Name: "demo-" + domain, Guarantee: conformal.Bounds,
	})
	if err != nil {
		return result, err
	}
	result.Protocol = filepath.Join(dir, "protocol.yaml")
	if err := os.WriteFile(result.Protocol, []byte(text), 0o666); err != nil {
		return result, err
	}
	var bar stageBar
	_, err = s.Calibrate(ctx, p, known.Path, bar.show)
	if bar.close(); err != nil {
		return result, err
	}
	for number := range demoRuns {
		certificate, err := a.acquire(ctx, s, service.Start{Protocol: p, Data: result.Unseen, Case: number, By: operatorName()})
		if err != nil {
			return result, err
		}
		picture := filepath.Join(dir, fmt.Sprintf("run-%d.png", number+1))
		if err := storyboard.Save(ctx, s, certificate.ID, picture); err != nil {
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
	return result, report.Save(ctx, s, result.Runs[demoRuns-1].ID, result.Report)
}
