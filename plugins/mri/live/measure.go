package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/scan"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// describe waits until it is known where each slice lies, if the scanner says that at all.
func (l *lines) describe(ctx context.Context) (plugin.Case, error) {
	err := l.until(ctx, func() bool {
		unplaced := !l.header.Place(l.first).Known()
		return unplaced || len(l.places) == l.Setup.Slabs() || l.fault != nil || l.ending != nil
	})
	setup := l.Setup
	for _, head := range l.slices() {
		setup.Places = append(setup.Places, l.header.Place(head))
	}
	c := setup.Case(l.Lines)
	if l.volumePeak() > 0 {
		c = c.WithVolumePeak()
	}
	return c, err
}

// volumePeak is the maximum of the recorded volume from which a simulator plays one slice, or 0 if that does not count.
func (l *lines) volumePeak() float64 {
	if l.settings.Peak == "case" || l.Setup.Volume {
		return 0
	}
	return l.header.Peak()
}

// round waits until the lines are in, or until it is clear that they are not the next to come.
func (l *lines) round(ctx context.Context, numbers []int) (plugin.Measurements, error) {
	var fault error
	err := l.until(ctx, func() (complete bool) {
		for _, number := range numbers {
			l.asked[number] = true
		}
		complete, fault = l.progress(numbers)
		return complete || fault != nil
	})
	if err != nil {
		return plugin.Measurements{}, err
	}
	if fault != nil {
		return plugin.Measurements{}, fmt.Errorf("%w: %w", plugin.ErrWithheld, fault)
	}
	return l.held(numbers)
}

// rest waits until the scan is complete or over, and returns those of the lines that it had.
func (l *lines) rest(ctx context.Context, numbers []int) (plugin.Measurements, error) {
	var repeated []int
	err := l.until(ctx, func() bool {
		repeated = slices.Clone(l.repeated)
		return l.isOver()
	})
	if err != nil {
		return plugin.Measurements{}, err
	}
	measured, err := l.held(numbers)
	measured.Repeated = repeated
	return measured, err
}

func (l *lines) isOver() bool { return l.ending != nil || l.complete == len(l.actions) }

// lacks gives a line that a complete scan has, and that is not in. An elliptical scan need not have any in the corners.
func (l *lines) lacks() (number int, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, number := range l.actions {
		kept := l.byNumber[number]
		optional := l.Setup.Slab.Elliptical && l.Setup.InCorner(number, l.Lines)
		if !optional && (kept == nil || kept.missing > 0) {
			return number, true
		}
	}
	return 0, false
}

// awaitEnd waits until the scan is complete or over. It fails if the link broke first: the scanner may have gone on.
func (l *lines) awaitEnd(ctx context.Context) error {
	var broken error
	err := l.until(ctx, func() bool {
		if l.complete < len(l.actions) && !errors.Is(l.ending, errEnded) {
			broken = l.ending
		}
		return l.isOver()
	})
	return cmp.Or(err, broken)
}

// ranToItsEnd waits until the scan is complete or over, and reports which.
func (l *lines) ranToItsEnd() bool {
	_ = l.until(context.Background(), l.isOver) // the scan ends, if only by stalling
	_, lacking := l.lacks()
	return !lacking
}

// until calls ready, under the lock, whenever something has arrived.
func (l *lines) until(ctx context.Context, ready func() bool) error {
	defer context.AfterFunc(ctx, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.changed.Broadcast()
	})()
	l.mu.Lock()
	defer l.mu.Unlock()
	for ctx.Err() == nil && !ready() {
		l.changed.Wait()
	}
	return ctx.Err()
}

