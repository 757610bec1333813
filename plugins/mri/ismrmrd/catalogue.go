package ismrmrd

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/repeat"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// MaxAcquisitions limits a recorded measurement.
const MaxAcquisitions = 1 << 22

// ErrNotSelected says that a [Selection] leaves nothing.
var ErrNotSelected = errors.New("none of its images has the repetition and contrast that the instrument's settings ask for")

// A Measurement is a recorded scan, in any container. Its samples stay in the file until they are asked for.
type Measurement struct {
	Header Header
	Heads  []Head // in the order in which they were taken
	Read   func(i int) (Acquisition, error)
}

// HasLines reports whether the measurement is of an image, and not only of noise or an adjustment.
func (m Measurement) HasLines() bool {
	lines, _ := m.sort()
	return len(lines) > 0 && !m.Header.IsAdjustment()
}

// CheckSpace refuses a measurement that has lines, but none in the first encoding space, which is the only one that is read.
func (m Measurement) CheckSpace() error {
	if m.HasLines() || m.Header.IsAdjustment() {
		return nil
	}
	for _, head := range m.Heads {
		if !head.Flags.Has(notImaging) && !head.isReferenceOnly() {
			return fmt.Errorf("its lines have encoding_space_ref %d, and only the first encoding space is read", head.EncodingSpace)
		}
	}
	return nil
}

// Noise reads the noise scans among the first count acquisitions.
func (m Measurement) Noise(count int) (scans []Acquisition, err error) {
	for i, head := range m.Heads[:count] {
		if head.Flags.Has(Noise) && len(scans) < MaxNoiseScans {
			scan, err := m.Read(i)
			if err != nil {
				return nil, fmt.Errorf("acquisition %d: %w", i, err)
			}
			scans = append(scans, scan)
		}
	}
	return scans, nil
}

// A Catalogue finds the lines of a measurement's images. Its slices are numbered through all the frames.
type Catalogue struct {
	Layout
	Frames []Frame
	Stack  []Head // one for each slice, in the order of a volume
	// Origin selects the measurement's first repetition and contrast, whatever this catalogue holds.
	Origin Selection

	Measurement
	rows      map[sliceOfFrame]map[int][]int // the acquisitions of each line of the grid
	reference []int
}

type sliceOfFrame struct {
	Frame
	slice uint16
}

// NewCatalogue takes a measurement that has lines. Earlier is asked for noise scans if the measurement has none.
func NewCatalogue(m Measurement, selection Selection, earlier func() ([]Acquisition, error)) (*Catalogue, error) {
	c := &Catalogue{Measurement: m, rows: map[sliceOfFrame]map[int][]int{}}
	lines, reference := m.sort()
	origin := c.frameOf(slices.MinFunc(lines, func(a, b int) int { return c.frameOf(a).compare(c.frameOf(b)) }))
	c.Origin, c.reference = Selection{Repetition: new(int(origin.Repetition)), Contrast: new(int(origin.Contrast))}, reference
	lines = slices.DeleteFunc(lines, func(i int) bool { return !selection.Wants(m.Heads[i].Index) })
	if len(lines) == 0 {
		return nil, ErrNotSelected
	}
	noise, err := m.Noise(lines[0])
	if err == nil && len(noise) == 0 {
		noise, err = earlier()
	}
	if err != nil {
		return nil, err
	}
	c.Layout, err = NewLayout(m.Header, m.Heads[lines[0]], noise, selection)
	if err != nil {
		return nil, err
	}
	echoes, train := c.echoes(lines)
	c.Setup.Echoes, c.Setup.Train = echoes, 0
	if selection.Unit == plugin.ShotUnit && train > 1 {
		c.Setup.Train = train
	}
	repetition := c.stampedRepetition(lines)
	if train > 1 || m.Header.hasTimedLines() {
		repetition = cmp.Or(repetition, m.Header.repetitionTime())
	}
	c.setTime(repetition, train)
	return c, c.file(lines)
}

func (m Measurement) frameOf(i int) Frame { return m.Header.Frame(m.Heads[i].Index) }

