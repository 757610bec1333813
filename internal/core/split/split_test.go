package split_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/split"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func subjects(n int) (recordings []plugin.Recording) {
	for i := range 3 * n {
		recordings = append(recordings, plugin.Recording{Group: fmt.Sprint("subject", i/3), Digest: fmt.Sprint(i)})
	}
	return recordings
}

func TestNoGroupIsOnTwoSides(t *testing.T) {
	for n := 22; n < 150; n++ {
		for _, training := range []float64{0, 0.2, 0.9} {
			sides, err := split.ByGroup(subjects(n), split.Shares{Training: training, Needed: 19})
			a, b, c := len(split.Groups(sides.Training)), len(split.Groups(sides.Tuning)), len(split.Groups(sides.Calibration))
			if err != nil || a+b+c != n || (a > 0) != (training > 0) || b < 2 || c < 19 {
				t.Fatalf("%d groups, training %v: split into %d, %d and %d: %v", n, training, a, b, c, err)
			}
		}
	}
}

func TestTheSplitIgnoresOrder(t *testing.T) {
	forward, backward := subjects(50), subjects(50)
	slices.Reverse(backward)
	a, _ := split.ByGroup(forward, split.Shares{Needed: 19})
	b, _ := split.ByGroup(backward, split.Shares{Needed: 19})
	if got := split.Groups(a.Calibration); len(got) != 35 || !slices.Equal(got, split.Groups(b.Calibration)) {
		t.Errorf("calibration groups %q and %q", got, split.Groups(b.Calibration))
	}
}

func TestTooFewSubjects(t *testing.T) {
	_, err := split.ByGroup(subjects(21), split.Shares{Training: 0.2, Needed: 19})
	if err == nil || !strings.Contains(err.Error(), "21 groups") || !strings.Contains(err.Error(), "22 in all") {
		t.Errorf("got %v", err)
	}
}

func TestShownGroupsNeverCalibrate(t *testing.T) {
	before, _ := split.ByGroup(subjects(60), split.Shares{Needed: 19})
	shown := []string{before.Calibration[0].Digest}
	after, err := split.ByGroup(subjects(60), split.Shares{Needed: 19, Shown: shown})
	if want := split.Groups(before.Calibration[3:]); err != nil || !slices.Equal(split.Groups(after.Calibration), want) {
		t.Errorf("got %q, %v; want %q", split.Groups(after.Calibration), err, want)
	}
}

func TestACopiedFileCountsOnce(t *testing.T) {
	distinct := split.Distinct([]plugin.Recording{
		{Group: "b", Digest: "1"}, {Group: "b", Digest: "2"}, {Group: "a", Digest: "2"}, {Group: "a", Digest: "3"}, {Digest: "4"},
	})
	if len(distinct) != 4 || !slices.Equal(split.Groups(distinct), []string{"4", "a"}) {
		t.Errorf("got %v", distinct)
	}
}

func TestPilotsNeverCalibrateAndCostNothing(t *testing.T) {
	recordings := subjects(22)
	for i := range recordings {
		recordings[i].Digest = fmt.Sprintf("%03d-rest", i)
	}
	shares := split.Shares{Training: 0.2, Needed: 19}
	before, _ := split.ByGroup(recordings, shares)
	for _, r := range []plugin.Recording{before.Calibration[1], before.Calibration[10], before.Calibration[20]} {
		shares.Pilots = append(shares.Pilots, r.Digest[:3])
	}
	after, err := split.ByGroup(recordings, shares)
	if err != nil || len(after.Calibration) != 3*19 || slices.ContainsFunc(after.Calibration, func(r plugin.Recording) bool { return split.IsPilot(r, shares.Pilots) }) {
		t.Errorf("the pilots %q leave %v to calibrate: %v", shares.Pilots, after.Calibration, err)
	}
	shares.Pilots = append(shares.Pilots, after.Calibration[0].Digest)
	if _, err := split.ByGroup(recordings, shares); err == nil {
		t.Error("a fourth pilot among 22 groups calibrates")
	}
}
