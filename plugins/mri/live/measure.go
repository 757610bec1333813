package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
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
		repeated = l.spentAgain()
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
	if finished == math.MaxInt {
		return false, nil
	}
	return true, l.checkEchoes(numbers)
}

// checkEchoes objects to a line that came at another place in its train than it has in the round, which is whole trains.
func (l *lines) checkEchoes(numbers []int) error {
	train := l.Setup.Train
	if train == 0 {
		return nil
	}
	wanted := map[int]int{}
	for n, number := range numbers {
		wanted[number] = n % train
	}
	byArrival := func(a, b int) int { return l.byNumber[a].begun - l.byNumber[b].begun }
	for n, number := range slices.SortedFunc(slices.Values(numbers), byArrival) {
		if n%train != wanted[number] {
			return fmt.Errorf("the scanner took line %d at echo %d of its train, and the calibration at echo %d, which changes the contrast "+
				"(`suffice order` prints the order)", l.Setup.Step(number), n%train+1, wanted[number]+1)
		}
	}
	return nil
}

// held returns those of the lines of which anything has arrived. The slices that one lacks are zero.
func (l *lines) held(numbers []int) (plugin.Measurements, error) {
	s := l.Setup
	numbers = slices.DeleteFunc(slices.Clone(numbers), func(number int) bool { return l.missing(number) == s.Slabs()*l.Averages })
	kspace := make([]complex64, 0, len(numbers)*s.Slabs()*s.Coils*s.Grid[0])
	stack := l.stack()
	for _, number := range numbers {
		for _, place := range stack {
			values, err := l.values(place.Index.Slice, number)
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

// values is the mean of some actions of one line in one slice, as (coil, readout).
func (l *lines) values(slice uint16, numbers ...int) ([]complex64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var arrived []ismrmrd.Acquisition
	for _, number := range numbers {
		if kept := l.byNumber[number]; kept != nil {
			arrived = append(arrived, kept.bySlice[slice]...)
		}
	}
	return l.Line(arrived)
}

// images waits until the scan is complete or over, and gives the plain transform of what it had.
func (l *lines) images(ctx context.Context) (array.Array, error) {
	if err := l.until(ctx, l.isOver); err != nil {
		return array.Array{}, err
	}
	s := l.Setup
	if s.Is3D() {
		volume, err := scan.SlabImage(s, l.actions, func(number int) ([]complex64, error) { return l.values(uint16(l.firstSlice), number) })
		if err != nil {
			return array.Array{}, err
		}
		return array.New(volume, s.Shape()...), nil
	}
	return l.eachSlice(func(mean scan.Slice, _ uint16) ([]float32, error) { return mean.Image(), nil })
}

// eachSlice stacks an image of each slice of a 2-D scan, which it makes from the mean of the averages that arrived.
func (l *lines) eachSlice(image func(mean scan.Slice, slice uint16) ([]float32, error)) (array.Array, error) {
	var images []float32
	for _, place := range l.stack() {
		mean, err := l.kspace(place.Index.Slice, 0, l.Setup.Passes())
		if err != nil {
			return array.Array{}, err
		}
		pixels, err := image(scan.Slice{Setup: l.Setup, Lines: l.Lines, Values: mean}, place.Index.Slice)
		if err != nil {
			return array.Array{}, err
		}
		images = append(images, pixels...)
	}
	return array.New(images, l.Setup.Shape()...), nil
}

// kspace is the mean of some consecutive averages of a slice, as (coil, readout, phase).
func (l *lines) kspace(slice uint16, first, count int) ([]complex64, error) {
	s := l.Setup
	kspace := make([]complex64, s.Coils*s.Grid[0]*s.Grid[1])
	for line := l.Lines[0]; line < l.Lines[1]; line++ {
		values, err := l.values(slice, s.InEveryPass([]int{line})[first:][:count]...)
		if err != nil {
			return nil, err
		}
		for i, v := range values {
			kspace[i*s.Grid[1]+line] = v
		}
	}
	return kspace, nil
}

func (l *lines) secondScan(mean scan.Slice, slice uint16) ([]float32, error) {
	return mean.SecondScan(func(average int) ([]complex64, error) { return l.kspace(slice, average, 1) })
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
	if err == nil && l.Setup.Averages > 0 {
		images, err = l.eachSlice(l.secondScan)
	}
	return plugin.Truth{Value: images, Extra: array.Bundle{"peak": array.Scalar(peak)}}, err
}
