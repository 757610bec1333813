package live_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/sequence"
	"github.com/suffice-acq/suffice/plugins/mri/simulator"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// scanning sends a whole scan, and returns once the link has opened its case.
func scanning(t *testing.T, given settings, request simulator.Request) (link, plugin.Case) {
	l := newLink(t, given)
	request.Config, request.RepetitionTime = configure(replay.Definition, given), 3*time.Second
	recording := fixture.Must(simulator.Load(t.Context(), request))
	_, c := l.start(slices.Concat(recording.Opening, slices.Concat(recording.Lines...))...)
	return l, c
}

func expectWithheld(t *testing.T, err error, cause string) {
	t.Helper()
	if !errors.Is(err, plugin.ErrWithheld) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want a claim withheld because of %q", err, cause)
	}
}

func TestAveragesArriveAsTheyReplayAndShowMotion(t *testing.T) {
	given, path := settings{"averages": "each"}, sequence.Scan{Averages: 3, Noise: 0.05}.Write(t)
	l, c := scanning(t, given, simulator.Request{Path: path})
	l.equalsReplay(c, given, path)
	expect(t, c.SecondsPerCost, 3.0)

	l, _ = scanning(t, given, simulator.Request{Path: path, Order: []int{34, 32, 34}, Faults: simulator.Faults{Shift: 2, After: 2}})
	_, err := l.measure(34, 32, 64+34)
	expectWithheld(t, err, "line 34 had changed")

	given, path = settings{"averages": "each"}, sequence.Scan{Averages: 2, Noise: 0.01}.Write(t)
	for shift, moved := range map[float64]bool{0.15: false, 2: true} { // the first turns this outer line by a fifth of a radian
		l, _ = scanning(t, given, simulator.Request{Path: path, Order: []int{46, 32, 46}, Faults: simulator.Faults{Shift: shift, After: 2}})
		_, err = l.measure(46, 32, 64+46)
		expect(t, errors.Is(err, plugin.ErrWithheld), moved)
	}
}

func TestEachLineOfAShotMustComeAtItsEcho(t *testing.T) {
	given, path := settings{"unit": "shots"}, sequence.Scan{Train: 4, Noise: 0.01}.Write(t)
	round := []int{15, 31, 32, 48, 14, 30, 33, 49}
	l, c := scanning(t, given, simulator.Request{Path: path, Order: []int{14, 31, 32, 48, 15, 30, 33, 49}})
	fixture.Must(l.measure(round...))
	expect(t, c.Geometry, "64x64, 4 coils, trains of 4")
	expect(t, c.CountingShots().FullCost()*c.SecondsPerCost, 16*3.0)

	l, _ = scanning(t, given, simulator.Request{Path: path, Order: []int{15, 32, 31, 48, 14, 30, 33, 49}})
	_, err := l.measure(round...)
	expectWithheld(t, err, "line 32 at echo 2 of its train, and the calibration at echo 3")
}

func TestTheFirstShotComesAgainToShowMotion(t *testing.T) {
	given, path := settings{"unit": "shots"}, sequence.Scan{Train: 4, Noise: 0.01}.Write(t)
	c := trial.Examples(t, replay.Definition, given, path)[0].Case.CountingShots()
	actions := c.Shots([]int{15, 28, 32, 48}, nil, 16)
	request := plugin.SequenceRequest{Case: c, Order: actions, RoundEnds: []int{24, 40}}
	order := fixture.Must(newLink(t, given).instrument.(plugin.Sequencer).Sequence(t.Context(), request))
	expect(t, slices.Equal(order, slices.Concat(actions[:36], actions[:4], actions[36:])), true)

	l, _ := scanning(t, given, simulator.Request{Path: path, Order: order})
	fixture.Must(l.measure(actions[:40]...))
	expect(t, len(l.complete(actions[40:]...).Repeated), 1)

	l, _ = scanning(t, given, simulator.Request{Path: path, Order: order, Faults: simulator.Faults{Shift: 2, After: 28}})
	_, err := l.measure(actions[:40]...)
	expectWithheld(t, err, "so the subject moved")
}
