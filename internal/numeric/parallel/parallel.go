// Package parallel spreads independent pieces of arithmetic over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work(0) … work(n−1), and returns when all have. The caller's goroutine takes part, so little is lost when
// the other processors are busy. If pieces write to separate memory, the result does not depend on who ran which.
func For(n int, work func(i int)) {
	var next atomic.Int64
	var pending sync.WaitGroup
	pending.Add(n)
	drain := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
			pending.Done()
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		go drain()
	}
	drain()
	pending.Wait()
}
