package kernel

import "slices"

// Rows is a matrix whose rows start Stride values apart in Data.
type Rows struct {
	Data                 []float32
	Count, Width, Stride int
}

// Dense is data as a matrix of count rows with no gaps.
func Dense(data []float32, count int) Rows {
	return Rows{data, count, len(data) / count, len(data) / count}
}

// Row is the values of row i.
func (r Rows) Row(i int) []float32 { return r.Data[i*r.Stride:][:r.Width] }

// Offsets lists 0, stride, 2·stride, …: the rows of a matrix, for [Mix] and [Correlate].
func Offsets(count, stride int) []int {
	offsets := make([]int, count)
	for i := range offsets {
		offsets[i] = i * stride
	}
	return offsets
}

// reach panics unless src holds width values at every offset.
func reach(src []float32, offsets []int, width int) {
	_, _ = src[slices.Min(offsets):], src[slices.Max(offsets)+width-1]
}

// Mix sets dst[i][p] = Σₖ weights[i·len(offsets)+k] · src[offsets[k]+p]: a matrix product if the offsets are those of
// rows, and a convolution if they are those of neighbours. dst must not overlap src.
func Mix(dst Rows, weights, src []float32, offsets []int) {
	const tile, wide, chunk = 2 * Lanes, 8 * Lanes, 8 * Lanes
	terms := len(offsets)
	if !useAsm || dst.Width < tile {
		mixPlain(dst, weights, src, offsets)
		return
	}
	reach(src, offsets, dst.Width)
	_, _ = dst.Row(dst.Count-1), weights[dst.Count*terms-1]
	assembly, rows, width := mix4x16Asm, 4, tile
	switch few, long := dst.Count < rows, dst.Width >= wide; {
	case few && long:
		assembly, rows, width = mix1x64Asm, 1, wide
	case few:
		assembly, rows = mix1x16Asm, 1
	case useAVX512 && long && dst.Count >= 8:
		assembly, rows, width = mix8x32Asm, 8, 2*tile
	}
	// The last tile of either axis overlaps the one before. Chunks keep the source in the cache for all rows.
	for p := 0; p < dst.Width; {
		p = min(p, dst.Width-width)
		tiles := min(chunk, dst.Width-p) / width
		for i := 0; i < dst.Count; i += rows {
			i := min(i, dst.Count-rows)
			assembly(dst.Data[i*dst.Stride+p:], weights[i*terms:], src[p:], offsets, dst.Stride, tiles)
		}
		p += tiles * width
	}
}

func mixPlain(dst Rows, weights, src []float32, offsets []int) {
	for i := range dst.Count {
		row, w, k := dst.Row(i), weights[i*len(offsets):], 0
		clear(row)
		for ; k+3 <= len(offsets); k += 3 {
			a, b, c := src[offsets[k]:][:len(row)], src[offsets[k+1]:][:len(row)], src[offsets[k+2]:][:len(row)]
			wa, wb, wc := w[k], w[k+1], w[k+2]
			for p := range row {
				row[p] += wa*a[p] + wb*b[p] + wc*c[p]
			}
		}
		for ; k < len(offsets); k++ {
			for p, v := range src[offsets[k]:][:len(row)] {
				row[p] += w[k] * v
			}
		}
	}
}

// Correlate sets dst[i·len(offsets)+k] = Σₚ x[i][p] · src[offsets[k]+p]. It is the adjoint of [Mix] in its weights.
func Correlate(dst []float32, x Rows, src []float32, offsets []int) {
	const rows, columns = 4, 3
	terms, n := len(offsets), vectors(x.Width, Lanes)
	if x.Count < rows || terms < columns || n == 0 {
		for i := range x.Count {
			for k, offset := range offsets {
				dst[i*terms+k] = float32(Dot(x.Row(i), src[offset:]))
			}
		}
		return
	}
	reach(src, offsets, x.Width)
	_ = x.Row(x.Count - 1)
	var sums [rows * columns]float32
	for k := 0; k < terms; k += columns {
		k := min(k, terms-columns)
		for i := 0; i < x.Count; i += rows {
			i := min(i, x.Count-rows)
			correlateAsm(&sums, x.Data[i*x.Stride:], src[offsets[k]:], src[offsets[k+1]:], src[offsets[k+2]:], x.Stride, n/Lanes)
			for j, sum := range sums {
				row, term := i+j/columns, k+j%columns
				for p := n; p < x.Width; p++ {
					sum += x.Data[row*x.Stride+p] * src[offsets[term]+p]
				}
				dst[row*terms+term] = sum
			}
		}
	}
}

// Transpose writes the columns of src to dst as rows that start stride values apart.
func Transpose(dst []float32, stride int, src Rows) {
	if !useAsm || src.Count < Lanes || src.Width < Lanes {
		for i := range src.Count {
			for j, v := range src.Row(i) {
				dst[j*stride+i] = v
			}
		}
		return
	}
	_, _ = src.Row(src.Count-1), dst[(src.Width-1)*stride+src.Count-1]
	for i := 0; i < src.Count; i += Lanes {
		for j := 0; j < src.Width; j += Lanes {
			i, j := min(i, src.Count-Lanes), min(j, src.Width-Lanes)
			transposeAsm(dst[j*stride+i:], src.Data[i*src.Stride+j:], stride, src.Stride)
		}
	}
}
