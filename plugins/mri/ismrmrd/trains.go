package ismrmrd

import "slices"

// trainLength is the number of lines of one image in each train that the header declares. It is 1 if there are no trains.
func (h Header) trainLength() int {
	e := h.Encodings[0]
	if length := given(e.TrainLength); length > 1 && length != e.Limits.Contrast.Count() { // else each echo is an image of its own
		return length
	}
	return 1
}

// assumeTrains gives a scan whose lines have yet to come the trains that its header declares, by their length or else
// by a segment for each echo. Only a calibration knows the echo of each line, so until then they take turns.
func (l *Layout) assumeTrains(h Header) {
	s, length := &l.Setup, h.trainLength()
	if length == 1 {
		length = h.Encodings[0].Limits.Segment.Count()
	}
	if length == 1 {
		return
	}
	s.Train, s.Echoes = length, make([]int, s.Points())
	for line := range s.Echoes {
		s.Echoes[line] = line % length
	}
}

// echoes gives each line of the grid its place in an echo train, and the trains' length. They are nil and 1 if the scan has no trains.
//
// Some writers count a train's echoes in the segment counter, and others count the trains in it. So the order in which
// the first slice was taken decides, unless that counter has one value for each echo.
func (c *Catalogue) echoes(lines []int) (echoes []int, length int) {
	var taken, heads []Head // of the first slice: all, and the first of each line
	var segments []uint16   // in the order in which they first come
	seenLines, seenSegments := map[[2]uint16]bool{}, map[uint16]bool{}
	for _, i := range lines {
		index := c.Heads[i].Index
		line := [2]uint16{index.Line, index.Partition}
		if index.Slice != c.first.Index.Slice || c.frameOf(i) != c.frameOf(lines[0]) {
			continue
		}
		taken = append(taken, c.Heads[i])
		if seenLines[line] {
			continue
		}
		if !seenSegments[index.Segment] {
			segments = append(segments, index.Segment)
		}
		heads = append(heads, c.Heads[i])
		seenLines[line], seenSegments[index.Segment] = true, true
	}
	e, inTurn := c.Header.Encodings[0], cycles(heads, segments)
	length = c.Header.trainLength()
	if given(e.TrainLength) < 2 && inTurn && len(segments) != e.Limits.Contrast.Count() {
		length = len(segments)
	}
	if length == 1 {
		return nil, 1
	}
	trains := (len(heads) + length - 1) / length
	inOtherSegment := func(h Head) bool { return h.Index.Segment != segments[0] }
	segmentIsEcho := len(segments) == length && (trains != length || slices.ContainsFunc(heads[:length], inOtherSegment))
	if !inTurn { // the file may be sorted by line, and then only the counter's values tell the echoes' order
		slices.Sort(segments)
	}
	echoes = make([]int, c.Setup.Points())
	// Averages of a line that follow each other directly were stored so, and are not echoes of one train.
	taken = slices.CompactFunc(taken, func(a, b Head) bool { return a.Index.Line == b.Index.Line && a.Index.Partition == b.Index.Partition })
	segmentIsTrain := len(segments) >= trains && 2*len(segments) <= len(heads) && changes(heads) == len(segments)-1
	for n, echo := range slices.Backward(placesInTrains(taken, length, segmentIsTrain)) { // so that a line's first place stands
		if segmentIsEcho {
			echo = slices.Index(segments, taken[n].Index.Segment)
		}
		if c.Holds(taken[n]) {
			echoes[c.Index(taken[n])] = echo
		}
	}
	return echoes, length
}

// placesInTrains counts acquisitions through trains of a length. A train ends early, as those of an elliptical scan may, if the
// time stamps pause, or the segment counter counts trains and moves on.
func placesInTrains(heads []Head, length int, segmentIsTrain bool) []int {
	const spacingsPerPause = 4
	steps := make([]int, len(heads))
	for n := 1; n < len(heads); n++ {
		steps[n] = int(heads[n].TimeStamp) - int(heads[n-1].TimeStamp)
	}
	spacing := max(slices.Sorted(slices.Values(steps))[len(steps)/2], 0) + 1 // which the stamps may round down
	places := make([]int, len(heads))
	for n := 1; n < len(heads); n++ {
		nextSegment := segmentIsTrain && heads[n].Index.Segment != heads[n-1].Index.Segment
		if !nextSegment && steps[n] <= spacingsPerPause*spacing {
			places[n] = (places[n-1] + 1) % length
		}
	}
	return places
}

// changes counts how often the segment counter does.
func changes(heads []Head) int {
	sameSegment := func(a, b Head) bool { return a.Index.Segment == b.Index.Segment }
	return len(slices.CompactFunc(slices.Clone(heads), sameSegment)) - 1
}

// cycles reports whether the segment counter runs through its values in one order, over and over.
func cycles(heads []Head, segments []uint16) bool {
	for n, head := range heads {
		if head.Index.Segment != segments[n%len(segments)] {
			return false
		}
	}
	return len(heads) > len(segments)
}
