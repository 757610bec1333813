package ismrmrd

import "slices"

// sort picks out the lines of the images, and those of a separate reference scan.
//
// Two flags leave open which a readout is. Flag 20 marks reference lines both within a scan and before it, and many
// headers do not say which. Flag 29 should mark a scan for surface coil correction, but Siemens' converter sets it on
// ordinary lines. Such readouts are lines if they fill gaps among the others, and another scan if they repeat any.
func (m Measurement) sort() (lines, reference []int) {
	for i, head := range m.Heads {
		switch {
		case head.Flags.Has(notImaging):
		case head.EncodingSpace == 0:
			lines = append(lines, i)
		case head.isReferenceOnly():
			reference = append(reference, i)
		}
	}
	correction := func(h Head) bool { return h.Flags.Has(SurfaceCoilCorrection) && !h.isReferenceOnly() }
	if m.standApart(lines, correction) {
		lines = slices.DeleteFunc(lines, func(i int) bool { return correction(m.Heads[i]) })
	}
	mode := given(m.Header.Encodings[0].Calibration)
	if mode != "separate" && mode != "external" && !m.standApart(lines, Head.isReferenceOnly) {
		return lines, reference
	}
	for _, i := range lines {
		if m.Heads[i].isReferenceOnly() {
			reference = append(reference, i)
		}
	}
	return slices.DeleteFunc(lines, func(i int) bool { return m.Heads[i].isReferenceOnly() }), reference
}

// standApart reports whether the marked readouts are a scan of their own: one of them repeats an unmarked line,
// has another size than the unmarked lines of its frame, or is in a frame that has none.
func (m Measurement) standApart(readouts []int, marked func(Head) bool) bool {
	type position struct {
		Frame
		slice, line, partition, average uint16
	}
	positionOf := func(i int) position {
		c := m.Heads[i].Index
		return position{m.frameOf(i), c.Slice, c.Line, c.Partition, c.Average}
	}
	if !slices.ContainsFunc(readouts, func(i int) bool { return marked(m.Heads[i]) }) {
		return false
	}
	size := func(h Head) [2]int { return [2]int{int(h.Channels), h.kept()} }
	taken, sizes := map[position]bool{}, map[Frame][2]int{}
	for _, i := range readouts {
		if head := m.Heads[i]; !marked(head) && !head.isReferenceOnly() {
			taken[positionOf(i)], sizes[m.frameOf(i)] = true, size(head)
		}
	}
	return len(taken) > 0 && slices.ContainsFunc(readouts, func(i int) bool {
		head := m.Heads[i]
		usual, known := sizes[m.frameOf(i)]
		otherSize := known && size(head) != usual
		alone := !known && head.isReferenceOnly()
		return marked(head) && (taken[positionOf(i)] || otherSize || alone)
	})
}
