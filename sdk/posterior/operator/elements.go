package operator

// Columns is the real form of a, column by column.
func Columns(a Operator) []float64 {
	s := a.Shape()
	elements := make([]float64, s.Rows*s.Cols)
	each(a, func(i, j int, v float64) { elements[j*s.Rows+i] = v })
	return elements
}

// SquaredNorms is the diagonal of AᴴA. A matrix-free operator is applied once for each row or each column.
func SquaredNorms(a Operator) []float64 {
	sums := make([]float64, a.Shape().Cols)
	each(a, func(_, j int, v float64) { sums[j] += v * v })
	return sums
}

// Column sets dst to column j of the real form of a.
func Column(dst []float64, a Operator, j int) {
	switch a := a.(type) {
	case realDense:
		for i := range dst {
			dst[i] = a.m.Row(i)[j]
		}
	case complexDense:
		unit := []complex128{1, 1i}[j%2]
		for i := range a.m.Rows {
			Complexes(dst)[i] = unit * Complexes(a.m.Row(i))[j/2]
		}
	case asComplex:
		Column(dst, a.Operator, j)
	case adjoint:
		if d, ok := a.of.(realDense); ok {
			copy(dst, d.m.Row(j))
		} else {
			probeColumn(dst, a, j)
		}
	default:
		probeColumn(dst, a, j)
	}
}

func probeColumn(dst []float64, a Operator, j int) {
	unit := make([]float64, a.Shape().Cols)
	unit[j] = 1
	a.Apply(dst, unit)
}

// Work is about the number of multiplications that applying a takes. For a matrix-free operator it is a guess.
func Work(a Operator) int {
	s := a.Shape()
	switch a := a.(type) {
	case realDense, complexDense:
		return s.Rows * s.Cols
	case Diagonal:
		return s.Rows
	case sparse:
		return 8 * len(a.elements)
	case product:
		return Work(a.left) + Work(a.right)
	case adjoint:
		return Work(a.of)
	}
	return 100 * (s.Rows + s.Cols)
}

type visitor = func(row, col int, value float64)

// each visits the elements of the real form once each. It may leave out zeros.
func each(a Operator, visit visitor) {
	switch a := a.(type) {
	case realDense:
		inBands(a.m.Rows, a.m.Cols, func(i, j int) { visit(i, j, a.m.Data[i*a.m.Stride+j]) })
	case complexDense:
		elements := Complexes(a.m.Data)
		inBands(a.m.Rows, a.m.Cols/2, func(i, j int) { visitBlock(visit, i, j, elements[i*a.m.Stride/2+j]) })
	case sparse:
		for _, e := range a.elements {
			visit(int(e.row), int(e.col), e.value)
		}
	case adjoint:
		each(a.of, func(i, j int, v float64) { visit(j, i, v) })
	case asComplex:
		each(a.Operator, visit)
	case product:
		a.each(visit)
	default:
		probe(a, visit)
	}
}

// inBands goes through a matrix a few rows at a time, so that a copy by columns stays within the cache too.
func inBands(rows, cols int, visit func(i, j int)) {
	const band = 16
	for first := 0; first < rows; first += band {
		for j := range cols {
			for i := first; i < min(first+band, rows); i++ {
				visit(i, j)
			}
		}
	}
}

func (p product) each(visit visitor) {
	if d, ok := p.left.(Diagonal); ok {
		each(p.right, func(i, j int, v float64) { visit(i, j, d[i]*v) })
	} else if d, ok := p.right.(Diagonal); ok {
		each(p.left, func(i, j int, v float64) { visit(i, j, v*d[j]) })
	} else {
		probe(p, visit)
	}
}

// probe finds the elements by applying a to unit vectors, from its shorter side.
func probe(a Operator, visit visitor) {
	s := a.Shape()
	if s.Rows < s.Cols {
		probe(Adjoint(a), func(i, j int, v float64) { visit(j, i, v) })
		return
	}
	column := make([]float64, s.Rows)
	for j := range s.Cols {
		probeColumn(column, a, j)
		for i, v := range column {
			visit(i, j, v)
		}
	}
}
