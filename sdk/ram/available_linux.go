package ram

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

// available is the least that the machine, the control groups and "ulimit -v" leave.
// Idle is address space that Go has mapped, and can use again where it is in one piece.
func available(idle int64) int64 {
	const kB, arenas = 1024, 128 << 20 // Go maps 64 MiB at a time
	free := int64(math.MaxInt64)
	if memory, known := number("/proc/meminfo", "MemAvailable:"); known {
		swap, _ := number("/proc/meminfo", "SwapFree:")
		free = (memory + swap) * kB
	}
	var space syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &space) == nil && space.Cur < math.MaxInt64 {
		mapped, _ := number("/proc/self/status", "VmSize:")
		free = min(free, int64(space.Cur)-mapped*kB-arenas+idle/2)
	}
	for group := path.Join("/", word("/proc/self/cgroup", "0::")); ; group = path.Dir(group) {
		folder := path.Join("/sys/fs/cgroup", group)
		if limit, limited := number(folder+"/memory.max", ""); limited {
			used, _ := number(folder+"/memory.stat", "anon ") // the rest is mostly cache, which gives way
			free = min(free, limit-used)
		}
		if group == "/" {
			return max(free, 0)
		}
	}
}

// word is the first one after a label that begins a line of a file.
func word(file, label string) string {
	text, _ := os.ReadFile(file) // a limit that cannot be read is none
	for line := range strings.Lines(string(text)) {
		if rest, found := strings.CutPrefix(line, label); found {
			return append(strings.Fields(rest), "")[0]
		}
	}
	return ""
}

func number(file, label string) (int64, bool) {
	n, err := strconv.ParseInt(word(file, label), 10, 64)
	return n, err == nil
}
