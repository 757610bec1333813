package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/report"
	"github.com/suffice-acq/suffice/sdk/input"
)

func (a *app) reportCommand() *cobra.Command {
	var path string
	var evidence report.EvidenceRequest
	cmd := &cobra.Command{
		Use:   "report ID --out FILE.html",
		Short: "Write a run, a calibration or the evidence of an evaluation as one self-contained HTML file",
		Long:  "ID is that of a run or a calibration. A protocol's file stands for its calibration, and its name for its newest.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if evidence.Usual != 0 && evidence.Evaluation == "" {
				return input.Errorf("--usual belongs to the evidence report; add --evidence")
			}
			page, err := a.reportPage(cmd.Context(), args[0], evidence)
			if err != nil {
				return err
			}
			if err := report.Write(path, page); err != nil {
				return err
			}
			return a.print(map[string]string{"report": path}, func(w io.Writer) { fmt.Fprintln(w, path) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&path, "out", "", "the file to write")
	flags.StringVar(&evidence.Evaluation, "evidence", "", "write the evidence report of the latest evaluation; name another as --evidence=ID")
	flags.Lookup("evidence").NoOptDefVal = report.Latest
	flags.Float64Var(&evidence.Usual, "usual", 0, "the cost of the site's usual protocol, if that does not measure everything")
	_ = cmd.MarkFlagRequired("out") // it was defined just above
	return cmd
}

func (a *app) reportPage(ctx context.Context, id string, evidence report.EvidenceRequest) ([]byte, error) {
	views, id, err := a.reportViews(ctx, id)
	if err != nil {
		return nil, err
	}
	if evidence.Evaluation == "" {
		return views.Page(ctx, id)
	}
	evidence.Calibration = id
	return views.EvidencePage(ctx, evidence)
}

// reportViews turns the path of a protocol into the ID of its calibration, and leaves anything else as it is.
func (a *app) reportViews(ctx context.Context, subject string) (views report.Views, id string, err error) {
	_, absent := os.Stat(subject)
	if absent != nil || !slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(subject)) {
		s, err := a.service(ctx)
		if err != nil {
			return views, "", err
		}
		return report.ForFiles(s), subject, nil
	}
	s, p, err := a.load(ctx, subject)
	if err != nil {
		return views, "", err
	}
	_, c, err := s.Calibrated(ctx, p)
	if err != nil {
		return views, "", err
	}
	return report.ForFiles(s, p), c.ID, nil
}
