package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// formats are the functions of the templates.
var formats = template.FuncMap{
	"figure":   record.Figure,
	"sentence": record.Sentence,
	"number":   number,
	"seconds":  record.Seconds,
	"percent":  percent,
	"promised": promised,
	"count":    count,
	"when":     func(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 MST") },
	"stamp":    func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
	"join":     strings.Join,
	"label":    func(s service.Summary) string { return cmp.Or(s.Outcome, s.State) },
	"words":    func(s string) string { return strings.ReplaceAll(s, "-", " ") },
	"finding":  monitor.Finding,
	"rest":     func(share float64) float64 { return 1 - share },
	"json":     indented,
}

var listOfNumbers = regexp.MustCompile(`\[\n[\d\s,.e+-]*\]`)

// indented is JSON with each list of numbers on one line, or a round's actions would fill pages.
func indented(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // the template escapes it
	err := encoder.Encode(value)
	return listOfNumbers.ReplaceAllStringFunc(text.String(), func(list string) string { return strings.Join(strings.Fields(list), " ") }), err
}

func number(v float64) string { return conformal.Number(v).String() }

func finite(v float64) bool { return conformal.Number(v).IsFinite() }

// percent has one decimal, or as many as it takes not to say "all" or "none" of a share that is neither.
func percent(share float64) string {
	decimals := 1
	if distance := 100 * min(math.Abs(share), math.Abs(1-share)); distance > 1e-9 {
		decimals = max(1, int(math.Ceil(-math.Log10(distance)-1e-9)))
	}
	return fmt.Sprintf("%.*f\u00a0%%", decimals, 100*share)
}

// promised is the coverage that an α promises. It is exact, since to round it might promise more.
func promised(alpha float64) string { return record.Figure(100*(1-alpha)) + "\u00a0%" }

// count writes an amount with its unit, which is given in the plural.
func count(amount any, unit string) string {
	text := fmt.Sprint(amount)
	if cost, ok := amount.(float64); ok {
		text = record.Figure(cost)
	}
	isSymbol := len(unit) <= 3 // such as ms
	if text == "1" && !isSymbol {
		unit = strings.TrimSuffix(unit, "s")
	}
	return record.WithUnit(text, unit)
}

// withSpread writes a value to a hundredth of its standard deviation, however many digits that takes.
func withSpread(value, sd float64) string {
	if !(sd > 0) || !finite(sd) {
		return record.Figure(value)
	}
	decimals := max(0, 2-int(math.Floor(math.Log10(sd))))
	return fmt.Sprintf("%.*f ± %.*f", decimals, value, max(0, decimals-1), sd)
}

// thinned picks at most n of the items, evenly, with the first and the last among them.
func thinned[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(n-1)]
	}
	return picked
}
