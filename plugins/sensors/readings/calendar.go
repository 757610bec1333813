package readings

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/table"
)

// A calendar is the columns that say when a row was read. Each is -1 if the table lacks it.
type calendar struct {
	date         int // or the year, if month is there
	month, day   int
	clock        int
	hour, minute int
}

// calendarOf takes a column that holds dates whatever it is called, or else the parts of a date, or else one named like a time.
func calendarOf(t *table.Table, group, name int) calendar {
	column := func(key string) int { return slices.Index(t.Keys, key) }
	c := calendar{date: -1, month: -1, day: -1, clock: column("time"), hour: column("hour"), minute: column("minute")}
	first := t.FirstRow()
	for i := range min(len(first), len(t.Keys)) {
		isBetter := c.date < 0 || timeKey.MatchString(t.Keys[i]) && !timeKey.MatchString(t.Keys[c.date])
		if isBetter && i != group && i != name && table.IsDate(first[i]) {
			c.date = i
		}
	}
	switch {
	case c.date >= 0:
	case column("year") >= 0 && column("month") >= 0:
		c.date, c.month, c.day = column("year"), column("month"), column("day")
	default:
		c.date = find(t, timeKey)
	}
	return c
}

func (c calendar) columns() []int { return []int{c.date, c.month, c.day, c.clock} }

// spell joins the texts of [calendar.columns] into one for each row.
func (c calendar) spell(t *table.Table, texts [][]string) []string {
	dates, months, days, clocks := texts[0], texts[1], texts[2], texts[3]
	for i, row := range t.Rows {
		if months != nil {
			dates[i] += " " + months[i]
		}
		if days != nil {
			dates[i] += " " + days[i]
		}
		switch {
		case strings.Contains(dates[i], ":"):
		case clocks != nil && strings.Contains(clocks[i], ":"):
			dates[i] += " " + clocks[i]
		case c.hour >= 0 && row[c.hour] >= 0 && row[c.hour] <= 24:
			minute := 0.0
			if c.minute >= 0 && !math.IsNaN(row[c.minute]) {
				minute = row[c.minute]
			}
			dates[i] += fmt.Sprintf(" %.0f:%02.0f", math.Floor(row[c.hour]), minute)
		}
	}
	return dates
}

func hasRepeats[T comparable](items []T) bool { return distinct(items) < len(items) }

func distinct[T comparable](items []T) int {
	seen := map[T]bool{}
	for _, item := range items {
		seen[item] = true
	}
	return len(seen)
}
