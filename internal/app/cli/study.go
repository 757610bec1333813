package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/plots"
	"github.com/suffice-acq/suffice/sdk/posterior/study"
)

type studyOptions struct {
	samplingFlags
	study         study.Options
	example, plot string
}

func (a *app) studyCommand() *cobra.Command {
	var o studyOptions
	cmd := &cobra.Command{
		Use:   "study PROBLEM.npz | --example smooth|sparse",
		Short: "Find out by simulation whether a method's credible intervals can be trusted",
		Long: "Draw truths, measure each through the problem's A with fresh noise, and sample. Report observed against nominal\n" +
			"coverage, with and without a conformal margin; the CRPS; and the error against the noise, beside the contraction rate.",
		Example: "  suffice study --example sparse --method laplace --plot laplace.png\n" +
			"  suffice study radar.npz --prior horseshoe --nonzero 5 --amplitude 2",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.study(cmd.Context(), args, &o) },
	}
	flags := cmd.Flags()
	o.register(flags, 250)
	flags.StringVar(&o.example, "example", "", "study a ready problem in place of a file: smooth or sparse")
	flags.IntVar(&o.study.Trials, "trials", 400, "how many truths")
	flags.IntVar(&o.study.Nonzero, "nonzero", 0, "make each truth a sparse scene with so many elements, and judge those (default: truths from the prior)")
	flags.Float64Var(&o.study.Amplitude, "amplitude", 1, "the sd of a sparse scene's elements")
	flags.Float64Var(&o.study.Smoothness, "smoothness", 1, "the truth's β, for the contraction rate σ^(2β/(2β+1))")
	flags.StringVar(&o.plot, "plot", "", "draw the calibration curve and the error against noise to this .png or .svg file")
	return cmd
}

func (a *app) study(ctx context.Context, args []string, o *studyOptions) error {
	p, err := o.problem(args)
	if err = cmp.Or(err, chart.CheckPath(cmp.Or(o.plot, "none.png"))); err != nil {
		return err
	}
	bar := newProgress("Trials")
	o.Progress = bar.set
	o.study.Options = o.Options
	report, err := study.Run(ctx, p, o.study)
	bar.close()
	if err == nil && o.plot != "" {
		err = plots.Save(o.plot, plots.Calibration(report), plots.Contraction(report))
	}
	if err != nil {
		return err
	}
	return a.print(report, func(w io.Writer) { writeSimulation(w, report) })
}

func (o *studyOptions) problem(args []string) (posterior.Problem, error) {
	if (len(args) == 0) == (o.example == "") {
		return posterior.Problem{}, input.Errorf("give either a PROBLEM.npz file or --example")
	}
	if len(args) > 0 {
		return o.load(args[0])
	}
	p, nonzero, err := study.Example(o.example)
	if err != nil {
		return p, err
	}
	o.study.Nonzero = cmp.Or(o.study.Nonzero, nonzero)
	return o.apply(p)
}

func writeSimulation(w io.Writer, r study.Report) {
	fmt.Fprintf(w, "%s, over %d trials: CRPS %.3g.\n", r.Method, r.Trials, r.CRPS)
	if writeApproximation(w, r.Approximation); r.Unmixed > 0 {
		fmt.Fprintf(w, "The chains had NOT mixed in %d trials.\n", r.Unmixed)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nnominal\tobserved\twidth\twith a conformal margin\tmargin")
	for _, l := range r.Levels {
		fmt.Fprintf(table, "%.2f\t%.3f ± %.3f\t%.3g\t%.3f\t%+.3g\n", l.Nominal, l.Observed, l.Error, l.Width, l.Conformal, l.Margin)
	}
	fmt.Fprintln(table, "\nnoise\tRMS error\tcontraction rate")
	for _, n := range r.Noise {
		fmt.Fprintf(table, "×%g\t%.3g\t%.3g\n", n.Factor, n.Error, n.Rate)
	}
	_ = table.Flush()
	fmt.Fprintf(w, "The error falls as σ^%.2f, and the contraction rate as σ^%.2f.\n", r.Exponent, r.RateExponent)
}
