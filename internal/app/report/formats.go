package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// formats are the functions of the templates.
var formats = template.FuncMap{
	"figure":   record.Figure,
	"sentence": record.Sentence,
	"number":   number,
	"percent":  percent,
	"when":     func(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 MST") },
	"join":     strings.Join,
	"label":    func(s service.Summary) string { return cmp.Or(s.Outcome, s.State) },
	"words":    func(s string) string { return strings.ReplaceAll(s, "-", " ") },
	"rest":     func(share float64) float64 { return 1 - share },
	"json": func(value any) (string, error) {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false) // the template escapes it
		err := encoder.Encode(value)
		return text.String(), err
	},
}

func number(v float64) string { return conformal.Number(v).String() }

func percent(share float64) string { return fmt.Sprintf("%.1f %%", 100*share) }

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
