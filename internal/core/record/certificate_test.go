package record_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/storage/memory"
)

func TestAPrintedClaimIsNeverStrongerThanItsBound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 20_000 {
		bound := random.NormFloat64() * math.Pow(10, float64(random.IntN(13)-6))
		if i%2 == 0 { // one step of round-off short of a round number
			bound = math.Nextafter(float64(random.IntN(9999))/100, float64(random.IntN(2))*100)
		}
		claim := fixture.Must(conformal.ParseTarget(record.Claim(conformal.Target{Metric: "m", AtMost: i%3 == 0}, conformal.Number(bound))))
		if !claim.Met(bound) || math.Abs(claim.Threshold-bound) > 1.01e-3*math.Abs(bound)+1e-300 {
			t.Fatalf("the bound %v is printed as %v", bound, claim)
		}
	}
}

func TestTheSentenceGivesUnits(t *testing.T) {
	c := record.Certificate{
		Outcome: record.Cleared, Guarantee: conformal.Thresholds, Units: map[string]string{"distance": "m"},
		Targets: []conformal.Target{{Metric: "distance", AtMost: true, Threshold: 4}, {Metric: "ssim", Threshold: 0.9}},
	}
	says := func(want string) {
		t.Helper()
		if got := record.Sentence(c); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	says("distance <= 4 m and ssim >= 0.9 (")
	c.Guarantee, c.Bounds = conformal.Bounds, map[string]conformal.Number{"distance": 3.5651, "ssim": 0.95}
	says("distance <= 3.566 m and ssim >= 0.95 (")
	c.Outcome, c.Bounds["distance"] = record.Exhausted, conformal.Number(math.Inf(1))
	says("distance unbounded and ssim")
}

func TestEveryDamagedByteOfADocumentIsNoticed(t *testing.T) {
	store, ctx := memory.New(), t.Context()
	document := record.Records{Store: store}.Run("a").FirstActions()
	fixture.Must(document.PutIfAbsent(ctx, []int{12, 34}))
	stored := fixture.Must(store.Get(ctx, "runs/a/opening.json"))
	for i := strings.Index(string(stored), "sha256") + 9; i < len(stored)-1; i++ {
		damaged := []byte(string(stored))
		damaged[i] ^= 1
		if err := store.Put(ctx, "runs/a/opening.json", damaged); err != nil {
			t.Fatal(err)
		}
		if got, err := document.Get(ctx); !errors.Is(err, record.ErrDamaged) {
			t.Errorf("%s gave %v, %v", damaged, got, err)
		}
	}
}
