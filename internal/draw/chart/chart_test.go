package chart_test

import (
	"bytes"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/input"
)

func svg(t *testing.T, title string, ys ...float64) string {
	t.Helper()
	c := chart.New(title, "x", "y")
	c.Points("points", []float64{1, 2, 3}, ys)
	c.Line("line", []float64{1, 2, 3}, ys)
	c.Level("threshold", 2)
	var out strings.Builder
	if err := (chart.Figure{Charts: []*chart.Chart{c}}).WriteSVG(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestInfiniteValuesAreDrawnAndNaNIsLeftOut(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	withInf, withNaN := svg(t, "", 1, inf, -inf), svg(t, "", 1, nan, nan)
	for _, picture := range []string{withInf, withNaN, svg(t, "", inf, inf, inf)} {
		if strings.Contains(picture, "NaN") || strings.Contains(picture, "Inf") {
			t.Errorf("a coordinate is not finite:\n%s", picture)
		}
	}
	if extra := strings.Count(withInf, "<path") - strings.Count(withNaN, "<path"); extra < 4 {
		t.Errorf("two infinite values in two series added %d marks", extra)
	}
}

func TestLabelsStayText(t *testing.T) {
	if picture := svg(t, "<script>", 1, 2, 3); strings.Contains(picture, "<script>") {
		t.Error("the title became an element")
	}
}

func TestSave(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "two.PNG")
	if err := chart.Save(path, chart.New("a", "", ""), chart.New("b", "", "")); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	if size, err := png.DecodeConfig(bytes.NewReader(data)); err != nil || size.Width != 1440 || size.Height != 540 {
		t.Errorf("got %d by %d pixels, error %v", size.Width, size.Height, err)
	}
	if err := chart.Save(path + ".bmp"); !input.IsError(err) {
		t.Errorf("an unknown format gave %v", err)
	}
}
