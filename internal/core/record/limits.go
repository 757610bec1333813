package record

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// Limits is all that a certificate claims of each metric: its bounds, or else the thresholds that it cleared.
func Limits(c Certificate) map[string]conformal.Number {
	if c.Guarantee == conformal.Bounds || c.Outcome != Cleared {
		return c.Bounds
	}
	limits := map[string]conformal.Number{}
	for _, target := range c.Targets {
		limits[target.Metric] = conformal.Number(target.Threshold)
	}
	return limits
}

// addQuantities names what the certificate's numbers are, and puts the claimed limits around the values of tasks.
func (h *History) addQuantities(c *Certificate, tasks map[string]float64) {
	if len(c.Value) == len(h.Opened.Case.Components) {
		for _, component := range h.Opened.Case.Components {
			c.Components = append(c.Components, api.Component(component))
		}
	}
	limits := Limits(*c)
	for _, metric := range h.Request.Pipeline.Metrics {
		unit := metric.Info.UnitIn(h.Opened.Case.Case)
		if isTarget := slices.ContainsFunc(c.Targets, func(t conformal.Target) bool { return t.Metric == metric.Name }); isTarget && unit != "" {
			c.Units = with(c.Units, metric.Name, unit)
		}
		value, isTask := tasks[metric.Name]
		if !isTask {
			continue
		}
		task := api.Task{Value: value, Unit: unit}
		if limit, claimed := limits[metric.Name]; claimed && limit.IsFinite() {
			task.Low, task.High = new(value-float64(limit)), new(value+float64(limit))
		}
		c.Tasks = with(c.Tasks, metric.Name, task)
	}
}

func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

// Findings puts a certificate's small estimate and its tasks into sentences.
func Findings(c Certificate) (findings []string) {
	if len(c.Value) > 0 {
		findings = append(findings, "Estimate: "+Place(c.Value, c.Components))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Tasks)) {
		task := c.Tasks[name]
		text := fmt.Sprintf("%s is estimated at %s, with no bound", name, WithUnit(conformal.Number(task.Value).String(), task.Unit))
		if task.Low != nil && task.High != nil {
			low, value, high := outwards(*task.Low, task.Value, *task.High)
			text = fmt.Sprintf("%s is %s, and certified to lie between %s and %s", name, WithUnit(value, task.Unit), low, WithUnit(high, task.Unit))
		}
		findings = append(findings, text+".")
	}
	return findings
}

// Place writes a small estimate, with the names and units of its elements if it has them.
func Place(values []conformal.Number, components []api.Component) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = Figure(float64(v))
		if len(components) == len(values) {
			texts[i] = WithUnit(components[i].Name+" = "+texts[i], components[i].Unit)
		}
	}
	return strings.Join(texts, ", ")
}

// WithUnit appends a unit, if there is one.
func WithUnit(number, unit string) string { return strings.TrimSpace(number + " " + unit) }

// outwards rounds an interval at the third figure of its width, and never makes it narrower.
func outwards(low, middle, high float64) (_, _, _ string) {
	if high <= low {
		return fmt.Sprint(low), fmt.Sprint(middle), fmt.Sprint(high)
	}
	decimals := max(0, 2-int(math.Floor(math.Log10(high-low))))
	write := func(round func(float64) float64, v float64) string {
		return fmt.Sprintf("%.*f", decimals, round(v*math.Pow10(decimals))/math.Pow10(decimals))
	}
	return write(math.Floor, low), write(math.Round, middle), write(math.Ceil, high)
}
