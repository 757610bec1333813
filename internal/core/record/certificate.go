package record

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// Sentence says what is certified, and what it saved.
func Sentence(c Certificate) string {
	spent := strings.TrimSpace(fmt.Sprintf("%s of %s %s", Figure(c.Cost), Figure(c.FullCost), c.Unit))
	spent += InSeconds(c.FullSeconds*c.Cost/c.FullCost, c.FullSeconds)
	saved := spent + ", " + saving(c)
	odds := fmt.Sprintf("wrong in at most %s %% of runs", Figure(100*c.Alpha))
	switch {
	case c.Outcome == Cleared && c.Guarantee == conformal.Bounds:
		return fmt.Sprintf("Cleared after %s: certified %s (%s).", saved, claims(c), odds)
	case c.Outcome == Cleared:
		return fmt.Sprintf("Cleared after %s: certified to meet %s (%s).", saved, claims(c), odds)
	case c.Outcome == Exhausted && c.Bounds != nil:
		return fmt.Sprintf("Exhausted after %s: the targets were not reached; certified only %s (%s).", spent, claims(c), odds)
	case c.Outcome == Exhausted:
		return fmt.Sprintf("Exhausted: no round cleared the targets; it took %s and certifies nothing.", spent)
	case c.Outcome == Failed:
		return fmt.Sprintf("Failed, and certifies nothing: %s.", c.Reason)
	case c.Outcome == Stopped:
		return fmt.Sprintf("Stopped after %s, and certifies nothing: %s.", spent, c.Reason)
	}
	return fmt.Sprintf("Uncertified after %s: %s.", spent, c.Reason)
}

// Spent is what the instrument took. A certificate of format 1 knows only its cost.
func Spent(c Certificate) float64 {
	if c.Spent == nil {
		return c.Cost
	}
	return *c.Spent
}

// SavedPercent is the share of the complete acquisition that was not taken. It is rounded down, so it never flatters.
func SavedPercent(spent, full float64) float64 {
	const roundOff = 1e-9
	return max(0, math.Floor(100*(1-spent/full)+roundOff))
}

func saving(c Certificate) string {
	text := fmt.Sprintf("saving %.0f %%", SavedPercent(Spent(c), c.FullCost))
	if Spent(c) >= c.FullCost {
		text = "with no saving"
	}
	if Spent(c) > c.Cost {
		return fmt.Sprintf("and the instrument took %s, %s", Figure(Spent(c)), text)
	}
	return text
}

func claims(c Certificate) string {
	claims := make([]string, len(c.Targets))
	for i, target := range c.Targets {
		unit := c.Units[target.Metric]
		claims[i] = WithUnit(target.String(), unit)
		if bound, ok := c.Bounds[target.Metric]; ok {
			claims[i] = ClaimIn(unit, target, bound)
		}
	}
	return strings.Join(claims, " and ")
}

// ClaimIn is a [Claim] with the unit of its metric.
func ClaimIn(unit string, target conformal.Target, bound conformal.Number) string {
	if !bound.IsFinite() {
		return Claim(target, bound)
	}
	return WithUnit(Claim(target, bound), unit)
}

// Claim writes a bound like a target, to four figures. It rounds towards the weaker claim.
func Claim(target conformal.Target, bound conformal.Number) string {
	if !bound.IsFinite() {
		return target.Metric + " unbounded"
	}
	exact := float64(bound)
	if target.Threshold = fourFigures(exact); !target.Met(exact) {
		step := math.Pow(10, math.Floor(math.Log10(math.Abs(exact)))-3)
		target.Threshold = fourFigures(target.Threshold + math.Copysign(step, exact-target.Threshold))
	}
	return target.String()
}

func fourFigures(v float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64)
	return rounded
}

// InSeconds is " (12 s of 45 s)", to follow a cost. It is empty if the full time is 0, which stands for unknown.
func InSeconds(part, full float64) string {
	if full == 0 {
		return ""
	}
	return fmt.Sprintf(" (%s of %s)", Seconds(part), Seconds(full))
}

// Seconds writes a time to four figures.
func Seconds(s float64) string { return Figure(fourFigures(s)) + " s" }

// Figure writes a cost or a share without the round-off of its sum.
func Figure(v float64) string { return strconv.FormatFloat(v, 'g', 9, 64) }
