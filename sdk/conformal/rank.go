package conformal

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sort"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/internal/numeric/selection"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Rank is ⌈(1−α)(n+1)⌉, computed exactly: a new score exceeds the one of that rank among n with probability at
// most α. A rank above n means that no finite bound exists. It panics unless α is finite.
func Rank(n int, alpha float64) int {
	above := allowance(n, alpha)
	return n + 1 - int(new(big.Int).Quo(above.Num(), above.Denom()).Int64())
}

// allowance is α(n+1). It reads α as a decimal of 12 digits, so that 1 − 0.9 is one tenth.
func allowance(n int, alpha float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(alpha, 'e', 11, 64))
	return exact.Mul(exact, big.NewRat(int64(n)+1, 1))
}

// A level is an error rate and the confidence, if any, with which it must hold.
type level struct{ alpha, confidence float64 }

func (s Spec) level() level { return level{s.Alpha, s.Confidence} }

// rank is the least k from [Rank] upwards for which P(Binomial(n, 1−α) < k) reaches the confidence (Vovk 2012).
func (l level) rank(n int) int {
	least := Rank(n, l.alpha)
	if l.confidence == 0 || least > n {
		return least
	}
	covered := distuv.Binomial{N: float64(n), P: 1 - l.alpha}
	return least + sort.Search(n+1-least, func(i int) bool { return covered.CDF(float64(least+i-1)) >= l.confidence })
}

// GroupsNeeded is the least number of calibration groups that gives finite bounds. The spec must be valid.
func GroupsNeeded(s Spec) int { return s.level().groupsNeeded() }

// CheckGroups refuses too few calibration groups, and says how many are needed. The spec must be valid.
func (s Spec) CheckGroups(groups int) error { return s.level().checkGroups(groups) }

func (l level) groupsNeeded() int {
	enough := func(n int) bool { return l.rank(n) <= n }
	limit := 1
	for !enough(limit) {
		limit *= 2
	}
	return sort.Search(limit, enough)
}

func (l level) checkGroups(groups int) error {
	if l.rank(groups) <= groups {
		return nil
	}
	asked := fmt.Sprintf("alpha %v", l.alpha)
	if l.confidence > 0 {
		asked += fmt.Sprintf(" with confidence %v", l.confidence)
	}
	return input.Errorf("%s needs at least %d calibration groups, and there are %d; add groups (subjects or places), or raise alpha",
		asked, l.groupsNeeded(), groups)
}

// A grouping lists the cases of each group.
type grouping [][]int

// groupBy groups n cases in order of first appearance. A case whose name is "" is a group of its own.
func groupBy(n int, name func(i int) string) grouping {
	groups := make(grouping, 0, n)
	place, alone := map[string]int{}, make([]int, n)
	for i := range n {
		key := name(i)
		if g, ok := place[key]; ok {
			groups[g] = append(groups[g], i)
			continue
		}
		if key != "" {
			place[key] = len(groups)
		}
		alone[i] = i
		groups = append(groups, alone[i:i+1:i+1])
	}
	return groups
}

// quantile is the conformal quantile of one score per case; +∞ if there are too few groups.
//
// Each of G groups weighs 1/(G+1), shared among its cases, and the same weight lies at +∞ (Lee, Barber and Willett
// 2023). A confidence needs independent scores, so it takes one random case of each group.
func (l level) quantile(scores []float64, groups grouping) float64 {
	rank := l.rank(len(groups))
	if rank > len(groups) {
		return math.Inf(1)
	}
	if l.confidence == 0 && len(groups) < len(scores) {
		return weightedQuantile(scores, groups, l.alpha)
	}
	random := rand.New(rand.NewPCG(1, uint64(len(scores))))
	if len(groups) == len(scores) {
		return selection.Nth(slices.Clone(scores), rank-1, random)
	}
	picked := make([]float64, len(groups))
	for g, members := range groups {
		picked[g] = scores[members[random.IntN(len(members))]]
	}
	return selection.Nth(picked, rank-1, random)
}

func weightedQuantile(scores []float64, groups grouping, alpha float64) float64 {
	type weighted struct {
		score float64
		share int64
	}
	all := make([]weighted, 0, len(scores))
	for _, members := range groups {
		for _, i := range members {
			all = append(all, weighted{scores[i], int64(len(members))})
		}
	}
	slices.SortFunc(all, func(a, b weighted) int { return cmp.Compare(b.score, a.score) })
	left := allowance(len(groups), alpha)
	left.Sub(left, big.NewRat(1, 1))
	for _, w := range all {
		if left.Sub(left, big.NewRat(1, w.share)).Sign() < 0 {
			return w.score
		}
	}
	return all[len(all)-1].score
}
