package ram

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestTheTightestControlGroupCounts(t *testing.T) {
	root, files := t.TempDir(), fstest.MapFS{}
	for name, text := range map[string]string{
		"pod/memory.max": "1000\n", "pod/memory.stat": "anon 300\nfile 600\nshmem 50\n", "pod/worker/memory.max": "max\n",
		"memory/job/memory.limit_in_bytes": "500\n", "memory/job/memory.stat": "rss 1\ntotal_rss 100\ntotal_shmem 20\n",
		"memory/memory.limit_in_bytes": "9223372036854771712\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	for groups, want := range map[string]int64{"0::/pod/worker\n": 650, "5:cpu:/pod\n4:memory:/job\n0::/\n": 380} {
		if got := leftByGroups(root, groups); got != want {
			t.Errorf("%q leaves %d, not %d", groups, got, want)
		}
	}
}

func TestAnArrayCannotLieInBothIdleAndUnmappedSpace(t *testing.T) {
	for _, c := range [][3]int64{{300, 0, 300}, {300, 400, 400}, {400, 300, 400}, {0, 400, 200}} {
		if got := largestPiece(c[0], c[1]); got != c[2] {
			t.Errorf("%d unmapped and %d idle hold %d, not %d", c[0], c[1], got, c[2])
		}
	}
}
