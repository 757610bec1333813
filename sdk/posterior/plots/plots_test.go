package plots_test

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/sdk/posterior"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
	"github.com/suffice-acq/suffice/sdk/posterior/plots"
)

var problem = posterior.Problem{A: operator.Diagonal{1, 2, 3, 4}, Y: []float64{0, 0, 9, 9}, NoiseSD: []float64{1}, Prior: posterior.Prior{Grid: []int{2, 2}}}

// LASSO leaves coordinates constant, and one draw has no spread at all.
func TestOverviewsOfAwkwardResults(t *testing.T) {
	for _, o := range []posterior.Options{
		{Method: posterior.Lasso, Options: mcmc.Options{Draws: 20}},
		{Method: posterior.RandomWalk, Options: mcmc.Options{Draws: 30, Thin: 1}},
		{Options: mcmc.Options{Chains: 1, Draws: 1}},
	} {
		result, err := posterior.Sample(t.Context(), problem, o)
		if err != nil {
			t.Fatal(err)
		}
		all, err := plots.Overview(problem, result, 0.9, result.Draws.Variance())
		path := filepath.Join(t.TempDir(), "overview.svg")
		if err == nil {
			err = plots.Save(path, all...)
		}
		data, _ := os.ReadFile(path)
		picture := string(data)
		if err != nil || len(all) != 5 || strings.Contains(picture, ",NaN") || strings.Contains(picture, "NOT MIXED") == result.Mixed() {
			t.Errorf("%s: %d plots, mixed %v, error %v", result.Method, len(all), result.Mixed(), err)
		}
	}
}

func Example() {
	result, err := posterior.Sample(context.Background(), problem, posterior.Options{Method: posterior.NUTS})
	if err == nil {
		err = plots.Save("chains.png", plots.Band(result.Draws, 0.95, nil), plots.Trace(result.Draws, 0))
	}
	if err != nil {
		log.Fatal(err)
	}
}
