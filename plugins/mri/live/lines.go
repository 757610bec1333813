package live

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/array"
)

// maxScanBytes limits the raw data of a scan, all of which is held in memory.
const maxScanBytes = 4 << 30

// lines collects the acquisitions of a scan, and remembers the order in which they came.
type lines struct {
	ismrmrd.Layout
	header     ismrmrd.Header
	settings   Settings
	frame      ismrmrd.Frame // the one that is the case
	first      ismrmrd.Head
	firstSlice int
	actions    []int // the lines that the scan may take

	mu       sync.Mutex
	changed  *sync.Cond
	byNumber map[int]*line
	places   map[uint16]ismrmrd.Head // the first head of each slice
	asked    map[int]bool            // by the rounds so far
	count    int                     // of acquisitions, which serves as the clock
	repeats  map[int]*line           // what has arrived of the next copy of each line that comes again
	repeated []int                   // the line of each copy that is complete
	complete int                     // lines
	room     int                     // bytes that may still be kept: twice what the header declares, and some for the heads
	fault    error                   // the first way in which the scan differed from what a calibration replays
	ending   error                   // why no more will come
}

type line struct {
	bySlice         map[uint16][]ismrmrd.Acquisition // by their counter
	missing         int                              // acquisitions
	begun, finished int
}

func newLines(settings Settings, o opening) (*lines, error) {
	header, first := *o.header, *o.first
	layout, err := ismrmrd.NewLayout(header, first.Head, o.noise, settings.Selection)
	if err != nil {
		return nil, err
	}
	s, limits := &layout.Setup, header.Encodings[0].Limits
	size := 8 * float64(s.Grid[0]*s.Coils) * float64(layout.Lines.Len()*s.Partitions().Len()*s.Slabs()) * float64(layout.Averages*s.Passes())
	if size > maxScanBytes {
		return nil, fmt.Errorf("its header declares %.1f GiB of data, and the limit is %d GiB", size/(1<<30), maxScanBytes>>30)
	}
	l := &lines{
		header: header, settings: settings, first: first.Head, frame: header.Frame(first.Head.Index), firstSlice: int(first.Head.Index.Slice),
		byNumber: map[int]*line{}, repeats: map[int]*line{}, places: map[uint16]ismrmrd.Head{}, asked: map[int]bool{}, room: 2*int(size) + 64<<20,
	}
	if s.Slabs() > 1 {
		l.firstSlice = int(limits.Slice.Minimum)
	}
	if settings.Centre != nil {
		s.Centre[1] = *settings.Centre - s.FirstStep
		if !layout.Lines.Has(s.Centre[1]) {
			return nil, fmt.Errorf("it has no line %d, which the setting centre names", *settings.Centre)
		}
	}
	// A stop ends every slice, so several are a volume whatever the settings say.
	s.Volume = settings.Case == "volume" || s.Slices > 1
	s.Slab.Elliptical = s.Is3D() && settings.Elliptical
	l.Layout, l.actions, l.changed = layout, s.InEveryPass(s.Actions(layout.Lines)), sync.NewCond(&l.mu)
	l.fault = l.checkScope(limits)
	l.add(first, nil)
	return l, nil
}

// checkScope objects to a scan of which a stop would cut short more than the case.
func (l *lines) checkScope(limits ismrmrd.Limits) error {
	switch {
	case l.Setup.Slabs() > 1 && l.settings.Case != "volume":
		return fmt.Errorf("the scan has %d slices, which stop together; calibrate and run with case: volume", l.Setup.Slices)
	case limits.Repetition.Count() > 1 && l.settings.Repetition == nil:
		return errors.New("the scan has several repetitions; name the one to judge with the setting repetition")
	case limits.Contrast.Count() > 1 && l.settings.Contrast == nil:
		return errors.New("the scan has several contrasts; name the one to judge with the setting contrast")
	case l.header.OtherDimension() != "":
		return fmt.Errorf("the scan has several images along the counter %s, and only one could be judged", l.header.OtherDimension())
	}
	return nil
}

// receive takes the rest of a stream. A line is in the journal before any round can have it.
func (l *lines) receive(next func() (mrd.Message, bool), j *journal) {
	for message, ok := next(); ok; message, ok = next() {
		if a, ok := message.(mrd.Acquisition); ok {
			l.add(a.Acquisition, j)
		}
	}
}

