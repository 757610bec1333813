package cli

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/sdk/input"
)

// checkFolders refuses an output file that could not be written, before hours of work are spent on it.
func checkFolders(paths ...string) error {
	for _, path := range paths {
		if path == "" {
			continue
		}
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return input.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
		}
		if file, err := os.Stat(path); err == nil && file.IsDir() {
			return input.Errorf("cannot write %s: it is a folder", path)
		}
	}
	return nil
}

// writeCases writes a row for each evaluated case. A cell is empty where there is no bound.
func writeCases(path string, e activities.Evaluation) error {
	header := []string{"case", "group", "outcome", "cost", "covered"}
	for _, metric := range e.Metrics {
		header = append(header, "bound_"+metric, "truth_"+metric)
	}
	table := [][]string{header}
	for _, row := range e.Rows {
		cells := []string{textCell(row.Case), textCell(row.Group), string(row.Outcome), numberCell(row.Cost), strconv.FormatBool(row.Covered)}
		for _, metric := range e.Metrics {
			cells = append(cells, optionalCell(row.Bounds, metric), optionalCell(row.Truth, metric))
		}
		table = append(table, cells)
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(table); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}

// textCell keeps a spreadsheet from running a name as a formula.
func textCell(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}

func numberCell(value float64) string {
	return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(value, 'g', -1, 64)), "+")
}

func optionalCell(values map[string]float64, name string) string {
	if value, ok := values[name]; ok {
		return numberCell(value)
	}
	return ""
}
