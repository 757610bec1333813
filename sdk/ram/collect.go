package ram

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

var collector struct {
	sync.Mutex
	early bool
}

// CollectLate lets some garbage gather between collections, however little is in use. Small cases make much garbage
// in a small heap, and each collection must walk all that the program holds. It is for the start of main,
// and yields to GOGC.
func CollectLate() {
	const garbage, leastLive = 128 << 20, 16 << 20
	collector.Lock()
	defer collector.Unlock()
	if collector.early || os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*garbage/max(live[0].Value.Uint64(), leastLive))))
	runtime.AddCleanup(new(*byte), func(struct{}) { CollectLate() }, struct{}{}) // again after the next collection
}

// CollectEarly keeps garbage to a quarter of what is in use from now on, for a process that handles large arrays.
// They hold no pointers, so collecting them often costs little.
func CollectEarly() {
	collector.Lock()
	defer collector.Unlock()
	if !collector.early {
		collector.early = true
		debug.SetGCPercent(25)
	}
}
