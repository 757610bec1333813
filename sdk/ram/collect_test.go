package ram

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheCollectorFollowsTheHeap(t *testing.T) {
	await := func(want uint64) {
		t.Helper()
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 1000 {
			runtime.GC()
			time.Sleep(time.Millisecond)
			if metrics.Read(percent); percent[0].Value.Uint64() == want {
				return
			}
		}
		t.Fatalf("garbage may be %d %% of the heap, not %d", percent[0].Value.Uint64(), want)
	}
	collector.early = false
	t.Setenv("GOGC", "50")
	debug.SetGCPercent(50) // as the runtime does when it starts
	CollectLate()
	await(50)
	t.Setenv("GOGC", "")
	CollectLate()
	await(800)
	held := make([]byte, 200<<20)
	await(100)
	runtime.KeepAlive(held)
	await(800)
	CollectEarly()
	runtime.GC()
	await(25)
}
