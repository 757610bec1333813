package survey

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/plugins/geo"
)

// describe says what was found, and what the user should know of it.
func (v *joined) describe() string {
	const fewGroups, shown = 50, 12
	gaps := 0.0
	for _, row := range v.levels {
		for _, level := range row {
			if !isLevel(level) {
				gaps += 100 / float64(len(v.levels)*len(v.sensors))
			}
		}
	}
	located := v.located()
	seen := fmt.Sprintf("%d rows in %d groups, over about %.0f m; %d sensors, with %.0f %% of the readings missing.",
		len(v.levels), v.groupCount, 2*radius(v.coordinates, located), len(v.sensors), gaps)
	note := func(applies bool, format string, value any) {
		if applies {
			seen += "\n" + fmt.Sprintf(format, value)
		}
	}
	note(v.groupCount < fewGroups, "%d groups are few: alpha 0.1 needs 12, and many more give tighter bounds. More places help; more readings at each do not.", v.groupCount)
	note(len(located) < len(v.positions), "%d rows have no position; remove them before calibrating.", len(v.positions)-len(located))
	note(v.floors != "", "%q varies, but distance is measured on the plan and says nothing of the floor.", v.floors)
	note(v.moving != nil, "Left out, since a map needs sensors that stay put: %s.", someOf(v.moving, 4))
	note(v.silent != nil, "Never heard, so asked only when a run is completed: %s.", someOf(v.silent, 4))
	note(v.ignored != nil, "Columns not used: %s.", someOf(v.ignored, shown))
	return seen
}

func someOf(names []string, shown int) string {
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-shown)
	}
	return strings.Join(quoted, ", ")
}

// radius is that of the circle around the middle of some positions that holds nine tenths of them.
func radius(c geo.Coordinates, positions [][2]float64) float64 {
	if len(positions) == 0 {
		return 0
	}
	middle, distances := geo.PlaneAround(c, positions).Origin, make([]float64, len(positions))
	for i, p := range positions {
		distances[i] = c.Distance(p, middle)
	}
	slices.Sort(distances)
	return distances[len(distances)*9/10]
}

// usualDistance is a quarter of the radius, to one digit. It looks at no reading: a threshold chosen by how well
// the cases can be located would have seen the calibration groups.
func (v *survey) usualDistance() float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(max(radius(v.coordinates, v.located())/4, 0.1), 'e', 0, 64), 64)
	return rounded
}
