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
	var heads []Head
	var segments []uint16 // in the order in which they first come
	seenLines, seenSegments := map[[2]uint16]bool{}, map[uint16]bool{}
	for _, i := range lines {
		index := c.Heads[i].Index
		line := [2]uint16{index.Line, index.Partition}
		if index.Slice != c.first.Index.Slice || c.frameOf(i) != c.frameOf(lines[0]) || seenLines[line] {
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
	for n, head := range heads {
		echo := n % length
		if segmentIsEcho {
			echo = slices.Index(segments, head.Index.Segment)
		}
		if c.Holds(head) {
			echoes[c.Index(head)] = echo
		}
	}
	return echoes, length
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
