package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/plots"
)

type sampleOptions struct {
	samplingFlags
	out, plot string
	level     float64
	variance  posterior.VarianceOptions
}

func (a *app) sampleCommand() *cobra.Command {
	var o sampleOptions
	cmd := &cobra.Command{
		Use:   "sample PROBLEM.npz --out DRAWS.npz",
		Short: "Draw from the posterior of y = Ax + noise",
		Long: "Draw from the posterior of y = Ax + noise, real or complex. PROBLEM.npz holds A, y, noise_sd, and optionally\n" +
			"prior_mean and prior_sd or prior_cov. DRAWS.npz gets draws (chain, draw, unknown), their summaries and diagnostics.",
		Example: "  suffice sample blur.npz --method nuts --out draws.npz\n" +
			"  suffice sample radar.npz --prior horseshoe --out draws.npz --plot radar.png\n" +
			"  suffice sample image.npz --prior tv --grid 64,64 --scale 0.05 --method myula --out draws.npz",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.sample(cmd.Context(), args[0], &o) },
	}
	flags := cmd.Flags()
	o.register(flags, 1000)
	flags.StringVar(&o.out, "out", "", "the .npz file to write")
	flags.StringVar(&o.plot, "plot", "", "draw the band, variance map, trace, running mean and contours to this .png or .svg file")
	flags.Float64Var(&o.level, "level", 0.95, "the probability within each credible interval")
	flags.StringVar((*string)(&o.variance.Method), "variance", "", "for a Gaussian prior, make the variance map by one of "+
		strings.Join(posterior.VarianceMethods(), ", ")+" (default: from the draws)")
	flags.IntVar(&o.variance.Count, "probes", 100, "the probes, directions or draws of --variance")
	_ = cmd.MarkFlagRequired("out")
	return cmd
}

func (a *app) sample(ctx context.Context, path string, o *sampleOptions) error {
	p, err := o.load(path)
	if err != nil {
		return err
	}
	if err := o.check(path, p); err != nil {
		return err
	}
	bar, began := newProgress("Draws"), time.Now()
	o.Progress = bar.set
	result, err := posterior.Sample(ctx, p, o.Options)
	bar.close()
	if err != nil {
		return err
	}
	report := newSampleReport(p, result, time.Since(began))
	variances := p.PerUnknown(result.Draws.Variance())
	if o.variance.Method != "" {
		o.variance.Seed, o.variance.MatrixFree = o.Seed, o.MatrixFree
		if variances, err = posterior.VarianceMap(ctx, p, o.variance); err != nil {
			return err
		}
	}
	if err := o.save(p, result, variances); err != nil {
		return err
	}
	if !result.Mixed() {
		fmt.Fprintf(a.log, "suffice: warning: %s. Raise --draws or --thin, or try another method.\n", result.Warning())
	}
	return a.print(report, report.write)
}

func (o *sampleOptions) check(path string, p posterior.Problem) error {
	problem, _ := os.Stat(path)
	out, err := os.Stat(o.out)
	switch {
	case err == nil && os.SameFile(problem, out):
		return input.Errorf("--out would replace the problem %s; name another file", path)
	case !(o.level > 0 && o.level < 1):
		return input.Errorf("--level must lie between 0 and 1, not %v", o.level)
	case o.out == "" || err == nil && out.IsDir():
		return input.Errorf("--out needs the name of a file, not %q", o.out)
	case o.variance.Method != "":
		if err := o.variance.Check(p.Prior.Family); err != nil {
			return err
		}
	}
	return chart.CheckPath(cmp.Or(o.plot, "none.png"))
}

func (o *sampleOptions) save(p posterior.Problem, result posterior.Result, variances []float64) error {
	arrays := result.Bundle(p, o.level)
	arrays["variance"] = array.New(variances)
	if err := array.SaveBundle(o.out, arrays); err != nil || o.plot == "" {
		return err
	}
	overview, err := plots.Overview(p, result, o.level, variances)
	if err != nil {
		return err
	}
	return plots.Save(o.plot, overview...)
}
