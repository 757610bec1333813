package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/conformal/study"
	"github.com/suffice-acq/suffice/sdk/input"
)

type boundsOptions struct {
	promise           promiseFlags
	splits            study.Splits
	rule, plot        string
	round             int
	twoSided, compare bool
}

// A comparison is all that one use of bounds measured.
type comparison struct {
	Rules   []study.Study         `json:"rules,omitempty"`
	Methods []study.IntervalStudy `json:"methods,omitempty"`
}

func (a *app) boundsCommand() *cobra.Command {
	var o boundsOptions
	cmd := &cobra.Command{
		Use:   "bounds SCORES.npz --target T...",
		Short: "Measure a stopping rule on stored scores, over random splits",
		Long: "Measure a stopping rule on stored scores: split the groups at random into tuning, calibration and test,\n" +
			"calibrate, test, and average over the splits. With --round, bound the metrics at that one round instead.",
		Example: "  suffice bounds knee.npz --target 'dists<=0.16'\n" +
			"  suffice bounds knee.npz --target 'psnr>=30' --target 'ssim>=0.7' --compare --plot knee.png\n" +
			"  suffice bounds knee.npz --round 2 --two-sided --compare",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.bounds(cmd.Context(), args[0], &o) },
	}
	flags := cmd.Flags()
	o.promise.register(flags)
	flags.StringVar(&o.rule, "rule", "", "one of "+strings.Join(study.Rules(), ", ")+"; with --round, one of "+
		strings.Join(study.Methods(), ", ")+" (default: the first)")
	flags.BoolVar(&o.compare, "compare", false, "measure every rule, and every method at one round, on the same splits")
	flags.IntVar(&o.round, "round", 0, "bound the metrics at this round, counted from 1, with no stopping")
	flags.BoolVar(&o.twoSided, "two-sided", false, "with --round: bound both sides, of the metrics that --target names or else of all")
	flags.IntVar(&o.splits.Count, "splits", 200, "how many random splits")
	flags.Float64Var(&o.splits.Tuning, "tuning", 0.3, "the share of the groups for tuning")
	flags.Float64Var(&o.splits.Calibration, "calibration", 0.4, "the share of the groups for calibration; the rest are for testing")
	flags.Uint64Var(&o.splits.Seed, "seed", 1, "the seed of the splits")
	flags.StringVar(&o.plot, "plot", "", "draw bound against truth and coverage by target to this .png or .svg file")
	cmd.MarkFlagsMutuallyExclusive("rule", "compare")
	cmd.MarkFlagsMutuallyExclusive("round", "predictor")
	cmd.MarkFlagsMutuallyExclusive("round", "guarantee")
	cmd.MarkFlagsMutuallyExclusive("round", "otherwise")
	return cmd
}

func (a *app) bounds(ctx context.Context, path string, o *boundsOptions) error {
	if err := chart.CheckPath(cmp.Or(o.plot, "none.png")); err != nil {
		return err
	}
	scores, err := readScores(path)
	if err != nil {
		return err
	}
	bar := newProgress("Splits")
	o.splits.Progress = bar.set
	c, err := o.measure(ctx, scores)
	bar.close()
	if err != nil {
		return err
	}
	if o.plot != "" {
		if err := chart.Save(o.plot, c.charts()...); err != nil {
			return err
		}
	}
	switch {
	case o.compare:
		return a.print(c, c.write)
	case len(c.Rules) > 0:
		return a.print(c.Rules[0], c.write)
	}
	return a.print(c.Methods[0], c.write)
}

func (o *boundsOptions) measure(ctx context.Context, scores conformal.Scores) (c comparison, err error) {
	if !o.promise.set.Changed("round") && (o.twoSided || slices.Contains(study.Methods(), o.rule)) {
		if rounds := len(scores.Cases[0].Rounds); rounds > 1 {
			return c, input.Errorf("that bounds one round, and the scores have %d; say which with --round", rounds)
		}
		o.round = 1
	}
	if o.round == 0 && !o.promise.set.Changed("round") {
		spec, err := o.promise.over(o.promise.given)
		if err != nil {
			return c, err
		}
		if c.Rules, err = study.CompareRules(ctx, scores, spec, o.splits, o.choose(study.Rules())...); err != nil || !o.compare {
			return c, err
		}
		stops := c.Rules[0].Stops
		busiest := slices.MaxFunc(stops, func(a, b conformal.RoundEvaluation) int { return cmp.Compare(a.Rate, b.Rate) })
		o.round = 1 + slices.Index(stops, busiest)
	}
	spec := conformal.IntervalSpec{Round: o.round - 1, Alpha: o.promise.given.Alpha, Confidence: o.promise.given.Confidence}
	if spec.Extents, err = o.extents(scores.Metrics); err != nil {
		return c, err
	}
	c.Methods, err = study.CompareMethods(ctx, scores, spec, o.splits, o.choose(study.Methods())...)
	return c, err
}

func (o *boundsOptions) choose(all []string) []string {
	if o.compare {
		return all
	}
	return []string{cmp.Or(o.rule, all[0])}
}

// extents takes from each target its metric and its direction. A two-sided bound needs only the metric.
func (o *boundsOptions) extents(metrics []string) (extents []conformal.Extent, err error) {
	targets := o.promise.targets
	if o.twoSided && len(targets) == 0 {
		targets = metrics
	}
	for _, text := range targets {
		target, err := conformal.ParseTarget(text)
		switch {
		case o.twoSided:
			extents = append(extents, conformal.Extent{Metric: cmp.Or(target.Metric, text), Side: conformal.Both})
		case err != nil:
			return nil, err
		case target.AtMost:
			extents = append(extents, conformal.Extent{Metric: target.Metric, Side: conformal.Upper})
		default:
			extents = append(extents, conformal.Extent{Metric: target.Metric, Side: conformal.Lower})
		}
	}
	return extents, nil
}
