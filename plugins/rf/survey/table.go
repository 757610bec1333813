// Package survey reads tables of signal strength, with a row for each transmission, and replays them under rss/v1.
package survey

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/suffice-acq/suffice/sdk/input"
)

// The limits of one table.
const (
	maxBytes     = 256 << 20
	maxCells     = 64_000_000
	maxRows      = 1_000_000
	maxColumns   = 10_000
	maxTitleRows = 50
)

// A table is a file's cells as numbers, with what else is worth knowing of their text.
type table struct {
	path      string
	separator rune
	header    []string
	keys      []string // of the header
	columns   []column
	rows      [][]float64 // NaN for a blank, or for text
	lines     []int       // of the rows, counted from 1
	body      *csv.Reader // the rows, until they are read
}

var errNoHeader = errors.New("no header")

// openTable reads up to the first row that isHeader accepts, whichever separator that takes.
func openTable(path string, isHeader func([]string) bool) (*table, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	for _, separator := range ",;\t|" {
		cells := strings.Count(text, string(separator))
		if cells > maxCells {
			return nil, tooLarge(path, maxCells, "cells")
		}
		if cells == 0 {
			continue
		}
		for line := range strings.Lines(text) {
			if strings.Count(line, string(separator)) >= maxColumns {
				return nil, input.Errorf("%s has more than the %d columns that a table may have: remove those that are not needed", path, maxColumns)
			}
		}
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
		for range maxTitleRows {
			if cells, err := readRow(reader); err == nil && isHeader(cells) {
				t := &table{path: path, separator: separator, header: withoutEmptyEnd(cells), body: reader}
				t.keys, t.columns, reader.ReuseRecord = keys(t.header), make([]column, len(t.header)), true
				return t, nil
			}
		}
	}
	return nil, errNoHeader
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", input.Errorf("reading the table: %w", err)
	}
	defer file.Close()
	var decoded strings.Builder
	if info, err := file.Stat(); err == nil {
		if info.Size() > maxBytes {
			return "", tooLarge(path, maxBytes>>20, "MB")
		}
		decoded.Grow(int(info.Size()))
	}
	if _, err := io.Copy(&decoded, transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))); err != nil {
		return "", input.Errorf("reading the table: %w", err)
	}
	text := strings.ReplaceAll(strings.ReplaceAll(decoded.String(), "\r\n", "\n"), "\r", "\n")
	if strings.Count(text, "\n") > maxRows+maxTitleRows {
		return "", tooLarge(path, maxRows, "rows")
	}
	return text, nil
}

func tooLarge(path string, limit int, unit string) error {
	return input.Errorf("%s has more than the %d %s that a table may have: split it into several files in one folder", path, limit, unit)
}

func readRow(reader *csv.Reader) ([]string, error) {
	cells, err := reader.Read()
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells, err
}

// readRows reads the rest of the file, and returns the text of one column, unless that is -1.
func (t *table) readRows(textColumn int) (texts []string, err error) {
	defer func() { t.body = nil }()
	for {
		cells, err := readRow(t.body)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, input.Errorf("%s: %w", t.path, err)
		}
		line, _ := t.body.FieldPos(0)
		filled := withoutEmptyEnd(cells)
		if slices.Equal(filled, t.header) || !isData(cells) {
			continue
		}
		if len(cells) < len(t.header) || len(filled) > len(t.header) {
			return nil, input.Errorf("%s:%d: the row has %d cells, but the header has %d: give it one for each column, empty where there is no reading",
				t.path, line, len(cells), len(t.header))
		}
		row := make([]float64, len(t.header))
		for c := range row {
			row[c] = t.columns[c].add(cell{line, cells[c]})
		}
		if t.rows, t.lines = append(t.rows, row), append(t.lines, line); textColumn >= 0 {
			texts = append(texts, strings.Clone(cells[textColumn]))
		}
	}
	if len(t.rows) == 0 {
		return nil, input.Errorf("%s has a header but no rows", t.path)
	}
	return texts, nil
}

// isData is false for the rows that people add around the data: empty ones, notes, units and totals.
func isData(cells []string) bool {
	return !slices.Contains([]string{"total", "totals", "sum", "average", "mean"}, key(strings.TrimSuffix(cells[0], ":"))) &&
		slices.ContainsFunc(cells, func(cell string) bool {
			value, ok := number(cell)
			return ok && !math.IsNaN(value)
		})
}

func withoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// find returns the column with a name.
func (t *table) find(name string) (int, error) {
	column := slices.Index(t.keys, key(name))
	if column < 0 {
		return 0, input.Errorf("%s: %w", t.path, input.Unknown("column", name, t.header))
	}
	if slices.Contains(t.keys[column+1:], key(name)) {
		return 0, input.Errorf("%s has two columns named %q: rename one", t.path, name)
	}
	return column, nil
}
