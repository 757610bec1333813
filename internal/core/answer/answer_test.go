package answer_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/answer"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
)

var (
	survey = array.Bundle{"rss": array.New([]float32{}), "missing": array.New([]uint8{})}
	pilots = array.Bundle{"y": array.New([]complex64{}, 0, 1)}
)

func tell(text string, layout array.Bundle) (array.Bundle, error) {
	values, err := answer.ParseJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	return answer.Conform(values, layout, 2, -120)
}

func TestEverySpellingOfAGapIsOneMeasurement(t *testing.T) {
	want := array.Bundle{"rss": array.New([]float32{-70.5, 0}), "missing": array.New([]uint8{0, 1})}
	for _, text := range []string{`[-70.5, null]`, `[-70.5, -120]`, `{"rss": [-70.5, null]}`, `{"rss": [-70.5, -101], "missing": [false, true]}`} {
		if got, err := tell(text, survey); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestComplexNumbersArePairs(t *testing.T) {
	got, err := tell(`[[1, 2], [3, -4]]`, pilots)
	if want := array.New([]complex64{1 + 2i, 3 - 4i}, 2, 1); err != nil || !reflect.DeepEqual(got["y"], want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnswersThatDoNotFit(t *testing.T) {
	for _, c := range []struct {
		text   string
		layout array.Bundle
		want   string
	}{
		{`[1]`, survey, "has 1 values, but needs 2"},
		{`{"rssi": [1, 2]}`, survey, `did you mean "rss"`},
		{`{"missing": [0, 0]}`, survey, "missing"},
		{`[1, "2"]`, survey, "not a number"},
		{`[1, 1e300]`, survey, "value 2 is not finite"},
		{`1, 2`, survey, "not JSON"},
		{`[[1, 2], [null, 0]]`, pilots, "allows no gaps"},
	} {
		if _, err := tell(c.text, c.layout); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestOnlyMarksAreTrueOrFalse(t *testing.T) {
	for _, text := range []string{`[true, false]`, `{"rss": [-70, [true]]}`} {
		if _, err := answer.ParseJSON([]byte(text)); err == nil || !strings.Contains(err.Error(), "is not a number") {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func TestAnAnswerMaySayThatASensorIsDown(t *testing.T) {
	for _, text := range []string{`[-50, "unavailable", -70]`, `{"rss": [-50, 0, -70], "unavailable": [false, true, false]}`, `{"rss": [-50, -70], "unavailable": [0, 1, 0]}`} {
		m := fixture.Must(answer.Split(fixture.Must(answer.ParseJSON([]byte(text))), []int{4, 5, 6}))
		levels := fixture.Must(array.Values[float64](m.Values[m.Values.Names()[0]]))
		if got := fmt.Sprint(m.Actions, m.Unavailable, levels, len(m.Values)); got != "[4 6] [5] [-50 -70] 1" {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
