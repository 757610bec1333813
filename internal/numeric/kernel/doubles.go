package kernel

// A Matrix is a view of float64 values, row by row. Either side may be 0.
type Matrix struct {
	Data               []float64
	Rows, Cols, Stride int
}

// NewMatrix allocates a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return Matrix{make([]float64, rows*cols), rows, cols, cols} }

// RowVector views x as a matrix of one row.
func RowVector(x []float64) Matrix { return Matrix{x, 1, len(x), len(x)} }

// Row is row i, sharing memory.
func (m Matrix) Row(i int) []float64 { return m.Data[i*m.Stride:][:m.Cols] }

// Block views the part that starts at row i and column j.
func (m Matrix) Block(i, j, rows, cols int) Matrix {
	if rows == 0 || cols == 0 {
		return Matrix{nil, rows, cols, 0}
	}
	return Matrix{m.Data[i*m.Stride+j:][:(rows-1)*m.Stride+cols], rows, cols, m.Stride}
}

// Dot64 is the inner product of x and y.
func Dot64(x, y []float64) (sum float64) {
	y = y[:len(x)]
	if useAsm {
		return dot64Asm(x, y)
	}
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// AddScaled adds a·x to dst.
func AddScaled(dst []float64, a float64, x []float64) {
	x = x[:len(dst)]
	if useAsm {
		accumulate1x1Asm(dst, []float64{a}, x, 0, 0, 0, len(dst))
		return
	}
	for i, v := range x {
		dst[i] += a * v
	}
}

// AddProducts adds alpha·x·yᵀ to dst: the inner product of each row of x with each row of y.
func AddProducts(dst Matrix, alpha float64, x, y Matrix) {
	// Three rows of x stay in the first cache, and a panel of y in the second.
	const panelRows, panelCols = 64, 512
	if x.Rows <= 3 {
		addProducts(dst.Block(0, 0, x.Rows, y.Rows), alpha, x.Block(0, 0, x.Rows, x.Cols), y.Block(0, 0, y.Rows, x.Cols))
		return
	}
	for k := 0; k < x.Cols; k += panelCols {
		cols := min(panelCols, x.Cols-k)
		for i := 0; i < y.Rows; i += panelRows {
			panel := y.Block(i, k, min(panelRows, y.Rows-i), cols)
			for j := 0; j < x.Rows; j += 3 {
				rows := min(3, x.Rows-j)
				addProducts(dst.Block(j, i, rows, panel.Rows), alpha, x.Block(j, k, rows, cols), panel)
			}
		}
	}
}

// addProducts takes at most three rows of x.
func addProducts(dst Matrix, alpha float64, x, y Matrix) {
	done := vectors(y.Rows, 4)
	switch {
	case done == 0 || x.Cols == 0:
	case x.Rows == 1:
		products1Asm(dst.Data, x.Data, y.Data, dst.Stride, x.Stride, y.Stride, done/4, x.Cols, alpha)
	case x.Rows == 2:
		products2Asm(dst.Data, x.Data, y.Data, dst.Stride, x.Stride, y.Stride, done/4, x.Cols, alpha)
	case x.Rows == 3:
		products3Asm(dst.Data, x.Data, y.Data, dst.Stride, x.Stride, y.Stride, done/4, x.Cols, alpha)
	}
	for i := done; i < y.Rows; i++ {
		for j := range x.Rows {
			dst.Data[j*dst.Stride+i] += alpha * Dot64(x.Row(j), y.Row(i))
		}
	}
}

// AddCombinations adds weights·y to dst: for each row of weights, that combination of the rows of y.
// It is meant for one or two rows of weights, and reads y once for each two.
func AddCombinations(dst, weights, y Matrix) {
	dst, weights, y = dst.Block(0, 0, weights.Rows, y.Cols), weights.Block(0, 0, weights.Rows, y.Rows), y.Block(0, 0, y.Rows, y.Cols)
	if y.Cols == 0 {
		return
	}
	done := vectors(y.Rows, 4)
	for j := 0; j < dst.Rows; j += 2 {
		for i := 0; i < done; i += 4 {
			if j+1 < dst.Rows {
				accumulate4x2Asm(dst.Row(j), weights.Row(j)[i:], y.Row(i), dst.Stride, weights.Stride, y.Stride, y.Cols)
			} else {
				accumulate4x1Asm(dst.Row(j), weights.Row(j)[i:], y.Row(i), 0, 0, y.Stride, y.Cols)
			}
		}
	}
	for i := done; i < y.Rows; i++ {
		for j := range dst.Rows {
			AddScaled(dst.Row(j), weights.Row(j)[i], y.Row(i))
		}
	}
}
