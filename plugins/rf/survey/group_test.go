package survey_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func list(t *testing.T, header string, rows int, row func(i int) string) []plugin.Recording {
	lines := []string{header}
	for i := range rows {
		lines = append(lines, row(i))
	}
	return fixture.Must(trial.Make(t, survey.Instrument, nil, nil).List(t.Context(), plugin.ListRequest{Path: write(t, strings.Join(lines, "\n"))}))
}

func TestNeighboursAreGrouped(t *testing.T) {
	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(200)
	for name, c := range map[string]struct{ x, group func(i int) int }{
		"along a route":   {func(i int) int { return i }, func(i int) int { return i / 10 }},
		"shuffled":        {func(i int) int { return shuffled[i] }, func(i int) int { return shuffled[i] / 10 }},
		"long stays":      {func(i int) int { return i / 25 }, func(i int) int { return i / 25 }},
		"repeated visits": {func(i int) int { return i % 40 }, func(i int) int { return i % 40 / 2 }},
	} {
		recordings := list(t, "x,y,a", 200, func(i int) string { return fmt.Sprintf("%d,0,%d", c.x(i), -i) })
		for i, a := range recordings {
			for j, b := range recordings {
				if (a.Group == b.Group) != (c.group(i) == c.group(j)) {
					t.Fatalf("%s: rows %d and %d are grouped wrongly", name, i, j)
				}
			}
		}
	}
}

func TestIdentityIsByContent(t *testing.T) {
	shared := func(a, b []plugin.Recording) (groups, digests int) {
		for _, x := range a {
			for _, y := range b {
				if x.Group == y.Group {
					groups++
				}
				if x.Digest == y.Digest {
					digests++
				}
			}
		}
		return groups, digests
	}
	// Each visit has two equal rows, and one that tells it from the others.
	visit := func(label, last int) []plugin.Recording {
		return list(t, "group,x,y,a", 3, func(i int) string { return fmt.Sprintf("%d,1,2,%d", label, []int{-50, -50, last}[i]) })
	}
	if groups, digests := shared(visit(0, -51), visit(0, -52)); groups+digests != 0 {
		t.Errorf("two visits share %d groups and %d digests", groups, digests)
	}
	if groups, digests := shared(visit(0, -51), visit(7, -51)); groups != 9 || digests != 3 {
		t.Errorf("a renumbered visit shares %d groups and %d digests, want 9 and 3", groups, digests)
	}
	stay := func(rows, level int) []plugin.Recording {
		return list(t, "x,y,a", rows, func(int) string { return fmt.Sprintf("1,2,%d", level) })
	}
	if groups, digests := shared(stay(2, -50), stay(3, -60)); groups != 6 || digests != 0 {
		t.Errorf("two unlabelled stays at one place share %d groups and %d digests, want 6 and 0", groups, digests)
	}
	fine := func(rows int) []plugin.Recording {
		return list(t, "x,y,a,b,c,d", rows, func(i int) string { return fmt.Sprintf("%d,0,-50.1,-60.2,-70.3,-80.4", i) })
	}
	if _, digests := shared(fine(5), fine(2)); digests != 2 {
		t.Errorf("an excerpt shares %d digests, want 2", digests)
	}
}
