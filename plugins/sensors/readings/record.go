package readings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/plugins/table"
	"github.com/suffice-acq/suffice/sdk/input"
)

// maxSensors keeps the correlations between sensors affordable.
const maxSensors = 2000

// A record is what one table means.
type record struct {
	path    string
	sensors []string
	rows    [][]float64 // NaN for a gap; each row has a reading
	times   []float64   // nil if the table has none
	labels  []string    // from the column of groups, if there is one
	ignored []string    // other columns
	marks   []float64   // the values that were taken for gaps
}

// loggerMarks are what loggers write in place of a reading.
var loggerMarks = []float64{-99, -99.9, -999, -999.9, -999.99, -9999, -9999.9, -99999, -32768, 999.9, 9999, 9999.9, 99999}

// blankMarks turns into gaps the declared marks, and any logger's mark that lies far outside the readings.
func (r *record) blankMarks(declared []float64) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, row := range r.rows {
		for _, x := range row {
			if !math.IsNaN(x) && !slices.Contains(loggerMarks, x) && !slices.Contains(declared, x) {
				low, high = min(low, x), max(high, x)
			}
		}
	}
	isImpossible := func(x float64) bool { return x < 0 && low > x/4 || x < 2*low-high || x > 2*high-low }
	for _, row := range r.rows {
		for j, x := range row {
			if slices.Contains(declared, x) || slices.Contains(loggerMarks, x) && isImpossible(x) {
				row[j], r.marks = math.NaN(), append(r.marks, x)
			}
		}
	}
	r.marks = sortedSet(r.marks)
}

func sortedSet(values []float64) []float64 {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// arrange gives the record the listed sensors, in that order, or by default its own by name. One that it lacks is down throughout.
func (r *record) arrange(sensors []string) error {
	if len(sensors) == 0 {
		sensors = byName(r.sensors)
	}
	if len(sensors) < 2 || len(sensors) > maxSensors {
		return input.Errorf("%s has %d columns of readings, where a network has 2 to %d sensors", r.path, len(sensors), maxSensors)
	}
	own := table.Keys(r.sensors)
	var columns []int
	for _, name := range sensors {
		columns = append(columns, slices.Index(own, table.Key(name)))
	}
	if slices.Max(columns) < 0 {
		return input.Errorf("%s has none of the protocol's sensors, such as %q", r.path, sensors[0])
	}
	for i, row := range r.rows {
		r.rows[i] = make([]float64, len(columns))
		for j, c := range columns {
			r.rows[i][j] = math.NaN()
			if c >= 0 {
				r.rows[i][j] = row[c]
			}
		}
	}
	r.sensors = sensors
	return r.dropEmptyRows()
}

func byName(sensors []string) []string {
	sorted := slices.SortedStableFunc(slices.Values(sensors), func(a, b string) int { return cmp.Compare(table.Key(a), table.Key(b)) })
	return slices.CompactFunc(sorted, func(a, b string) bool { return table.Key(a) == table.Key(b) })
}

func (r *record) dropEmptyRows() error {
	var kept []int
	for i, row := range r.rows {
		if slices.ContainsFunc(row, isReading) {
			kept = append(kept, i)
		}
	}
	if kept == nil {
		return input.Errorf("%s %w: it needs a column of numbers for each sensor", r.path, recorded.ErrStray)
	}
	r.rows, r.times, r.labels = table.Pick(r.rows, kept), table.Pick(r.times, kept), table.Pick(r.labels, kept)
	return nil
}

func isReading(x float64) bool { return !math.IsNaN(x) }

// inOrder lists the rows by their times, or as they stand.
func (r *record) inOrder() []int {
	if r.times == nil {
		return table.Order(make([]float64, len(r.rows)))
	}
	return table.Order(r.times)
}

// groups gathers the rows by their labels, or else in blocks of consecutive times.
func (r *record) groups(blockRows int) [][]int {
	if r.labels != nil {
		return recorded.Partition(r.labels)
	}
	return slices.Collect(slices.Chunk(r.inOrder(), blockRows))
}

// digests tell the rows apart. Two dry days are no copies of each other, so a row's time counts, or else how often it has come before.
func (r *record) digests() []string {
	digests, repeats := make([]string, len(r.rows)), map[string]float64{}
	for i, row := range r.rows {
		content := fmt.Sprint(row)
		when := repeats[content]
		repeats[content]++
		if r.times != nil {
			when = r.times[i]
		}
		digests[i] = recorded.Hash(fmt.Append(nil, content, when))
	}
	return digests
}