func (l *lines) add(a ismrmrd.Acquisition, j *journal) {
	if !l.settings.Wants(a.Head.Index) || !l.header.IsLine(a.Head) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.changed.Broadcast()
	err := l.check(a)
	if err == nil && l.Holds(a.Head) {
		j.add(a)
		err = l.keep(a)
	}
	l.fault = cmp.Or(l.fault, err)
}

// check says why an acquisition cannot be kept.
func (l *lines) check(a ismrmrd.Acquisition) error {
	index := a.Head.Index
	switch slice := int(index.Slice) - l.firstSlice; {
	case l.header.Frame(index) != l.frame:
		return errors.New("the scanner went on to another repetition, contrast, phase, set or the like")
	case slice < 0 || slice >= l.Setup.Slabs():
		return fmt.Errorf("the scanner sent slice %d, which its header does not declare", index.Slice)
	case array.New(a.Data).NonFinite() >= 0:
		return fmt.Errorf("line %d holds NaN or infinite samples", index.Line)
	case !slices.ContainsFunc(a.Data, func(v complex64) bool { return v != 0 }):
		return fmt.Errorf("line %d is all zeros", index.Line)
	case l.room < 0:
		return errors.New("the scanner sent far more data than its header declares")
	}
	return cmp.Or(l.Check(a.Head), a.Check())
}

func (l *lines) keep(a ismrmrd.Acquisition) error {
	number, slice := l.actionOf(a.Head), a.Head.Index.Slice
	l.count, l.room = l.count+1, l.room-ismrmrd.HeadSize-8*len(a.Data)
	if _, seen := l.places[slice]; !seen {
		l.places[slice] = a.Head
	}
	l.fault = cmp.Or(l.fault, ismrmrd.SameSlice(l.places[slice], a.Head)) // the line is still kept
	if l.byNumber[number] == nil {
		l.byNumber[number] = l.newLine()
	}
	kept := l.byNumber[number]
	if earlier := l.byNumber[l.Index(a.Head)].bySlice[slice]; len(earlier) > 0 {
		if err := ismrmrd.SameImage(earlier[0].Head, a.Head); err != nil {
			return err
		}
	}
	if len(kept.bySlice[slice]) == l.Averages {
		return l.keepRepeat(a, kept)
	}
	kept.bySlice[slice] = append(kept.bySlice[slice], a)
	kept.missing, kept.finished = kept.missing-1, l.count
	if kept.missing > 0 {
		return nil
	}
	l.complete++
	return l.checkAverage(number)
}

// actionOf is the first average of an acquisition's line that its slice lacks, or else the last.
func (l *lines) actionOf(h ismrmrd.Head) (number int) {
	for average := range l.Setup.Passes() {
		number = l.Setup.Action(l.Index(h), average)
		if kept := l.byNumber[number]; kept == nil || len(kept.bySlice[h.Index.Slice]) < l.Averages {
			break
		}
	}
	return number
}

func (l *lines) newLine() *line {
	return &line{bySlice: map[uint16][]ismrmrd.Acquisition{}, missing: l.Setup.Slabs() * l.Averages, begun: l.count}
}

var errEnded = errors.New("the scan ended")

// end notes that no more will come, because the stream is broken or, if that is nil, the scan is over.
func (l *lines) end(broken error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ending = cmp.Or(broken, errEnded)
	l.changed.Broadcast()
}

func (l *lines) firstFault() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.fault
}

// slices has a head for each slice of the image.
func (l *lines) slices() (heads []ismrmrd.Head) {
	for _, head := range l.stack() {
		heads = append(heads, l.header.Slices(l.Setup, head)...)
	}
	return heads
}

// stack has a head for each slice or slab that is excited, in the order of the volume. It is settled once a line is complete, or the scan over.
func (l *lines) stack() []ismrmrd.Head {
	l.mu.Lock()
	defer l.mu.Unlock()
	places := maps.Clone(l.places)
	for i := range l.Setup.Slabs() {
		slice := uint16(l.firstSlice + i)
		if _, seen := places[slice]; !seen {
			places[slice] = ismrmrd.Head{Index: ismrmrd.Counters{Slice: slice}}
		}
	}
	return ismrmrd.Stack(places)
}
