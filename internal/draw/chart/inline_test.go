package chart_test

import (
	"encoding/xml"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestInlineChartsTakeAnyValues(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(-1e30, 1e30), rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(1), math.Inf(-1)}))
	rapid.Check(t, func(t *rapid.T) {
		ys := rapid.SliceOfN(value, 0, 4).Draw(t, "ys")
		xs := []float64{1, 2, 3, 4}[:len(ys)]
		c := chart.New("", "<x>", "y")
		c.Curve(chart.Main, xs, ys)
		c.Dots(chart.Good, 3, xs, ys)
		c.Pad(0.04, 0.1)
		svg := string(c.Inline(`a "chart"`, 360, 200))
		if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil || strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
			t.Fatal(svg, err)
		}
		if strings.Count(svg, "<text") < 6 {
			t.Fatalf("an axis has fewer than two ticks: %s", svg)
		}
	})
}

func TestACircleOnAMapIsRound(t *testing.T) {
	scene := plugin.Scene{Layers: []plugin.Layer{
		{Label: "receivers", Role: plugin.RoleMeasured, Points: []plugin.Point{{X: 5e5, Y: 0, Name: "<a>", Value: new(-70.0)}, {X: 5e5 + 900, Y: 40}}},
		{Label: "certified", Role: plugin.RoleRegion, Circles: []plugin.Circle{{X: 5e5 + 300, Y: 20, Radius: 115}}},
	}}
	svg := string(chart.Map("", scene).Inline("map", 420, 360))
	outline := regexp.MustCompile(`class="series-2" d="(M[^"]{500,})"`).FindStringSubmatch(svg)
	if outline == nil || strings.Contains(svg, "<a>") {
		t.Fatal(svg)
	}
	var coordinates [2][]float64
	for i, number := range regexp.MustCompile(`[\d.]+`).FindAllString(outline[1], -1) {
		value, _ := strconv.ParseFloat(number, 64)
		coordinates[i%2] = append(coordinates[i%2], value)
	}
	left, right := chart.Range(coordinates[0])
	bottom, top := chart.Range(coordinates[1])
	if width, height := right-left, top-bottom; math.Abs(width-height) > 0.01*width {
		t.Errorf("the circle is %.1f wide and %.1f high", width, height)
	}
}
