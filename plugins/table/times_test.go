package table

import (
	"slices"
	"strings"
	"testing"
)

func timesOf(texts ...string) ([]float64, error) {
	t := &Table{Path: "t.csv", Header: []string{"date"}}
	for r, text := range texts {
		t.Rows, t.Lines = append(t.Rows, []float64{new(Column).add(cell{r + 2, text})}), append(t.Lines, r+2)
	}
	return t.Times(0, texts)
}

func TestDatesInAnySpelling(t *testing.T) {
	const first, day = 1706745600, 86400 // 1 February 2024
	for _, texts := range [][]string{
		{"2024-02-01", "2024-02-02", "2024-02-03"},
		{"01/02/2024", "02/02/2024", "03/02/2024"},
		{"2/1/24", "2/2/24", "2/3/24"},
		{"01.02.2024 00:00", "2.2.2024", "3.2.2024"},
		{"1-Feb-24", "2nd February 2024", "Sat, Feb 3, 2024 12:00 AM"},
		{"2024-02-01T01:00:00+01:00", "2024-02-02T00:00:00.000Z", "20240203"},
	} {
		if got, err := timesOf(texts...); !slices.Equal(got, []float64{first, first + day, first + 2*day}) {
			t.Errorf("%q gave %v, %v", texts, got, err)
		}
	}
	if got, err := timesOf("3", "4.5", "1706745600000"); !slices.Equal(got, []float64{3, 4.5, 1706745600000}) {
		t.Errorf("numbers gave %v, %v", got, err)
	}
}

func TestDoubtfulDatesAreRefused(t *testing.T) {
	for want, texts := range map[string][]string{
		"day or its month first": {"01/03/2024", "03/02/2024", "02/01/2024", "01/03/2024"},
		`t.csv:3: "soon"`:        {"2024-02-01", "soon"},
	} {
		if got, err := timesOf(texts...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, %v", texts, got, err)
		}
	}
}
