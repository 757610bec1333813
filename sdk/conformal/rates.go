package conformal

import "gonum.org/v1/gonum/stat/distuv"

// An average is the mean of the finite values added; NaN if there are none. Equal values give that very value.
type average struct{ first, excess, count float64 }

func (a *average) add(value float64) {
	if !finite(value) {
		return
	}
	if a.count == 0 {
		a.first = value
	}
	a.excess, a.count = a.excess+(value-a.first), a.count+1
}

func (a average) value() float64 { return a.first + a.excess/a.count }

func meanOf(n int, of func(i int) float64) float64 {
	var a average
	for i := range n {
		a.add(of(i))
	}
	return a.value()
}

func (d dataset) mean(of func(i int) float64) float64 { return meanOf(len(d.examples), of) }

func count(members []int, is func(i int) bool) (n int) {
	for _, i := range members {
		if is(i) {
			n++
		}
	}
	return n
}

func (g grouping) cases() (n int) {
	for _, members := range g {
		n += len(members)
	}
	return n
}

// rate is the share of the cases for which something is so.
func (g grouping) rate(is func(i int) bool) float64 {
	n := 0
	for _, members := range g {
		n += count(members, is)
	}
	return float64(n) / float64(g.cases())
}

// interval is Clopper and Pearson's for a rate, at the effective number of cases that the variance between groups
// implies. Where that variance says nothing, each group counts as one case.
func (g grouping) interval(is func(i int) bool) [2]float64 {
	p, cases, groups := g.rate(is), float64(g.cases()), float64(len(g))
	variance := 0.0
	for _, members := range g {
		deviation := (float64(count(members, is)) - p*float64(len(members))) / cases
		variance += deviation * deviation
	}
	n := groups
	if variance > 0 && groups > 1 {
		n = min(cases, max(1, p*(1-p)/variance*(groups-1)/groups))
	}
	return RateInterval(p, n)
}

// RateInterval is Clopper and Pearson's 95 % interval for a rate p seen in n independent cases. n need not be whole.
func RateInterval(p, n float64) [2]float64 {
	bounds := [2]float64{0, 1}
	if p > 0 {
		bounds[0] = distuv.Beta{Alpha: n * p, Beta: n*(1-p) + 1}.Quantile(0.025)
	}
	if p < 1 {
		bounds[1] = distuv.Beta{Alpha: n*p + 1, Beta: n * (1 - p)}.Quantile(0.975)
	}
	return bounds
}

// ShareInterval is [RateInterval] for the share of some cases for which something is so, given the group of each.
// It allows for the cases of one group being alike. A case whose group is "" is a group of its own.
func ShareInterval(groups []string, is func(i int) bool) [2]float64 {
	return groupBy(len(groups), func(i int) string { return groups[i] }).interval(is)
}
