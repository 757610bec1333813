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
// Idle is address space that Go has mapped, and does not use.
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
		free = min(free, largestPiece(int64(space.Cur)-mapped*kB-arenas, idle))
	}
	groups, _ := os.ReadFile("/proc/self/cgroup")
	return max(min(free, leftByGroups("/sys/fs/cgroup", string(groups))), 0)
}

// largestPiece guesses the largest array that fits in the address space. Go puts it wholly in unmapped space or wholly in
// idle space, and does not say in how many pieces that is.
func largestPiece(unmapped, idle int64) int64 {
	return max(unmapped, min(idle, unmapped+idle/2))
}

// leftByGroups is the least that a process's control groups and those above them leave, in either version.
// Of what they use it counts anonymous memory and files in memory, as TMPDIR may be. The rest is mostly cache, which gives way.
func leftByGroups(root, groups string) int64 {
	free := int64(math.MaxInt64)
	for line := range strings.Lines(groups) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(line, ":")
		limitFile, usedLabels := "/memory.max", []string{"anon ", "shmem "}
		if controller == "memory" {
			limitFile, usedLabels = "/memory.limit_in_bytes", []string{"total_rss ", "total_shmem "}
		} else if controller != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			folder := path.Join(root, controller, group)
			if left, limited := number(folder+limitFile, ""); limited {
				for _, label := range usedLabels {
					used, _ := number(folder+"/memory.stat", label)
					left -= used
				}
				free = min(free, left)
			}
			if group == "/" {
				break
			}
		}
	}
	return free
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
