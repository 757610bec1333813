package ismrmrd

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"
)

// A Frame tells apart the images of one slice.
type Frame struct {
	Repetition, Contrast, Phase, Set uint16
	// Others has the eight user counters, then average and segment, each where the header makes it a dimension.
	Others [10]uint16
}

func (f Frame) compare(g Frame) int {
	values := func(f Frame) []uint16 {
		return append([]uint16{f.Repetition, f.Contrast, f.Phase, f.Set}, f.Others[:]...)
	}
	return slices.Compare(values(f), values(g))
}

var otherCounters = [10]string{"user_0", "user_1", "user_2", "user_3", "user_4", "user_5", "user_6", "user_7", "average", "segment"}

func (c Counters) others() [10]uint16 { return [10]uint16(append(c.User[:], c.Average, c.Segment)) }

// isDimension reports whether the values of one of the other counters are different images.
func (h Header) isDimension(counter int) bool {
	users := h.Encodings[0].Limits.users()
	declared := counter < len(users) && users[counter].Count() > 1
	return declared || strings.TrimSpace(given(h.Diffusion)) == otherCounters[counter]
}

// Frame is the image that an acquisition belongs to.
func (h Header) Frame(c Counters) Frame {
	f := Frame{Repetition: c.Repetition, Contrast: c.Contrast, Phase: c.Phase, Set: c.Set}
	for i, value := range c.others() {
		if h.isDimension(i) {
			f.Others[i] = value
		}
	}
	return f
}

// OtherDimension names a counter, besides repetition and contrast, along which the header declares several images.
// It is empty if there is none.
func (h Header) OtherDimension() string {
	limits := h.Encodings[0].Limits
	switch {
	case limits.Phase.Count() > 1:
		return "phase"
	case limits.Set.Count() > 1:
		return "set"
	}
	users := limits.users()
	for i, limit := range append(users[:], limits.Average, limits.Segment) {
		if h.isDimension(i) && limit.Count() > 1 {
			return otherCounters[i]
		}
	}
	return ""
}

func (h Header) averages() int {
	if h.isDimension(slices.Index(otherCounters[:], "average")) {
		return 1
	}
	return h.Encodings[0].Limits.Average.Count()
}

// A Selection chooses among the frames of a scan, and may overrule its header.
type Selection struct {
	// Repetition and Contrast keep only the frames with that counter; nil keeps all.
	Repetition *int `json:"repetition"`
	Contrast   *int `json:"contrast"`
	// Centre is the kspace_encode_step_1 at zero frequency.
	Centre *int `json:"centre"`
	// Averages is [EachAverage] to make each an action, and Unit is [plugin.ShotUnit] to count echo trains.
	Averages string `json:"averages"`
	Unit     string `json:"unit"`
}

// EachAverage is the value of [Selection.Averages] with which a run can stop on averages.
const EachAverage = "each"

// Wants reports whether an acquisition's frame is among those chosen.
func (s Selection) Wants(c Counters) bool {
	matches := func(wanted *int, counter uint16) bool { return wanted == nil || *wanted == int(counter) }
	return matches(s.Repetition, c.Repetition) && matches(s.Contrast, c.Contrast)
}

// isReferenceOnly reports whether a readout is flagged for the calibration of parallel imaging, and not for the image.
func (h Head) isReferenceOnly() bool {
	return h.Flags.Has(Calibration) && !h.Flags.Has(CalibrationAndImaging)
}

// IsLine reports whether an acquisition is a line of the image, as far as its own head tells. A reference line counts
// only if the header says that it comes from the same sequence. In a file, [NewCatalogue] also looks at the others.
func (h Header) IsLine(head Head) bool {
	mode := given(h.Encodings[0].Calibration)
	sameSequence := mode == "embedded" || mode == "interleaved"
	return !head.Flags.Has(notImaging) && head.EncodingSpace == 0 && (sameSequence || !head.isReferenceOnly())
}

func apart(u, v [3]float32) float64 { return r3.Norm(r3.Sub(vector(u), vector(v))) }

// SameSlice refuses a line that lies farther from the first of its slice than motion correction would move it,
// as the blades of a propeller and the slices of a file that does not count them do.
func SameSlice(first, line Head) error {
	const millimetres, fifteenDegrees = 20, 0.26
	along := func(u, v [3]float32) bool { // a reversed readout may state the reversed direction
		return min(apart(u, v), r3.Norm(r3.Add(vector(u), vector(v)))) <= fifteenDegrees
	}
	placed := first.ReadDirection != [3]float32{} && line.ReadDirection != [3]float32{}
	aligned := along(first.ReadDirection, line.ReadDirection) && along(first.PhaseDirection, line.PhaseDirection)
	together := aligned && apart(first.Position, line.Position) <= millimetres
	if !placed || together {
		return nil
	}
	return fmt.Errorf("line %d of slice %d has another position, read_dir or phase_dir than line %d, so the two are not of one image",
		line.Index.Line, line.Index.Slice, first.Index.Line)
}

// SameImage refuses two acquisitions of one line of one frame, if their heads suggest that they are of different images.
func SameImage(a, b Head) error {
	const millimetre, degree = 1, 0.0175
	differ := func(in string) error {
		return fmt.Errorf("line %d of slice %d comes twice, with a different %s, so the two cannot be averaged", a.Index.Line, a.Index.Slice, in)
	}
	switch {
	case apart(a.Position, b.Position) > millimetre:
		return differ("position")
	case apart(a.ReadDirection, b.ReadDirection) > degree || apart(a.PhaseDirection, b.PhaseDirection) > degree:
		return differ("read_dir or phase_dir")
	case a.Index.Average != b.Index.Average:
		return nil
	case (a.Flags ^ b.Flags).Has(userFlags):
		return differ(fmt.Sprint("flag ", ((a.Flags ^ b.Flags) & userFlags).lowest()))
	}
	for i, name := range otherCounters {
		if a.Index.others()[i] != b.Index.others()[i] {
			return differ(name + " that the header does not declare as a dimension")
		}
	}
	return nil
}
