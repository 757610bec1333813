package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// samplingFlags choose a prior and a method, for sample and study.
type samplingFlags struct {
	posterior.Options
	prior posterior.Family
	scale float64
	grid  []int
}

func (f *samplingFlags) register(flags *pflag.FlagSet, draws int) {
	flags.StringVar((*string)(&f.Method), "method", "", "one of "+strings.Join(posterior.Methods(), ", ")+" (default: exact for a Gaussian prior, else gibbs)")
	flags.StringVar((*string)(&f.prior), "prior", "", "one of "+strings.Join(posterior.Families(), ", ")+" (default: gaussian)")
	flags.Float64Var(&f.scale, "scale", 0, "the prior's scale (default: the file's prior_sd or prior_cov, else 1)")
	flags.IntSliceVar(&f.grid, "grid", nil, "the shape of the unknowns, such as 64,64, for mrf, tv and plots (default: a line)")
	flags.IntVar(&f.Draws, "draws", draws, "draws for each chain, after warm-up")
	flags.IntVar(&f.Chains, "chains", 4, "how many chains")
	flags.IntVar(&f.Warmup, "warmup", 1000, "iterations that tune each chain")
	flags.IntVar(&f.Thin, "thin", 0, "steps for each draw (default: doubled until the chains mix, within about a minute)")
	flags.Uint64Var(&f.Seed, "seed", 1, "the seed; the same one gives the same draws")
	flags.Float64Var(&f.Step, "step", 0, "fix the step size (default: tuned)")
	flags.BoolVar(&f.Textbook, "textbook", false, "run the chain as published: no preconditioning, and no Metropolis test in myula")
	flags.BoolVar(&f.MatrixFree, "matrix-free", false, "only apply A, and factor nothing (default: only when it is too large)")
	flags.Float64Var(&f.Threshold, "threshold", 0, "for lasso and omp, what a column must explain, in noise sd (default: √(2 ln n))")
}

// load reads a problem, and applies the flags to it.
func (f *samplingFlags) load(path string) (posterior.Problem, error) {
	arrays, err := array.LoadBundle(path)
	if err != nil {
		return posterior.Problem{}, err
	}
	if arrays["A"].Size() > 1<<22 {
		ram.CollectEarly() // by default garbage may grow as large as the matrix and its copy together
	}
	p, err := posterior.ParseProblem(arrays)
	if err != nil {
		return p, fmt.Errorf("%s: %w", path, err)
	}
	return f.apply(p)
}

func (f *samplingFlags) apply(p posterior.Problem) (posterior.Problem, error) {
	if f.Draws < 1 || f.Chains < 1 || f.Warmup < 0 || !(f.scale >= 0) {
		return p, input.Errorf("--draws, --chains and --scale must be positive, and --warmup cannot be negative")
	}
	f.Warmup = cmp.Or(f.Warmup, -1) // to the package, 0 means the default
	f.Method, f.prior = posterior.Method(strings.ToLower(string(f.Method))), posterior.Family(strings.ToLower(string(f.prior)))
	p.Prior = p.Prior.With(cmp.Or(f.prior, p.Prior.Family, posterior.Gaussian), f.scale, f.grid)
	return p, cmp.Or(p.Check(), f.Check(p.Prior.Family))
}
