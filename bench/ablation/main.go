// Command ablation measures what each part of the MRI sampler, and each policy, is worth.
//
// Its arguments are two folders. It fits on the first 110 cases of one, and prints the PSNR on every sixth case of the other.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/plugins/image"
	"github.com/suffice-acq/suffice/plugins/mri/ordering"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/sense"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"gonum.org/v1/gonum/stat"
)

var (
	ctx    = context.Background()
	rounds = []float64{16, 18, 20}
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: ablation TRAINING TEST")
	}
	training, test := examples(os.Args[1], 1, 110), examples(os.Args[2], 6, 100)
	variance, plain := create[plugin.Policy](ordering.Variance, nil, training), create[plugin.Sampler](sense.Definition, nil, nil)
	fmt.Printf("| %d slices | Mean PSNR at %v lines, dB | Worst |\n|---|---|---|\n", len(test), rounds[len(rounds)-1])
	report("Everything, with the policy `variance`", create[plugin.Sampler](sense.Definition, nil, training), variance, test)
	report("The shipped denoiser, as in all below", plain, variance, test)
	for _, part := range []string{"learning", "refitting", "edges", "phase", "whitening"} {
		report("Without `"+part+"`", create[plugin.Sampler](sense.Definition, map[string]any{"without": part}, nil), variance, test)
	}
	report("Policy `variance`, with a sweep that was not fitted", plain, create[plugin.Policy](ordering.Variance, nil, nil), test)
	for _, d := range []plugin.Definition{ordering.Learned, ordering.Equispaced, ordering.CentreOut, policy.Random} {
		report("Policy `"+d.Info.Name+"`", plain, create[plugin.Policy](d, nil, training), test)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// create makes a plugin, and fits it if it can learn and there are examples.
func create[T any](d plugin.Definition, settings map[string]any, training []plugin.Example) T {
	config := plugin.Config{Settings: must(d.Info.CheckSettings(settings))}
	if fitter, ok := must(d.New(ctx, config)).(plugin.Fitter); ok && training != nil {
		config.Learned = must(fitter.Fit(ctx, func(yield func(plugin.Example, error) bool) {
			for i := 0; i < len(training) && yield(training[i], nil); i++ {
			}
		}))
	}
	return must(d.New(ctx, config)).(T)
}

func examples(path string, every, limit int) (all []plugin.Example) {
	instrument := create[plugin.Instrument](replay.Definition, nil, nil)
	recordings := must(instrument.(plugin.Lister).List(ctx, plugin.ListRequest{Path: path, Quick: true}))
	for i := 0; i < len(recordings) && len(all) < limit; i += every {
		source := recordings[i].Source
		c := must(instrument.Open(ctx, source))
		measured := must(instrument.Measure(ctx, plugin.MeasureRequest{Source: source, Actions: c.Untaken(nil)}))
		all = append(all, plugin.Example{Case: c, Measured: measured, Truth: must(instrument.(plugin.Referee).Truth(ctx, source))})
	}
	return all
}

func report(name string, sampler plugin.Sampler, chooser plugin.Policy, test []plugin.Example) {
	psnr := create[plugin.Metric](image.PSNR, nil, nil)
	player := round.Player{Sampler: sampler, Policy: chooser, Metrics: []plugin.Metric{psnr}, Rounds: rounds}
	scores := make([]float64, len(test))
	parallel.For(len(test), func(i int) {
		rollout := must(player.Rollout(ctx, test[i].Case, test[i].Truth, round.FromMemory(test[i].Measured)))
		scores[i] = rollout.Scores.Truth[len(rounds)-1][0]
	})
	fmt.Printf("| %s | %.2f | %.1f |\n", name, stat.Mean(scores, nil), slices.Min(scores))
}
