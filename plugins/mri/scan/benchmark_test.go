package scan

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

// BenchmarkSlice opens each scan in the folder $BENCH_SCANS and reads its middle slice, as bench/formats.sh does with h5py.
func BenchmarkSlice(b *testing.B) {
	for _, path := range fixture.Must(Find(cmp.Or(os.Getenv("BENCH_SCANS"), sample("")), Options{})).Raw {
		b.Run(filepath.Base(path), func(b *testing.B) {
			for b.Loop() {
				s := fixture.Must(Open(path, Options{}))
				b.SetBytes(8 * int64(len(fixture.Must(s.Slice(s.Len()/2)).Values)))
				s.Close()
			}
		})
	}
}