// progress reports whether a round's lines are in. The scan is in order if they all were before any line of a later
// round began: the order within a round changes nothing that is assessed.
func (l *lines) progress(numbers []int) (complete bool, err error) {
	if l.fault != nil {
		return false, l.fault
	}
	awaited, finished := -1, 0
	for _, number := range numbers {
		if kept := l.byNumber[number]; kept == nil || kept.missing > 0 {
			awaited, finished = number, math.MaxInt
			break
		} else if kept.finished > finished {
			awaited, finished = number, kept.finished
		}
	}
	early, begun := -1, finished
	for number, kept := range l.byNumber {
		if !l.asked[number] && kept.begun < begun {
			early, begun = number, kept.begun
		}
	}
	switch {
	case early >= 0:
		return false, fmt.Errorf("the scanner took line %d before it had finished line %d, which is not the calibrated order "+
			"(`suffice order` prints that)", l.Setup.Step(early), l.Setup.Step(awaited))
	case finished == math.MaxInt && l.ending != nil:
		return false, fmt.Errorf("%w before line %d was in", l.ending, l.Setup.Step(awaited))
	}
	return finished < math.MaxInt, nil
}

// held returns those of the lines of which anything has arrived. The slices that one lacks are zero.
func (l *lines) held(numbers []int) (plugin.Measurements, error) {
	s := l.Setup
	numbers = slices.DeleteFunc(slices.Clone(numbers), func(number int) bool { return l.missing(number) == s.Slabs()*l.Averages })
	kspace := make([]complex64, 0, len(numbers)*s.Slabs()*s.Coils*s.Grid[0])
	stack := l.stack()
	for _, number := range numbers {
		for _, place := range stack {
			values, err := l.values(number, place.Index.Slice)
			if err != nil {
				return plugin.Measurements{}, err
			}
			kspace = append(kspace, values...)
		}
	}
	return plugin.Measurements{Actions: numbers, Values: array.Bundle{"kspace": array.New(kspace, len(numbers), s.Slabs(), s.Coils, s.Grid[0])}}, nil
}

// missing is how many acquisitions a line still needs.
func (l *lines) missing(number int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if kept := l.byNumber[number]; kept != nil {
		return kept.missing
	}
	return l.Setup.Slabs() * l.Averages
}

// values is one line of one slice, as (coil, readout).
func (l *lines) values(number int, slice uint16) ([]complex64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if kept := l.byNumber[number]; kept != nil {
		return l.Line(kept.bySlice[slice])
	}
	return l.Line(nil)
}

// images waits until the scan is complete or over, and gives the plain transform of what it had.
func (l *lines) images(ctx context.Context) (array.Array, error) {
	if err := l.until(ctx, l.isOver); err != nil {
		return array.Array{}, err
	}
	s := l.Setup
	if s.Is3D() {
		volume, err := scan.SlabImage(s, l.actions, func(number int) ([]complex64, error) { return l.values(number, uint16(l.firstSlice)) })
		if err != nil {
			return array.Array{}, err
		}
		return array.New(volume, s.Shape()...), nil
	}
	var images []float32
	kspace := make([]complex64, s.Coils*s.Grid[0]*s.Grid[1])
	for _, place := range l.stack() {
		for number := l.Lines[0]; number < l.Lines[1]; number++ {
			values, err := l.values(number, place.Index.Slice)
			if err != nil {
				return array.Array{}, err
			}
			for i, v := range values {
				kspace[i*s.Grid[1]+number] = v
			}
		}
		images = append(images, scan.Slice{Setup: s, Lines: l.Lines, Values: kspace}.Image()...)
	}
	return array.New(images, s.Shape()...), nil
}

func (l *lines) truth(ctx context.Context) (plugin.Truth, error) {
	images, err := l.images(ctx)
	if err != nil {
		return plugin.Truth{}, err
	}
	if number, lacking := l.lacks(); lacking {
		return plugin.Truth{}, input.Errorf("line %d never arrived, so the scan's truth is unknown", l.Setup.Step(number))
	}
	pixels, err := array.Values[float32](images)
	peak := cmp.Or(l.volumePeak(), float64(slices.Max(pixels)))
	return plugin.Truth{Value: images, Extra: array.Bundle{"peak": array.Scalar(peak)}}, err
}
