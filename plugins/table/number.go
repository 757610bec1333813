package table

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// blanks are the ways in which people and programs write "no value". Minus infinity is the level of no power.
var blanks = []string{"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "-inf", "-infinity"}

// Number reads a cell, with either decimal mark. A blank is NaN.
func Number(cell string) (value float64, ok bool) {
	if cell == "" {
		return math.NaN(), true
	}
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

// A cell is kept to be shown in a message. Its line is 0 if there is none.
type cell struct {
	line int
	text string
}

// A Column sums up how its cells are written.
type Column struct {
	texts, Numbers int
	Negative       bool // some number is, or is written as accountants would
	text, comma    cell // the first that is no number, and the first number with a comma
	point          bool
	decimalComma   bool // some comma cannot be a thousands separator
}

var (
	thousands = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)
	accounted = regexp.MustCompile(`^\([\d.,]+\)$|^[\d.,]+-$`)
)

// add notes a cell and returns its number, or NaN.
func (c *Column) add(at cell) float64 {
	value, ok := Number(at.text)
	if !ok {
		c.texts, c.text, c.Negative = c.texts+1, cmp.Or(c.text, at), c.Negative || accounted.MatchString(at.text)
		return math.NaN()
	}
	if !math.IsNaN(value) {
		c.Numbers, c.Negative = c.Numbers+1, c.Negative || value < 0
	}
	if strings.Contains(at.text, ",") {
		c.comma, c.decimalComma = cmp.Or(c.comma, at), c.decimalComma || !thousands.MatchString(at.text)
	} else {
		c.point = c.point || strings.Contains(at.text, ".")
	}
	return value
}

// Numeric reports whether the column is meant to hold numbers.
func (c *Column) Numeric() bool { return c.texts <= c.Numbers || c.Negative }

// CheckNumbers makes sure that some columns hold only numbers and blanks. All must use the same decimal mark,
// since the other one would separate thousands.
func (t *Table) CheckNumbers(columns []int) error {
	comma, point, decimalComma := -1, false, t.separator != ','
	for _, c := range columns {
		column := t.Columns[c]
		if column.texts > 0 {
			return t.cellError(c, column.text, "is not a number: write it plainly, or leave the cell empty if there is no value")
		}
		if comma < 0 && column.comma.line > 0 {
			comma = c
		}
		point, decimalComma = point || column.point, decimalComma || column.decimalComma
	}
	if comma >= 0 && (point || !decimalComma) {
		return t.cellError(comma, t.Columns[comma].comma, "is ambiguous: save the table with one decimal mark throughout, and no thousands separators")
	}
	return nil
}

func (t *Table) cellError(column int, at cell, problem string) error {
	return input.Errorf("%s:%d: %q in the column %q %s", t.Path, at.line, at.text, t.Header[column], problem)
}
