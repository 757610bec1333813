package diagnose_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/suffice-acq/suffice/sdk/posterior/diagnose"
	"github.com/suffice-acq/suffice/sdk/posterior/draws"
)

// series is autoregressive chains, driven by the MINSTD generator so that any language can repeat them.
// Each is shifted from the last; if bins is not zero, values are multiplied by it and rounded down, to make ties.
func series(chains, length int, memory, shift, bins float64) draws.Set {
	set, state := draws.New(chains, length, 1), int64(1)
	for c := range chains {
		x := 0.0
		for i := range length {
			state = state * 48271 % 2147483647
			x = memory*x + float64(state)/2147483647 - 0.5
			if set.Values[c*length+i] = x + shift*float64(c); bins > 0 {
				set.Values[c*length+i] = math.Floor(x * bins)
			}
		}
	}
	return set
}

func examine(set draws.Set) diagnose.Report {
	report, _ := diagnose.Chains(context.Background(), set)
	return report
}

// The figures are what ArviZ 0.23.4 gives for the same draws: rhat, ess, ess(method="tail") and mcse.
func TestStatisticsAgreeWithArviZ(t *testing.T) {
	for _, c := range []struct {
		chains, length      int
		memory, shift, bins float64
		want                diagnose.Statistics
	}{
		{4, 500, 0, 0, 0, diagnose.Statistics{RHat: 0.9992011508, BulkESS: 2096.250048, TailESS: 1979.275094, MCSE: 0.006406726401}},
		{4, 500, 0.9, 0, 0, diagnose.Statistics{RHat: 1.030631291, BulkESS: 116.7676699, TailESS: 235.4585518, MCSE: 0.06000546012}},
		{2, 301, -0.6, 0, 0, diagnose.Statistics{RHat: 0.9999011167, BulkESS: 1666.89075, TailESS: 543.842526, MCSE: 0.008869911507}},
		{3, 200, 0.5, 0.3, 0, diagnose.Statistics{RHat: 1.251763312, BulkESS: 9.787035821, TailESS: 52.08688533, MCSE: 0.1326083266}},
		{4, 400, 0.7, 0, 4, diagnose.Statistics{RHat: 1.005757027, BulkESS: 283.245453, TailESS: 572.5469135, MCSE: 0.09809071336}},
		{2, 6000, 0.9995, 20, 0, diagnose.Statistics{RHat: 1.337800139, BulkESS: 5.150246049, TailESS: 61.90608706, MCSE: 3.855532207}},
	} {
		got := examine(series(c.chains, c.length, c.memory, c.shift, c.bins)).Worst
		for _, ratio := range []float64{got.RHat / c.want.RHat, got.BulkESS / c.want.BulkESS, got.TailESS / c.want.TailESS, got.MCSE / c.want.MCSE} {
			if !(math.Abs(ratio-1) < 1e-7) {
				t.Errorf("%+v: got %+v", c, got)
			}
		}
	}
}

func TestEffectiveSampleSizesAtTheEdges(t *testing.T) {
	if r := examine(series(1, 1000, 0, 0, 0)); math.Abs(r.Worst.BulkESS-1000) > 150 || len(r.Faults()) > 0 {
		t.Errorf("one chain of independent draws: %+v", r.Worst)
	}
	if r := examine(draws.Set{Chains: 2, Length: 4, Dimension: 1, Values: []float64{0, 1, 0, 1, 0, 1, 0, 1}}); !(r.Worst.BulkESS > 0 && r.Worst.TailESS > 0) {
		t.Errorf("alternating chains: %+v", r.Worst)
	}
	broken, constant := series(2, 500, 0, 0, 0), series(2, 500, 0, 0, 0)
	for i := range constant.Values {
		constant.Values[i] = 0.1
	}
	broken.Values[7] = math.NaN()
	for _, set := range []draws.Set{constant, broken, series(4, 3, 0, 0, 0), series(1, 1, 0, 0, 0)} {
		if r := examine(set); !math.IsNaN(r.Worst.BulkESS) || len(r.Faults()) == 0 {
			t.Errorf("%d draws from %v: %+v", set.Count(), set.Values[0], r.Worst)
		}
	}
}

func ExampleChains() {
	report, err := diagnose.Chains(context.Background(), series(3, 200, 0.5, 0.3, 0))
	fmt.Println(report.Faults()[0], err)
	// Output: R-hat is 1.252, above 1.01 <nil>
}
