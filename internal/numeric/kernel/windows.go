package kernel

// Window is the side of the square over which [Columns.Similarity] compares two images.
const Window = 7

// Columns holds Σ x, Σ y, Σ (x² + y²) and Σ xy down each column of a band of two images, one kind after the other.
// They are in double precision, because a variance is the small difference of two such sums.
type Columns []float64

const doubleLanes = Lanes / 2

// NewColumns is an empty band of n columns.
func NewColumns(n int) Columns { return make(Columns, 4*n) }

// Slide adds a row of each image to the band, and takes an old one away.
func (c Columns) Slide(x, y, oldX, oldY []float32) {
	n := len(c) / 4
	x, y, oldX, oldY = x[:n], y[:n], oldX[:n], oldY[:n]
	done := vectors(n, doubleLanes)
	if done > 0 {
		slideAsm(c, n, x[:done], y, oldX, oldY)
	}
	for i := done; i < n; i++ {
		u, v, oldU, oldV := float64(x[i]), float64(y[i]), float64(oldX[i]), float64(oldY[i])
		c[i] += u - oldU
		c[n+i] += v - oldV
		c[2*n+i] += u*u + v*v - (oldU*oldU + oldV*oldV)
		c[3*n+i] += u*v - oldU*oldV
	}
}

// Similarity adds up, over the windows whose first column lies in [from, to), the structural similarity
//
//	(2 Σx Σy + c₁) / ((Σx)² + (Σy)² + c₁)  ·  (2n Σxy − 2 Σx Σy + c₂) / (n Σ(x² + y²) − (Σx)² − (Σy)² + c₂)
//
// where the band is a window high and a window has n pixels.
func (c Columns) Similarity(from, to int, c1, c2 float64) (total float64) {
	n := len(c) / 4
	x, y, squares, products := c[:n:n], c[n:2*n:2*n], c[2*n:3*n:3*n], c[3*n:4*n:4*n]
	_ = x[from : to+Window-1]
	if done := vectors(to-from, doubleLanes); done > 0 {
		total = similarityAsm(c[from:from+done], n, c1, c2, Window*Window)
		from += done
	}
	var sx, sy, square, product float64
	for i := from; i < to+Window-1 && from < to; i++ {
		sx, sy, square, product = sx+x[i], sy+y[i], square+squares[i], product+products[i]
		if first := i - (Window - 1); first >= from {
			cross, power := 2*sx*sy, sx*sx+sy*sy
			total += (cross + c1) * (2*Window*Window*product - cross + c2) / ((power + c1) * (Window*Window*square - power + c2))
			sx, sy, square, product = sx-x[first], sy-y[first], square-squares[first], product-products[first]
		}
	}
	return total
}
