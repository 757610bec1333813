package api

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/conformal"
)

// An Evaluation is what runs would do on unseen cases.
type Evaluation struct {
	conformal.Evaluation
	Calibration string `json:"calibration"`
	// ValidFixed is the cheapest fixed protocol that keeps the promise with the same sampler, and what stopping saves on it.
	ValidFixed conformal.FixedProtocol `json:"valid_fixed,omitzero"`
	// Drift is the alarm that running the cases in their order would raise.
	Drift conformal.DriftState `json:"drift"`
	// Alarm says what raised it.
	Alarm *Alarm `json:"alarm,omitempty"`
	// Stream is what a server would have met, if the cases were played as a stream. The other figures then count what
	// its runs would really have claimed and cost, and leave out those that need every round of every case.
	Stream *Monitor `json:"stream,omitempty"`
	// SeenGroups counts the groups whose subject or place the calibration has seen in other cases.
	SeenGroups int `json:"seen_groups"`
	// OtherGeometry counts the cases of a geometry that the calibration has not seen. They are taken as unusual.
	OtherGeometry int `json:"other_geometry"`
	// NearGeometry counts those that it serves although it has seen only a geometry near theirs, such as with one more coil.
	NearGeometry int `json:"near_geometry,omitempty"`
	// Metrics names every metric that was scored.
	Metrics []string `json:"metrics"`
	// Rows are in the order of the data.
	Rows []Row `json:"-"`
	// Scores are those of the cases, if the study asks for them.
	Scores *conformal.Scores `json:"-"`
}

// Evaluated is an evaluation with its cases.
type Evaluated struct {
	Evaluation
	// Table is CSV with a row for each case, as "suffice evaluate --cases" writes it. Unlike JSON it can hold an infinite score.
	Table string `json:"table"`
}

// A Row is what a run would do with one evaluated case.
type Row struct {
	Case, Group string
	Outcome     Outcome
	Cost        float64
	Covered     bool // nothing that it claims is false
	// Bounds has the targets' metrics, if the run claims bounds.
	Bounds map[string]float64
	// Truth has every metric of the estimate at the round where the rounds ended.
	Truth map[string]float64
	// Round is that round, from 0.
	Round int
	// Path, Index and Digest find the recording again, and tell whether it has changed.
	Path   string
	Index  int
	Digest string
	// In a stream: whether its truth was shown, its claim was withheld, or a later alarm put its claim in doubt; and δ.
	Audited, Withheld, Doubtful bool
	Correction                  float64
}

// CasesCSV has a row for each evaluated case. A cell is empty where there is no bound.
func (e Evaluation) CasesCSV() ([]byte, error) {
	header := []string{"case", "group", "outcome", "cost", "covered"}
	for _, metric := range e.Metrics {
		header = append(header, "bound_"+metric, "truth_"+metric)
	}
	if e.Stream != nil {
		header = append(header, "audited", "withheld", "doubtful", "correction")
	}
	table := [][]string{header}
	for _, row := range e.Rows {
		cells := []string{TextCell(row.Case), TextCell(row.Group), row.Outcome, numberCell(row.Cost), strconv.FormatBool(row.Covered)}
		for _, metric := range e.Metrics {
			cells = append(cells, optionalCell(row.Bounds, metric), optionalCell(row.Truth, metric))
		}
		if e.Stream != nil {
			cells = append(cells, strconv.FormatBool(row.Audited), strconv.FormatBool(row.Withheld), strconv.FormatBool(row.Doubtful), numberCell(row.Correction))
		}
		table = append(table, cells)
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(table)
	return text.Bytes(), err
}

// TextCell keeps a spreadsheet from running a name as a formula.
func TextCell(text string) string {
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
