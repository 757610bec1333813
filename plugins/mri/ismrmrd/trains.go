package ismrmrd

import "slices"

// echoes gives each line of the grid its place in an echo train, or is nil if the scan has no trains.
//
// Some writers count a train's echoes in the segment counter, and others count the trains in it. So the order in which
// the first slice was taken decides, unless that counter has one value for each echo.
func (c *Catalogue) echoes(lines []int) []int {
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
	length, inTurn := given(c.Header.Encodings[0].TrainLength), cycles(heads, segments)
	if length < 2 && inTurn {
		length = len(segments)
	}
	if length < 2 || length == c.Header.Encodings[0].Limits.Contrast.Count() { // then each echo is an image of its own
		return nil
	}
	trains := (len(heads) + length - 1) / length
	inOtherSegment := func(h Head) bool { return h.Index.Segment != segments[0] }
	segmentIsEcho := len(segments) == length && (trains != length || slices.ContainsFunc(heads[:length], inOtherSegment))
	if !inTurn { // the file may be sorted by line, and then only the counter's values tell the echoes' order
		slices.Sort(segments)
	}
	echoes := make([]int, c.Setup.Points())
	for n, head := range heads {
		echo := n % length
		if segmentIsEcho {
			echo = slices.Index(segments, head.Index.Segment)
		}
		if c.Holds(head) {
			echoes[c.Index(head)] = echo
		}
	}
	return echoes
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
