package ismrmrd

import "slices"

// echoes gives each line of the grid its place in an echo train, or is nil if the scan has no trains.
//
// Some writers count a train's echoes in the segment counter, and others count the trains in it. So the order in which
// the first slice was taken decides, unless that counter has one value for each echo.
func (c *Catalogue) echoes(lines []int) []int {
	var heads []Head
	seen, segments := map[uint16]bool{}, map[uint16]bool{}
	for _, i := range lines {
		head := c.Heads[i]
		if head.Index.Slice == c.first.Index.Slice && c.frameOf(i) == c.frameOf(lines[0]) && !seen[head.Index.Line] {
			heads, seen[head.Index.Line], segments[head.Index.Segment] = append(heads, head), true, true
		}
	}
	length := given(c.Header.Encodings[0].TrainLength)
	if length < 2 && cycles(heads, len(segments)) {
		length = len(segments)
	}
	if length < 2 || length == c.Header.Encodings[0].Limits.Contrast.Count() { // then each echo is an image of its own
		return nil
	}
	inOtherSegment := func(h Head) bool { return h.Index.Segment != heads[0].Index.Segment }
	segmentIsEcho := len(segments) == length && slices.ContainsFunc(heads[:length], inOtherSegment)
	echoes := make([]int, c.Setup.Grid[1])
	for n, head := range heads {
		echo := n % length
		if segmentIsEcho {
			echo = int(head.Index.Segment)
		}
		if line := c.Index(head); c.Lines.Has(line) {
			echoes[line] = echo
		}
	}
	return echoes
}

// cycles reports whether the segment counter runs from 0 through so many values, over and over.
func cycles(heads []Head, segments int) bool {
	for n, head := range heads {
		if int(head.Index.Segment) != n%segments {
			return false
		}
	}
	return len(heads) > segments
}
