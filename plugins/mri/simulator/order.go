package simulator

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/suffice-acq/suffice/sdk/input"
)

// wrapper matches what Python prints around numbers, as in array([24, 23]) and np.int64(24).
var wrapper = regexp.MustCompile(`[A-Za-z][\w.]*\(|dtype=\w+`)

// commaInNumber matches 39,0 and 1,234, as a spreadsheet writes numbers in some languages, but no part of 39,45,46.
var commaInNumber = regexp.MustCompile(`(?:^|[\s;"])(\d+,\d+(?:[eE][+-]\d+)?)(?:$|[\s;"])`)

// ReadOrder reads line numbers from a text file, as `suffice order`, NumPy, pandas or a spreadsheet writes them: in a row,
// in a column, or in a column beside the row numbers. It may have a heading, brackets and comments that start with #.
func ReadOrder(path string) ([]int, error) {
	content, err := os.ReadFile(path)
	if err == nil {
		content, _, err = transform.Bytes(encoding.BOMOverride(encoding.UTF8.NewDecoder()), content)
	}
	if err != nil {
		return nil, input.Errorf("reading the order: %w", err)
	}
	var rows [][]int
	var ambiguous error
	headings := 0
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	for n, row := range strings.Split(text, "\n") {
		row, _, _ = strings.Cut(row, "#")
		words := strings.FieldsFunc(wrapper.ReplaceAllString(row, " "), isSeparator)
		if len(words) == 0 {
			continue
		}
		unnamedIndex := strings.HasPrefix(row, ",") // as pandas heads its row numbers
		if len(rows) == 0 && headings == 0 && (unnamedIndex || !slices.ContainsFunc(words, isNumber)) {
			headings = max(len(words), strings.Count(row, ",")+1)
			continue
		}
		if match := commaInNumber.FindStringSubmatch(row); match != nil && ambiguous == nil {
			ambiguous = input.Errorf("%s:%d: %.60q may be one number or two; write whole numbers, with no comma inside them", path, n+1, match[1])
		}
		var lines []int
		for _, word := range words {
			value, err := strconv.ParseFloat(word, 64)
			if err != nil || value != math.Round(value) || math.Abs(value) > math.MaxInt32 {
				return nil, input.Errorf("%s:%d: %.60q is not a line number; the order is whole numbers, as text", path, n+1, word)
			}
			lines = append(lines, int(value))
		}
		rows = append(rows, lines)
	}
	if len(rows) == 0 {
		return nil, input.Errorf("%s holds no line numbers; `suffice order PROTOCOL` prints them", path)
	}
	wide := len(rows) > 1 && len(rows[0]) > 1
	switch column := besideRowNumbers(rows); {
	case len(column) == len(rows) && (wide || headings > 1):
		return column, nil
	case wide && headings > 1:
		return nil, input.Errorf("%s is a table with several columns; keep only that of the line numbers", path)
	case ambiguous != nil:
		return nil, ambiguous
	}
	return slices.Concat(rows...), nil
}

// besideRowNumbers is the second number of each row that has its own row number and one more.
func besideRowNumbers(rows [][]int) []int {
	var beside []int
	for i, row := range rows {
		if len(row) == 2 && rows[0][0] <= 1 && row[0] == rows[0][0]+i {
			beside = append(beside, row[1])
		}
	}
	return beside
}

func isSeparator(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`,;[]()"'`, c) }

func isNumber(word string) bool {
	_, err := strconv.ParseFloat(word, 64)
	return err == nil
}
