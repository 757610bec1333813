package survey

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// blanks are the ways in which people and programs write "no value". Minus infinity is the level of no power.
var blanks = []string{"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "-inf", "-infinity"}

// number reads a cell, with either decimal mark. A blank is NaN.
func number(cell string) (value float64, ok bool) {
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil || math.IsInf(value, 0) {
		cell = strings.ToLower(strings.ReplaceAll(cell, "−", "-"))
		if slices.Contains(blanks, cell) {
			return math.NaN(), true
		}
		for _, unit := range []string{"dbm", "db", "°"} {
			cell = strings.TrimSpace(strings.TrimSuffix(cell, unit))
		}
		value, err = strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	}
	return value, err == nil && !(math.Abs(value) > 1e12)
}

// numbers reads some columns, row by row. All of them must use the same decimal mark, since the other one would
// separate thousands.
func (t *table) numbers(columns []int) ([][]float64, error) {
	type cell struct{ row, column int }
	var comma, point *cell
	onlyThousands := t.separator == ','
	values := make([][]float64, len(t.rows))
	for r, row := range t.rows {
		values[r] = make([]float64, len(columns))
		for i, c := range columns {
			var ok bool
			if values[r][i], ok = number(row[c]); !ok {
				return nil, t.cellError(r, c, "is not a number: write it plainly, or leave the cell empty if there is no value")
			}
			if strings.Contains(row[c], ",") {
				if onlyThousands = onlyThousands && thousands.MatchString(row[c]); comma == nil {
					comma = &cell{r, c}
				}
			} else if point == nil && strings.Contains(row[c], ".") {
				point = &cell{r, c}
			}
		}
	}
	if comma != nil && (point != nil || onlyThousands) {
		return nil, t.cellError(comma.row, comma.column, "is ambiguous: save the table with one decimal mark throughout, and no thousands separators")
	}
	return values, nil
}

var thousands = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)

func (t *table) cellError(row, column int, problem string) error {
	return input.Errorf("%s:%d: %q in the column %q %s", t.path, t.lines[row], t.rows[row][column], t.header[column], problem)
}
