// Package ram keeps large arrays within the memory that a process may have. Go cannot recover from running out.
package ram

import (
	"errors"
	"runtime"
	"runtime/debug"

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

// Release gives garbage back to the system, before or after work on so many bytes.
func Release(bytes int) {
	if bytes >= large {
		debug.FreeOSMemory()
	}
}
