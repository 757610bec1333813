package sense

import (
	"runtime"

	"github.com/suffice-acq/suffice/internal/numeric/krylov"
	"github.com/suffice-acq/suffice/internal/numeric/parallel"
	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A scratch is the working memory of one goroutine. Fresh memory costs more than most of the arithmetic done in it.
type scratch struct {
	work        *encoding.Workspace
	left, right encoding.Tiles
	rhs, spare  encoding.Image
	solver      krylov.Solver[float32]
	partial     *partialMap
}

// workers share work among the processors. Their number does not change any result.
type workers []*scratch

func newWorkers(mask *encoding.Mask) workers {
	const largest = 4
	c := make(workers, min(runtime.GOMAXPROCS(0), largest))
	for i := range c {
		c[i] = &scratch{
			work: mask.Workspace(), left: mask.Tiles(), right: mask.Tiles(), rhs: mask.Image(), spare: mask.Image(), partial: newPartialMap(mask.Layout),
		}
	}
	return c
}

// each does n pieces of work side by side.
func (c workers) each(n int, work func(w *scratch, piece int)) {
	parallel.For(min(n, len(c)), func(first int) {
		for piece := first; piece < n; piece += len(c) {
			work(c[first], piece)
		}
	})
}
