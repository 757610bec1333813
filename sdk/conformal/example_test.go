package conformal_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// scans makes cases that gain 3 dB a round, with a sampler that is about 1 dB too hopeful.
func scans(n int, seed uint64) conformal.Scores {
	random := rand.New(rand.NewPCG(seed, 0))
	s := conformal.Scores{Metrics: []string{"psnr"}}
	for range n {
		c := conformal.Case{Cost: []float64{16, 24, 32}, FullCost: 90}
		for psnr := 30 + random.NormFloat64(); len(c.Rounds) < 3; psnr += 3 {
			guess := psnr + 1 + 0.5*random.NormFloat64()
			c.Rounds = append(c.Rounds, conformal.Observation{Samples: [][]float64{{guess - 0.1, guess + 0.1}}})
			c.Truth = append(c.Truth, []float64{psnr})
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

func Example() {
	spec := conformal.Spec{Targets: []conformal.Target{{Metric: "psnr", Threshold: 31}}, Alpha: 0.05}
	rule, err := conformal.Calibrate(scans(100, 1), scans(200, 2), spec)
	if err != nil {
		log.Fatal(err)
	}

	scan := scans(1, 3).Cases[0]
	for round := range scan.Rounds {
		reading, err := rule.Read(scan.Rounds[:round+1])
		if err != nil {
			log.Fatal(err)
		}
		if reading.Unusual != "" {
			break // acquire everything, and claim nothing
		}
		if verdict := rule.Stop().Check(round, reading); verdict.Cleared {
			fmt.Printf("cost %v: at least %.0f dB (truly %.0f)\n", scan.Cost[round], verdict.Bounds["psnr"], scan.Truth[round][0])
			break
		}
	}
	// Output:
	// cost 24: at least 31 dB (truly 32)
}

func ExampleCalibrateIntervals() {
	spec := conformal.IntervalSpec{Extents: []conformal.Extent{{Metric: "psnr", Side: conformal.Both}}, Alpha: 0.1}
	intervals, err := conformal.CalibrateIntervals(scans(100, 1), scans(200, 2), spec)
	if err != nil {
		log.Fatal(err)
	}
	bounds, err := intervals.Bound(conformal.Observation{Samples: [][]float64{{30.9, 31.1}}})
	fmt.Printf("%.1f to %.1f dB %v\n", bounds[0].Low, bounds[0].High, err)
	// Output:
	// 29.5 to 32.5 dB <nil>
}
