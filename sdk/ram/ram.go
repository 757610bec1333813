// Package ram keeps large arrays within the memory that a process may have. Go cannot recover from running out.
package ram

import (
	"errors"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/suffice-acq/suffice/sdk/input"
)

// large is the size from which an array is worth a look at the system, or a collection.
const large = 32 << 20

// ErrShort says that work does not fit in memory. It comes wrapped in an input error.
var ErrShort = errors.New("there is not enough memory")

// Check refuses work that needs more bytes than this process can still get. Only Linux says how many those are.
func Check(bytes int) error {
	if bytes < large {
		return nil
	}
	CollectEarly()
	if int64(bytes) <= available(0) {
		return nil
	}
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	free := available(int64(stats.HeapIdle))
	if int64(bytes) <= free {
		return nil
	}
	return input.Errorf("%w: this needs %d MB, and %d MB are free; use a smaller case, fewer samples or a larger machine", ErrShort, bytes/1e6, free/1e6)
}

// ballast is never touched, so it takes no memory. The collector counts it as in use, and so runs less often.
var ballast []byte

// CollectLate lets some garbage gather between collections, until a process handles large arrays. Small cases make much
// garbage in a small heap, and each collection must walk all that the program holds. It is for the start of main.
func CollectLate() { ballast = make([]byte, 96<<20) }

// CollectEarly keeps garbage to a quarter of what is in use, for a process that handles large arrays. They hold no
// pointers, so collecting them often costs little.
func CollectEarly() {
	early.Do(func() {
		ballast = nil
		debug.SetGCPercent(25)
	})
}

var early sync.Once

// Release gives garbage back to the system, before or after work on so many bytes.
func Release(bytes int) {
	if bytes >= large {
		debug.FreeOSMemory()
	}
}