// file checks the lines' heads, and notes where each belongs.
func (c *Catalogue) file(lines []int) error {
	frames, places, firsts := map[Frame]bool{}, map[uint16]Head{}, map[sliceOfFrame]Head{}
	for _, i := range lines {
		head := c.Heads[i]
		if err := c.Check(head); err != nil {
			if head.Index.Contrast != c.first.Index.Contrast {
				err = fmt.Errorf("%w; its echoes differ, so choose one with the setting contrast", err)
			}
			return fmt.Errorf("acquisition %d: %w", i, err)
		}
		key, line := sliceOfFrame{c.frameOf(i), head.Index.Slice}, c.Index(head)
		if !c.Holds(head) {
			continue
		}
		if c.rows[key] == nil {
			c.rows[key], firsts[key] = map[int][]int{}, head
		}
		if err := SameSlice(firsts[key], head); err != nil {
			return fmt.Errorf("acquisition %d: %w", i, err)
		}
		if _, seen := places[key.slice]; !seen {
			places[key.slice] = head
		}
		frames[key.Frame], c.rows[key][line] = true, append(c.rows[key][line], i)
	}
	c.Frames, c.Stack = slices.SortedFunc(maps.Keys(frames), Frame.compare), Stack(places)
	if !c.Setup.Is3D() {
		c.Setup.Slices = len(c.Stack)
	} else if len(c.Stack) > 1 {
		return errSlabs
	}
	return nil
}

func (c *Catalogue) linesOf(slice int) map[int][]int {
	return c.rows[sliceOfFrame{c.Frames[slice/len(c.Stack)], c.Stack[slice%len(c.Stack)].Index.Slice}]
}

// Places says where each slice of each frame was when its first line was taken.
func (c *Catalogue) Places() (places []cartesian.Place) {
	for slice := range len(c.Frames) * len(c.Stack) {
		first, head := len(c.Heads), Head{}
		for _, rows := range c.linesOf(slice) {
			if rows[0] < first {
				first, head = rows[0], c.Heads[rows[0]]
			}
		}
		for _, head := range c.Header.Slices(c.Setup, head) {
			places = append(places, c.Header.Place(head))
		}
	}
	return places
}

// KSpace reads a slice of a 2-D scan, as (coil, readout, phase) on the grid.
func (c *Catalogue) KSpace(slice int) ([]complex64, error) { return c.kspace(c.linesOf(slice)) }

// Average is [Catalogue.KSpace] for one of [cartesian.Setup.Averages]. A line that has fewer is zero.
func (c *Catalogue) Average(slice, average int) ([]complex64, error) {
	byCounter := func(i, j int) int { return cmp.Compare(c.Heads[i].Index.Average, c.Heads[j].Index.Average) }
	lines := map[int][]int{}
	for line, rows := range c.linesOf(slice) {
		if len(rows) > c.Setup.Averages {
			return nil, fmt.Errorf("line %d comes %d times, but the header declares %d averages", c.Setup.Step(line), len(rows), c.Setup.Averages)
		}
		if average < len(rows) {
			lines[line] = slices.SortedStableFunc(slices.Values(rows), byCounter)[average : average+1]
		}
	}
	return c.kspace(lines)
}

// kspace puts on the grid the mean of some acquisitions of each line.
func (c *Catalogue) kspace(lines map[int][]int) ([]complex64, error) {
	s := c.Setup
	kspace := make([]complex64, s.Coils*s.Grid[0]*s.Grid[1])
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		values, err := c.mean(lines[line])
		if err != nil {
			return nil, err
		}
		for i, v := range values {
			kspace[i*s.Grid[1]+line] = v
		}
	}
	return kspace, nil
}

func (c *Catalogue) mean(rows []int) ([]complex64, error) {
	if 8*len(rows)*int(c.first.Channels)*int(c.first.Samples) > cartesian.MaxSliceBytes {
		return nil, fmt.Errorf("the %d averages of one line are over the limit of %d MiB", len(rows), cartesian.MaxSliceBytes>>20)
	}
	averages := make([]Acquisition, len(rows))
	for i, row := range rows {
		a, err := c.Read(row)
		if err != nil {
			return nil, fmt.Errorf("acquisition %d: %w", row, err)
		}
		averages[i] = a
	}
	mean, err := c.Line(averages)
	if err != nil {
		return nil, err
	}
	return mean, c.checkCopies(averages)
}

// checkCopies refuses acquisitions whose counters are all the same, unless they show the same thing.
func (c *Catalogue) checkCopies(averages []Acquisition) error {
	firsts := map[uint16]Acquisition{}
	for _, again := range averages {
		first, seen := firsts[again.Head.Index.Average]
		if !seen {
			firsts[again.Head.Index.Average] = again
			continue
		}
		a, errFirst := c.Line([]Acquisition{first})
		b, errAgain := c.Line([]Acquisition{again})
		if err := cmp.Or(errFirst, errAgain, SameImage(first.Head, again.Head)); err != nil {
			return err
		}
		if change := repeat.Change(a, b, c.Setup.Grid[0]); change > repeat.Tolerance {
			return fmt.Errorf("line %d comes twice with the same counters, but differs by %.0f %%: the subject moved, or no counter tells two images apart",
				first.Head.Index.Line, 100*change)
		}
	}
	return nil
}
