package convnet

import "github.com/suffice-acq/suffice/internal/numeric/kernel"

// A sheet lays out channels of folded pixels as flat rows, with zeros after each line and around the whole,
// so that the neighbours of every position lie at the same offsets.
type sheet struct {
	pitch, size, margin int
	inside              []float32
}

// channels has a row for each channel. Its margins are always zero.
type channels struct {
	kernel.Rows
	all []float32 // with the margins
}

func newSheet(like kernel.Rows) sheet {
	lines, width := (like.Count+1)/2, (like.Width+1)/2
	s := sheet{pitch: width + 1}
	s.size, s.margin = roundUp(lines*s.pitch), roundUp(s.pitch+1)
	s.inside = make([]float32, s.size)
	for i := range lines * s.pitch {
		if i%s.pitch < width {
			s.inside[i] = 1
		}
	}
	return s
}

func roundUp(n int) int {
	return (n + kernel.BlockFloats - 1) / kernel.BlockFloats * kernel.BlockFloats
}

func (s sheet) channels(count int) channels {
	// An odd number of cache lines spreads the rows over the cache's sets.
	stride := (s.size + s.margin) | kernel.BlockFloats
	all := make([]float32, s.margin+count*stride)
	return channels{kernel.Rows{Data: all[s.margin:], Count: count, Width: s.size, Stride: stride}, all}
}

// neighbours lists where, from the start of c.all, each tap of each channel begins.
func (s sheet) neighbours(c channels) []int {
	offsets := make([]int, taps*c.Count)
	for i := range offsets {
		offsets[i] = s.margin + i/taps*c.Stride + (i%taps/3-1)*s.pitch + i%3 - 1
	}
	return offsets
}

// convolve works in pieces, which each may run side by side.
func (s sheet) convolve(dst channels, weights []float32, src channels, each func(int, func(int))) {
	const piece = 512
	offsets, pieces := s.neighbours(src), max(1, s.size/piece)
	each(pieces, func(i int) {
		part := dst.Rows
		if part.Data, part.Width = dst.Data[i*piece:], piece; i == pieces-1 {
			part.Width = s.size - i*piece
		}
		kernel.Mix(part, weights, src.all[i*piece:], offsets)
		for c := range part.Count {
			kernel.Mul(part.Row(c), part.Row(c), s.inside[i*piece:])
		}
	})
}

// correlate is the adjoint of convolve in its weights.
func (s sheet) correlate(dst []float32, out, src channels) {
	kernel.Correlate(dst, out.Rows, src.all, s.neighbours(src))
}

// halves is where the even and the odd pixels of a line of a plane lie among the channels.
func (s sheet) halves(c channels, plane, line, width int) (even, odd []float32) {
	first := folded*plane + 2*(line%2)
	return c.Row(first)[line/2*s.pitch:][:(width+1)/2], c.Row(first + 1)[line/2*s.pitch:][:width/2]
}

// fold copies each plane into four channels.
func (s sheet) fold(dst channels, planes []kernel.Rows) {
	for p, plane := range planes {
		for i := range plane.Count {
			line := plane.Row(i)
			even, odd := s.halves(dst, p, i, len(line))
			for j := range odd {
				even[j], odd[j] = line[2*j], line[2*j+1]
			}
			copy(even[len(odd):], line[2*len(odd):])
		}
	}
}

// unfold undoes fold.
func (s sheet) unfold(planes []kernel.Rows, src channels) {
	for p, plane := range planes {
		for i := range plane.Count {
			line := plane.Row(i)
			even, odd := s.halves(src, p, i, len(line))
			for j := range odd {
				line[2*j], line[2*j+1] = even[j], odd[j]
			}
			copy(line[2*len(odd):], even[len(odd):])
		}
	}
}
