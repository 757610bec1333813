package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// promiseFlags are the flags that make a [conformal.Spec].
type promiseFlags struct {
	set     *pflag.FlagSet
	targets []string
	given   conformal.Spec
}

func (p *promiseFlags) register(flags *pflag.FlagSet) {
	p.set = flags
	flags.StringArrayVar(&p.targets, "target", nil, "a metric and its threshold, such as 'psnr>=33'; repeat for more")
	flags.Float64Var(&p.given.Alpha, "alpha", 0.05, "the share of runs that may be wrong")
	flags.Float64Var(&p.given.Confidence, "confidence", 0, "keep the promise with this probability over calibration sets, not only on average")
	flags.Float64Var(&p.given.ClearedConfidence, "cleared-confidence", conformal.DefaultClearedConfidence,
		"where the groups suffice, prove the error among cleared runs with this confidence; 0 for never")
	flags.StringVar((*string)(&p.given.Guarantee), "guarantee", "bounds", "what is promised: bounds or thresholds")
	flags.StringVar((*string)(&p.given.Otherwise), "otherwise", "complete", "when no round clears: complete or report")
	flags.StringVar(&p.given.Predictor, "predictor", "auto", "one of "+strings.Join(conformal.Predictors(), ", "))
}

// over returns a spec with the flags that were given in place of its own values.
func (p *promiseFlags) over(spec conformal.Spec) (conformal.Spec, error) {
	p.set.Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "target":
			spec.Targets = make([]conformal.Target, len(p.targets))
		case "alpha":
			spec.Alpha = p.given.Alpha
		case "confidence":
			spec.Confidence = p.given.Confidence
		case "cleared-confidence":
			spec.ClearedConfidence = p.given.ClearedConfidence
		case "guarantee":
			spec.Guarantee = p.given.Guarantee
		case "otherwise":
			spec.Otherwise = p.given.Otherwise
		case "predictor":
			spec.Predictor = p.given.Predictor
		}
	})
	for k, text := range p.targets {
		if err := spec.Targets[k].UnmarshalText([]byte(text)); err != nil {
			return spec, err
		}
	}
	if len(spec.Targets) == 0 {
		return spec, input.Errorf("there is no target; give at least one, such as --target 'psnr>=33'")
	}
	return spec, spec.Validate()
}

func readScores(path string) (conformal.Scores, error) {
	bundle, err := array.LoadBundle(path)
	if err != nil {
		return conformal.Scores{}, err
	}
	scores, err := conformal.ParseScores(bundle)
	if err != nil {
		return scores, input.Errorf("%s: %w", path, err)
	}
	return scores, nil
}
