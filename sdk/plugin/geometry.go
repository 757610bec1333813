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
// A calibration that has seen "120x90, 8 coils" then also serves "120x90, 7 coils", and the certificate says so.
// Nothing proves the promise for a number that no calibration case had, so list only what you have tested.
const Flexible = "flexible"

// Within gives the case a form that a calibration has seen, if it can.
//
// It may leave out the optional array, so that a scan which brings a noise scan is assessed exactly like calibration
// cases that had none. Failing that, it may take the name of a geometry whose [Flexible] counts are near the case's.
func (c Case) Within(geometries []string) Case {
	forms := []Case{c, c.withoutOptional()}
	for _, form := range forms {
		if slices.Contains(geometries, form.Geometry) {
			return form
		}
	}
	flexible, _ := array.Get[string](c.Setup, Flexible, array.Any) // most cases have none
	for _, form := range forms {
		for _, seen := range geometries {
			if own, theirs, near := compareGeometries(form.Geometry, seen, flexible); near {
				return form.takenAs(seen, own, theirs)
			}
		}
	}
	return c
}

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

func (c Case) takenAs(geometry string, own, theirs []string) Case {
	caveat := fmt.Sprintf("no calibration case had %s, so the promise assumes that the bounds fit it as they fit cases with %s",
		strings.Join(own, " and "), strings.Join(theirs, " and "))
	c.OwnGeometry, c.Geometry = c.Geometry, geometry
	c.Caveats = append(slices.Clip(c.Caveats), caveat)
	return c
}

// compareGeometries lists the parts in which two geometries differ, if all of them are flexible counts and near.
func compareGeometries(geometry, seen string, flexible []string) (own, theirs []string, near bool) {
	parts, seenParts := strings.Split(geometry, ", "), strings.Split(seen, ", ")
	if len(parts) != len(seenParts) {
		return nil, nil, false
	}
	for i, part := range parts {
		if part == seenParts[i] {
			continue
		}
		isNearIn := func(noun string) bool { return isNear(countOf(part, noun), countOf(seenParts[i], noun)) }
		if !slices.ContainsFunc(flexible, isNearIn) {
			return nil, nil, false
		}
		own, theirs = append(own, part), append(theirs, seenParts[i])
	}
	return own, theirs, true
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

// isNear allows one more or fewer than was seen, or an eighth if that is more. Among the smallest counts one is too
// great a change: a single coil has no parallel imaging.
func isNear(count, seen int) bool {
	const least, parts = 3, 8
	return min(count, seen) >= least && max(count-seen, seen-count) <= max(1, seen/parts)
}
