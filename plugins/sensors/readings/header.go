package readings

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

// The keys of columns that hold no readings.
var (
	timeKey = regexp.MustCompile(`^(date_?time|time_?stamp|date|datum|day|time|zeit|epoch|utc|start|when)` +
		`(_?[(\[].*|_(utc|gmt|local|start|begin|end|of_day|of_year|index|step|s|ms))?$`)
	sensorKey = regexp.MustCompile(`^(sensor|station|site|device|node|location|monitor)(_?(id|name|code|no\.?|number))?$`)
	labelKey  = regexp.MustCompile(`^(name|code|label|id)$`)
	restKey   = regexp.MustCompile(`^(|#|unnamed.*|index|idx|row|no\.?|nr\.?|id|year|month|week|weekday|hour|minute|second|end|notes?|comments?|` +
		`lat|latitude|lon|lng|long|longitude|flag|quality|total|sum|mean|average)$`)
)

func find(t *table.Table, key *regexp.Regexp) int { return slices.IndexFunc(t.Keys, key.MatchString) }

// nameColumn is the one that may name a sensor in each row, or -1. A plain "id" may just count the rows, so it comes last.
func nameColumn(t *table.Table) int {
	if c := find(t, sensorKey); c >= 0 {
		return c
	}
	if c := slices.Index(t.Keys, "name"); c >= 0 {
		return c
	}
	return find(t, labelKey)
}

// open finds the header, by the surest sign that some row has.
func open(path string, content []byte) (*table.Table, error) {
	for _, sign := range []func([]string) bool{namesTimeOrSensor, isAllNames, numbersTheSensors} {
		t, err := table.Parse(path, content, func(cells []string) bool {
			isSplit := len(cells) >= 2 && !strings.ContainsAny(strings.Join(cells, ""), ";\t|")
			return isSplit && sign(cells) && !slices.ContainsFunc(cells, table.IsDate)
		})
		if !errors.Is(err, table.ErrNoHeader) {
			return t, err
		}
	}
	return nil, input.Errorf("%s has no header: save it as CSV, under a row that names the date and each sensor", path)
}

func namesTimeOrSensor(cells []string) bool {
	return cells[1] != "" && slices.ContainsFunc(table.Keys(cells), func(key string) bool {
		return key == "group" || timeKey.MatchString(key) || sensorKey.MatchString(key) || labelKey.MatchString(key)
	})
}

func isAllNames(cells []string) bool {
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
	return len(filled) >= 2 && !slices.ContainsFunc(filled, func(cell string) bool { return !isName(cell) })
}

// numbersTheSensors takes whole numbers for names if they follow a cell that is no number, or count the columns from 0 or 1.
func numbersTheSensors(cells []string) bool {
	const fewest = 3
	if len(cells) < fewest {
		return false
	}
	first, _ := table.Number(cells[0])
	counts := first == 0 || first == 1
	for i, cell := range cells[1:] {
		x, isNumber := table.Number(cell)
		if isNumber && x != math.Trunc(x) || slices.Contains(cells[:i+1], cell) {
			return false
		}
		counts = counts && x == first+float64(i+1)
	}
	isCorner := cells[0] == "" || isName(cells[0])
	return isCorner || counts && len(cells) > fewest
}
