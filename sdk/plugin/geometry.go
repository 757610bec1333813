package plugin

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/array"
)

// Flexible names an array of Setup with the things, such as "coil", whose number differs a little from case to case.
// A calibration that has seen "120x90, 8 coils" then also serves "120x90, 7 coils", with wider bounds and a caveat.
// Nothing proves the promise for a number that no calibration case had, so list only what you have tested.
const Flexible = "flexible"

// Within gives the case a form that a calibration has seen, if it can.
//
// It may leave out the optional array, so that a scan which brings a noise scan is assessed exactly like calibration
// cases that had none. Failing that, it may take the name of the geometry whose [Flexible] counts are nearest the case's.
func (c Case) Within(geometries []string) Case {
	forms := []Case{c, c.withoutOptional()}
	for _, form := range forms {
		if slices.Contains(geometries, form.Geometry) {
			return form
		}
	}
	flexible, _ := array.Get[string](c.Setup, Flexible, array.Any) // most cases have none
	nearest := c
	for _, form := range forms {
		for _, seen := range geometries {
			taken, near := form.takenAs(seen, flexible)
			if near && (nearest.Widening == 0 || taken.Widening < nearest.Widening) {
				nearest = taken
			}
		}
	}
	return nearest
}

// Own is the case under its own geometry again, for a new calibration to learn from.
func (c Case) Own() Case {
	if c.OwnGeometry != "" {
		c.Geometry, c.OwnGeometry, c.Widening = c.OwnGeometry, "", 0
		c.Caveats = slices.DeleteFunc(slices.Clone(c.Caveats), func(caveat string) bool { return strings.Contains(caveat, nearestCases) })
	}
	return c
}

// nearestCases is part of the caveat of a case that has taken another geometry.
const nearestCases = "where the nearest calibration cases had"

func (c Case) withoutOptional() Case {
	const mark = ", with "
	at := strings.LastIndex(c.Geometry, mark)
	if at < 0 {
		return c
	}
	if name := c.Geometry[at+len(mark):]; !c.Setup[name].IsZero() {
		c.Geometry, c.Setup = c.Geometry[:at], maps.Clone(c.Setup)
		delete(c.Setup, name)
	}
	return c
}

// takenAs gives the case another geometry, if that differs only in flexible counts, and each of those is near.
//
// The widening is what kept coverage in simulated MRI: docs/results-mri.md has the figures.
func (c Case) takenAs(seen string, flexible []string) (_ Case, near bool) {
	const leastWidening, wideningPerChange = 0.5, 4
	parts, seenParts := strings.Split(c.Geometry, ", "), strings.Split(seen, ", ")
	if len(parts) != len(seenParts) {
		return c, false
	}
	var own, theirs []string
	change := 0.0
	for i, part := range parts {
		if part == seenParts[i] {
			continue
		}
		at := slices.IndexFunc(flexible, func(noun string) bool { return isNear(countOf(part, noun), countOf(seenParts[i], noun)) })
		if at < 0 {
			return c, false
		}
		count, seenCount := countOf(part, flexible[at]), countOf(seenParts[i], flexible[at])
		change += float64(max(count, seenCount))/float64(min(count, seenCount)) - 1
		own, theirs = append(own, part), append(theirs, seenParts[i])
	}
	c.OwnGeometry, c.Geometry, c.Widening = c.Geometry, seen, max(leastWidening, wideningPerChange*change)
	c.Caveats = append(slices.Clip(c.Caveats), fmt.Sprintf(
		"it has %s %s %s; the promise assumes that bounds widened by %.2f standard deviations of their error allow for that",
		strings.Join(own, " and "), nearestCases, strings.Join(theirs, " and "), c.Widening))
	return c, true
}

// countOf reads a part such as "8 coils". It is 0 if the part does not count that noun.
func countOf(part, noun string) int {
	number, rest, _ := strings.Cut(part, " ")
	count, err := strconv.Atoi(number)
	if err != nil || strings.TrimSuffix(rest, "s") != noun {
		return 0
	}
	return count
}

// isNear allows one more or fewer than was seen, or a quarter if that is more. A count of one is near no other:
// a single coil has no parallel imaging.
func isNear(count, seen int) bool {
	const least, parts = 2, 4
	return min(count, seen) >= least && max(count-seen, seen-count) <= max(1, seen/parts)
}
