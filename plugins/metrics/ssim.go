package metrics

const (
	window = 7
	area   = window * window
)

// sums are Σ y, Σ y² and Σ xy over a window or one of its columns, for an estimate x and a reference y.
type sums struct{ y, yy, xy float64 }

// A moment is what a window of the estimate adds to the formula of [newSSIM], whatever the reference.
type moment struct {
	sum    float64 // Σ x
	spread float64 // n Σ x² − (Σ x)² + c₂
}

// newSSIM scores the mean, over the windows that are centred in the region, of
//
//	(2 μx μy + C₁) (2 σxy + C₂) / ((μx² + μy² + C₁) (σx² + σy² + C₂))
//
// with sample covariances, C₁ = (0.01 peak)² and C₂ = (0.03 peak)². It works on a window's sums instead of its
// means, for which the constants become c₁ = n² C₁ and c₂ = n (n − 1) C₂, with n pixels in a window.
func newSSIM[T float](x plane) func([]T) float64 {
	c1, c2 := area*area*1e-4*x.peak*x.peak, area*(area-1)*9e-4*x.peak*x.peak
	columns, moments := make([]sums, x.columns), make([]moment, 0, x.region.size())
	sweep(x, x.pixels, columns, func(strip []sums) {
		w := open(strip)
		for i, next := range strip[window-1:] {
			w.y, w.yy = w.y+next.y, w.yy+next.yy
			moments = append(moments, moment{w.y, area*w.yy - w.y*w.y + c2})
			w.y, w.yy = w.y-strip[i].y, w.yy-strip[i].yy
		}
	})
	return func(y []T) float64 {
		total, left := 0.0, moments
		sweep(x, y, columns, func(strip []sums) {
			n := len(strip) - (window - 1)
			total += similarity(strip, left[:n], c1, c2)
			left = left[n:]
		})
		return total / float64(len(moments))
	}
}

// similarity sums the formula over the windows of a strip.
func similarity(strip []sums, moments []moment, c1, c2 float64) (total float64) {
	w := open(strip)
	entering, leaving := strip[window-1:][:len(moments)], strip[:len(moments)]
	for i := range moments {
		x, in, out := &moments[i], &entering[i], &leaving[i]
		y, yy, xy := w.y+in.y, w.yy+in.yy, w.xy+in.xy
		w = sums{y - out.y, yy - out.yy, xy - out.xy}
		cross, square := x.sum*y, y*y
		total += (2*cross + c1) * (2*(area*xy-cross) + c2) / ((x.sum*x.sum + square + c1) * (area*yy - square + x.spread))
	}
	return total
}

// open adds up all but the last column of a strip's first window.
func open(strip []sums) (w sums) {
	for _, c := range strip[:window-1] {
		w = sums{w.y + c.y, w.yy + c.yy, w.xy + c.xy}
	}
	return w
}

// sweep visits each span of the region with the sums of the columns that its windows cover.
// Each row of pixels is added to the columns once and taken away once.
func sweep[T float](x plane, y []T, columns []sums, visit func(strip []sums)) {
	clear(columns)
	n, first := x.columns, x.region[0].row-window/2
	row := first // the next one to add
	for _, s := range x.region {
		for ; row <= s.row+window/2; row++ {
			if row-window < first {
				add(columns, x.pixels[row*n:], y[row*n:])
			} else {
				replace(columns, x.pixels[row*n:], x.pixels[(row-window)*n:], y[row*n:], y[(row-window)*n:])
			}
		}
		visit(columns[s.from-window/2 : s.to+window/2])
	}
}

func add[T float](columns []sums, x []float64, y []T) {
	for i, c := range columns {
		v := float64(y[i])
		columns[i] = sums{c.y + v, c.yy + v*v, c.xy + x[i]*v}
	}
}

func replace[T float](columns []sums, x, oldX []float64, y, oldY []T) {
	x, oldX, y, oldY = x[:len(columns)], oldX[:len(columns)], y[:len(columns)], oldY[:len(columns)]
	for i := range columns {
		c, v, old := &columns[i], float64(y[i]), float64(oldY[i])
		c.y += v - old
		c.yy += (v - old) * (v + old)
		c.xy += x[i]*v - oldX[i]*old
	}
}
