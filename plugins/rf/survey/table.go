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

const (
	maxBytes     = 256 << 20
	maxTitleRows = 50
)

// A table is the text of a file's cells. Every row is as long as the header.
type table struct {
	path      string
	separator rune
	header    []string
	rows      [][]string
	lines     []int // of the rows, counted from 1
}

// readTable reads the rows below the first one that isHeader accepts, whichever separator that takes.
func readTable(path string, isHeader func([]string) bool) (*table, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxBytes {
		return nil, input.Errorf("%s is larger than the %d MB that a table may be: split it into several files in one folder", path, maxBytes>>20)
	}
	text, err := os.ReadFile(path)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	}
	if err != nil {
		return nil, input.Errorf("reading the table: %w", err)
	}
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(strings.NewReader(lines))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
		for range maxTitleRows {
			if cells, err := readRow(reader); err == nil && isHeader(cells) {
				t := &table{path: path, separator: separator, header: cells}
				return t, t.readRows(reader)
			}
		}
	}
	return nil, errNoHeader
}

var errNoHeader = errors.New("no header")

func readRow(reader *csv.Reader) ([]string, error) {
	cells, err := reader.Read()
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells, err
}

func (t *table) readRows(reader *csv.Reader) error {
	named := len(withoutEmptyEnd(t.header))
	t.header = t.header[:named]
	for {
		cells, err := readRow(reader)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return input.Errorf("%s: %w", t.path, err)
		}
		line, _ := reader.FieldPos(0)
		filled := withoutEmptyEnd(cells)
		if slices.Equal(filled, t.header) || !isData(cells) {
			continue
		}
		if len(cells) < named || len(filled) > named {
			return input.Errorf("%s:%d: the row has %d cells, but the header has %d: give it one for each column, empty where there is no reading",
				t.path, line, len(cells), named)
		}
		t.rows, t.lines = append(t.rows, cells[:named]), append(t.lines, line)
	}
	if len(t.rows) == 0 {
		return input.Errorf("%s has a header but no rows", t.path)
	}
	return nil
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
