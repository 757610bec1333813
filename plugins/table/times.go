package table

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk/input"
)

// The spellings of a date, after its punctuation has become spaces.
var (
	plainDates = []string{"2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2 Jan 06", "2006 Jan 2", "2006 1"}
	dayFirst   = []string{"2 1 2006", "2 1 06"}
	monthFirst = []string{"1 2 2006", "1 2 06"}
	clocks     = []string{"15:04:05", "15:04", "15:04:05Z07:00", "15:04Z07:00", "15:04:05Z0700", "15:04:05Z07", "3:04:05PM", "3:04PM"}

	clockPattern = regexp.MustCompile(`^(.*?)[ T]*(\d{1,2}:\d\d.*)$`)
	endOfDay     = regexp.MustCompile(`^24:00`) // as hourly means are stamped
	dateFillers  = regexp.MustCompile(`^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*|(\d)(?:ST|ND|RD|TH)\b|[-/.,]`)
)

// Times reads the texts of a column of dates, with or without the time of day, as seconds. Plain numbers stand as they are.
// Whether 01/02/2024 has its day or its month first is settled by the other rows, or else refused.
func (t *Table) Times(column int, texts []string) ([]float64, error) {
	byDay, dayStop := parseTimes(texts, slices.Concat(plainDates, dayFirst))
	byMonth, monthStop := parseTimes(texts, slices.Concat(plainDates, monthFirst))
	switch {
	case byDay != nil && byMonth != nil && !slices.Equal(byDay, byMonth):
		if likelier := likelier(byDay, byMonth); likelier != nil {
			return likelier, nil
		}
		return nil, t.cellError(column, cell{t.Lines[0], texts[0]}, "could have its day or its month first: write dates as 2024-02-01")
	case byDay != nil:
		return byDay, nil
	case byMonth != nil:
		return byMonth, nil
	}
	numbers := make([]float64, len(texts))
	for r, row := range t.Rows {
		numbers[r] = row[column]
		if whole, err := strconv.ParseInt(texts[r], 10, 64); err == nil { // such as milliseconds since 1970, which no reading reaches
			numbers[r] = float64(whole)
		}
		if math.IsNaN(numbers[r]) {
			stop := max(r, dayStop, monthStop)
			return nil, input.Errorf("%s:%d: %q in the column %q is not a date: write it as 2024-02-01 or 2024-02-01 13:30",
				t.Path, t.Lines[stop], texts[stop], t.Header[column])
		}
	}
	return numbers, nil
}

// IsDate reports whether a text could be read by [Table.Times] as a date.
func IsDate(text string) bool {
	times, _ := parseTimes([]string{text}, slices.Concat(plainDates, dayFirst, monthFirst))
	_, isNumber := Number(text)
	return times != nil && !isNumber
}

// parseTimes gives every time, or nil and the first row that has none.
func parseTimes(texts, dates []string) (seconds []float64, stop int) {
	for r, text := range texts {
		date, clock := strings.ToUpper(text), "00:00"
		if parts := clockPattern.FindStringSubmatch(date); parts != nil {
			date, clock = parts[1], strings.ReplaceAll(strings.TrimSuffix(parts[2], "UTC"), " ", "")
		}
		day, isDay := parseAny(dates, strings.Join(strings.Fields(dateFillers.ReplaceAllString(date, "$1 ")), " "))
		timeOfDay, isTime := parseAny(clocks, endOfDay.ReplaceAllString(clock, "23:59"))
		if !isDay || !isTime {
			return nil, r
		}
		sinceMidnight := timeOfDay.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC))
		seconds = append(seconds, float64(day.Unix())+sinceMidnight.Seconds())
	}
	return seconds, 0
}

func parseAny(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

// likelier picks the reading of the dates under which the rows are in order, or nil if the order of time is in doubt.
func likelier(a, b []float64) []float64 {
	sameOrder := slices.Equal(Order(a), Order(b))
	switch {
	case sameOrder && span(a) <= span(b): // days that are taken for months spread out
		return a
	case sameOrder:
		return b
	case isMonotonic(a) == isMonotonic(b):
		return nil
	case isMonotonic(a):
		return a
	}
	return b
}

func isMonotonic(times []float64) bool {
	backward := slices.Clone(times)
	slices.Reverse(backward)
	return slices.IsSorted(times) || slices.IsSorted(backward)
}

func span(times []float64) float64 { return slices.Max(times) - slices.Min(times) }

// Order lists the rows from the earliest to the latest. Equal times keep their order.
func Order(times []float64) []int {
	order := make([]int, len(times))
	for r := range order {
		order[r] = r
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
	return order
}
