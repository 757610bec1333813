package ismrmrd

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/array"
)

// maxReferenceBytes limits the reference scan of all slices.
const maxReferenceBytes = 2 << 30

// Reference reads the separate reference scan as a setup with this centre line holds it. It is the zero Array if there is none,
// or if no line is missing between the first and the last, so that the scan needs none.
func (c *Catalogue) Reference(centre int) (array.Array, []int, error) {
	if c.Setup.Is3D() {
		return array.Array{}, nil, c.checkOwnCentre()
	}
	if len(c.reference) == 0 || !c.hasGaps() {
		return array.Array{}, nil, nil
	}
	rows, err := c.referenceRows()
	if err != nil {
		return array.Array{}, nil, fmt.Errorf("it is undersampled, and its separate reference scan (flag 20) cannot give its coil maps: %w", err)
	}
	s, steps := c.Setup, slices.Sorted(maps.Keys(rows))
	width := s.Coils * s.Grid[0]
	if 8*len(steps)*s.Slices*width > maxReferenceBytes {
		return array.Array{}, nil, fmt.Errorf("its reference scan is over the limit of %d GiB", maxReferenceBytes>>30)
	}
	values, power := make([]complex64, len(steps)*s.Slices*width), make([]float64, len(steps))
	for n, step := range steps {
		for slice, place := range c.Stack {
			row, held := rows[step][place.Index.Slice]
			if !held {
				return array.Array{}, nil, fmt.Errorf("its separate reference scan lacks line %d of slice %d", step, place.Index.Slice)
			}
			line := values[(n*s.Slices+slice)*width:][:width]
			if err := c.readReference(line, row); err != nil {
				return array.Array{}, nil, fmt.Errorf("acquisition %d: %w", row, err)
			}
			for _, v := range line {
				power[n] += float64(real(v))*float64(real(v)) + float64(imag(v))*float64(imag(v))
			}
		}
	}
	// A reference scan may count its lines from 0. Then its strongest is the centre.
	shift, strongest := -s.FirstStep, steps[max(0, slices.Index(power, slices.Max(power)))]
	if off := centre - (strongest + shift); max(off, -off) > len(steps)/4 {
		shift += off
	}
	var kept, lines []int
	for n, step := range steps {
		if line := step + shift; line >= 0 && line < s.Grid[1] {
			kept, lines = append(kept, n), append(lines, line)
		}
	}
	reference := array.New(values, len(steps), s.Slices, s.Coils, s.Grid[0]).Rows(kept)
	if reference.NonFinite() >= 0 {
		return array.Array{}, nil, errors.New("its reference scan holds NaN or infinite samples")
	}
	return reference, lines, nil
}

func (c *Catalogue) hasGaps() bool {
	for _, lines := range c.rows {
		held := slices.Sorted(maps.Keys(lines))
		if held[len(held)-1]-held[0] >= len(held) {
			return true
		}
	}
	return false
}

// referenceRows has, by step and slice, the first acquisition of the first frame of the reference scan.
func (c *Catalogue) referenceRows() (map[int]map[uint16]int, error) {
	rows := map[int]map[uint16]int{}
	for _, i := range c.reference {
		head := c.Heads[i]
		switch {
		case c.frameOf(i) != c.frameOf(c.reference[0]):
			continue
		case head.Channels != c.first.Channels || head.kept() < 1:
			return nil, fmt.Errorf("it has %d channels of %d samples, and the scan %d channels", head.Channels, head.kept(), c.first.Channels)
		case head.Index.Partition != 0:
			return nil, errors.New("it is 3-D, and the scan is not")
		case !c.Header.sameView(int(head.EncodingSpace)):
			return nil, fmt.Errorf("its encoding space %d has another field of view", head.EncodingSpace)
		}
		step := int(head.Index.Line)
		if rows[step] == nil {
			rows[step] = map[uint16]int{}
		}
		if _, seen := rows[step][head.Index.Slice]; !seen {
			rows[step][head.Index.Slice] = i
		}
	}
	return rows, nil
}

// sameView reports whether an encoding space samples k-space at the same intervals as the image's.
func (h Header) sameView(space int) bool {
	if space >= len(h.Encodings) {
		return false
	}
	a, b := h.Encodings[0].Encoded.FieldOfView, h.Encodings[space].Encoded.FieldOfView
	return math.Abs(a.X-b.X) <= 0.01*a.X && math.Abs(a.Y-b.Y) <= 0.01*a.Y
}

// readReference puts an acquisition in a line of (coil, readout), echo on echo. It may be shorter than the scan's lines.
func (c *Catalogue) readReference(line []complex64, row int) error {
	a, err := c.Read(row)
	if err == nil {
		err = a.Check()
	}
	if err != nil {
		return err
	}
	s := c.Setup
	for coil := range s.Coils {
		for i, v := range a.forwards(coil) {
			if at := s.Centre[0] + i - a.Head.centre(); at >= 0 && at < s.Grid[0] {
				line[coil*s.Grid[0]+at] = v
			}
		}
	}
	return nil
}
