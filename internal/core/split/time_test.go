package split

import (
	"fmt"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// pattern has a letter for the side of each of 60 rows in time order.
func pattern(t *testing.T, group func(row int) int) string {
	var rows []plugin.Recording
	for i := range 60 {
		rows = append(rows, plugin.Recording{Source: plugin.Source{Index: i}, Group: fmt.Sprint(group(i)), Digest: fmt.Sprint("d", i), Time: float64(i)})
	}
	sides, err := ByGroup(rows, Shares{Training: 0.4, Tuning: 0.2, Needed: 9})
	if err != nil {
		t.Fatal(err)
	}
	letters := make([]string, len(rows))
	for letter, side := range map[string][]plugin.Recording{"a": sides.Training, "b": sides.Tuning, "c": sides.Calibration} {
		for _, r := range side {
			letters[r.Source.Index] = letter
		}
	}
	return strings.Join(letters, "")
}

func TestRowsInTimeOrderAreSplitInBlocks(t *testing.T) {
	if got := pattern(t, func(row int) int { return row / 2 }); got != strings.Repeat("aaaaaaaabbbbcccccccc", 3) {
		t.Errorf("got %s", got)
	}
	if got := pattern(t, func(row int) int { return row % 30 }); got[:30] != got[30:] || strings.HasPrefix(got, "aaaabbcccc") {
		t.Errorf("groups that are visited twice gave %s", got)
	}
}

func TestEachStratumGetsItsCalibrationGroups(t *testing.T) {
	var rows []plugin.Recording
	var strata []string
	for i := range 112 {
		name := map[bool]string{true: "small", false: "large"}[i < 12]
		rows, strata = append(rows, plugin.Recording{Name: name, Group: fmt.Sprint(i), Digest: fmt.Sprint(i)}), append(strata, name)
	}
	sides, err := ByStratum(rows, strata, Shares{Training: 0.5, Needed: 9})
	if small := strings.Count(fmt.Sprint(sides.Calibration), "small"); err != nil || small != 9 {
		t.Errorf("the small stratum has %d calibration groups: %v", small, err)
	}
	if _, err := ByStratum(rows[1:], strata[1:], Shares{Training: 0.5, Needed: 9}); err == nil || !strings.Contains(err.Error(), `"small"`) {
		t.Errorf("got %v", err)
	}
}
