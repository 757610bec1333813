package readings

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// memory is how many consecutive rows form a group: twice the lag at which the rows' means have lost most of their
// correlation, but few enough to leave the groups that a calibration needs.
func (r *record) memory() int {
	const leastGroups = 60
	means := make([]float64, len(r.rows))
	for i, row := range r.rows {
		means[i] = stat.Mean(slices.DeleteFunc(slices.Clone(row), math.IsNaN), nil)
	}
	most, lag := max(1, len(means)/leastGroups), 1
	for 2*lag < most && stat.Correlation(means[lag:], means[:len(means)-lag], nil) > 1/math.E {
		lag += 1 + lag/16
	}
	return min(2*lag, most)
}

// usualError is a third of how much a sensor varies, to one digit. It does not depend on how well the sensors predict
// each other: a threshold that did would have seen the calibration groups.
func (r *record) usualError() float64 {
	var variances []float64
	for j := range r.sensors {
		if column := readingsOf(r.rows, j); len(column) > 1 {
			variances = append(variances, stat.Variance(column, nil))
		}
	}
	if spread := math.Sqrt(stat.Mean(variances, nil)); spread > 0 {
		return significant(spread/3, 1)
	}
	return 1
}

// drift is how far the sensors' levels move against each other over the length of the table, in their standard deviations.
// Its first and last thirds are two thirds of that apart, and a random walk spreads with the root of time.
// A short table cannot show slow drift, so it is never taken to be under a tenth.
func (r *record) drift() float64 {
	const least = 0.1
	third := len(r.rows) / 3
	var shifts []float64
	for j := range r.sensors {
		early, late := readingsOf(r.rows[:third], j), readingsOf(r.rows[len(r.rows)-third:], j)
		if spread := stat.StdDev(readingsOf(r.rows, j), nil); spread > 0 && 2*min(len(early), len(late)) > third {
			shifts = append(shifts, (stat.Mean(late, nil)-stat.Mean(early, nil))/spread)
		}
	}
	if len(shifts) < 2 {
		return least
	}
	return max(significant(stat.StdDev(shifts, nil)*math.Sqrt(1.5), 2), least)
}

func readingsOf(rows [][]float64, sensor int) (readings []float64) {
	for _, row := range rows {
		if isReading(row[sensor]) {
			readings = append(readings, row[sensor])
		}
	}
	return readings
}
