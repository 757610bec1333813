// Package table reads tables of numbers from CSV files as people save them: with any separator and decimal mark,
// under a title, and among empty rows and totals.
package table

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

// A Table is a file's cells as numbers, with what else is worth knowing of their text.
type Table struct {
	Path      string
	separator rune
	Header    []string
	Keys      []string // of the header
	Columns   []Column
	Rows      [][]float64 // NaN for a blank, or for text
	Lines     []int       // of the rows, counted from 1
	body      *csv.Reader // the rows, until they are read
	rest      string      // their text
}

// ErrNoHeader says that no row near the top is the header that was looked for.
var ErrNoHeader = errors.New("no header")

// Open reads up to the first row that isHeader accepts, whichever separator that takes.
func Open(path string, isHeader func([]string) bool) (*Table, error) {
	content, err := Load(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, content, isHeader)
}

// Parse is [Open] for a file's content. The path is for messages.
func Parse(path string, content []byte, isHeader func([]string) bool) (*Table, error) {
	text, err := decode(path, content)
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
		reader := newReader(text, separator)
		for range maxTitleRows {
			if cells, err := readRow(reader); err == nil && isHeader(cells) {
				t := &Table{Path: path, separator: separator, Header: withoutEmptyEnd(cells), body: reader, rest: text[reader.InputOffset():]}
				t.Keys, t.Columns, reader.ReuseRecord = Keys(t.Header), make([]Column, len(t.Header)), true
				return t, nil
			}
		}
	}
	return nil, ErrNoHeader
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return reader
}

// FirstRow looks ahead, before [Table.ReadRows], at the cells of the first row of data. It is nil if there is none.
func (t *Table) FirstRow() []string {
	for reader := newReader(t.rest, t.separator); ; {
		cells, err := readRow(reader)
		if err != nil {
			return nil
		}
		if isData(cells) {
			return cells
		}
	}
}

// Load reads a file that is not too large to be a table.
func Load(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxBytes {
		return nil, tooLarge(path, maxBytes>>20, "MB")
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, input.Errorf("reading the table: %w", err)
	}
	return content, nil
}

func decode(path string, content []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if err != nil {
		return "", input.Errorf("reading %s: %w", path, err)
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\r", "\n")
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

// ReadRows reads the rest of the file. It returns the text of each of the given columns by row, or nil for a column of -1.
func (t *Table) ReadRows(textColumns ...int) ([][]string, error) {
	texts := make([][]string, len(textColumns))
	defer func() { t.body, t.rest = nil, "" }()
	for {
		cells, err := readRow(t.body)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, input.Errorf("%s: %w", t.Path, err)
		}
		line, _ := t.body.FieldPos(0)
		filled := withoutEmptyEnd(cells)
		if slices.Equal(filled, t.Header) || !isData(cells) {
			continue
		}
		if len(cells) < len(t.Header) || len(filled) > len(t.Header) {
			return nil, input.Errorf("%s:%d: the row has %d cells, but the header has %d: give it one for each column, empty where there is no reading",
				t.Path, line, len(cells), len(t.Header))
		}
		row := make([]float64, len(t.Header))
		for c := range row {
			row[c] = t.Columns[c].add(cell{line, cells[c]})
		}
		t.Rows, t.Lines = append(t.Rows, row), append(t.Lines, line)
		for i, c := range textColumns {
			if c >= 0 {
				texts[i] = append(texts[i], strings.Clone(cells[c]))
			}
		}
	}
	if len(t.Rows) == 0 {
		return nil, input.Errorf("%s has a header but no rows", t.Path)
	}
	return texts, nil
}

// isData is false for the rows that people add around the data: empty ones, notes, units and totals.
func isData(cells []string) bool {
	return !slices.Contains([]string{"total", "totals", "sum", "average", "mean"}, Key(strings.TrimSuffix(cells[0], ":"))) &&
		slices.ContainsFunc(cells, func(cell string) bool {
			value, ok := Number(cell)
			return ok && !math.IsNaN(value)
		})
}

func withoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
