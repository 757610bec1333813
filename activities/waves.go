package activities

import (
	"cmp"
	"sync"
	"time"
)

// widestWave is how many of a study's cases one batch may play at once. The functions of a notebook are called in one
// thread, which only a queue of calls keeps busy. Such cases form no series, so they can be readied in any order.
func (s *Study) widestWave() int {
	if s.Pipeline.Instrument.IsHosted() {
		return 32
	}
	return 1
}

// waveTime is about how long a wave of several cases may take, and so the most that an interruption loses.
const waveTime = 250 * time.Millisecond

// inWaves plays the cases from one number to another, and returns the error of the first that fails.
//
// The first wave has one case. Waves grow while they are short, unless their first case was cached and not played.
// Cases count as quick once several fill the widest.
func inWaves(from, to, widest int, play func(i int, quick bool) (played bool, err error)) error {
	for width := 1; from < to; {
		began, errs := time.Now(), make([]error, min(width, to-from))
		quick := width > 1 && width == widest
		var wave sync.WaitGroup
		for lane := 1; lane < len(errs); lane++ {
			wave.Go(func() { _, errs[lane] = play(from+lane, quick) })
		}
		played, err := play(from, quick)
		wave.Wait()
		if err := cmp.Or(err, cmp.Or(errs...)); err != nil {
			return err
		}
		from += len(errs)
		if played && time.Since(began) < waveTime {
			width = min(4*width, widest)
		} else {
			width = max(width/2, 1)
		}
	}
	return nil
}
