package sense

import (
	"math/rand/v2"
	"slices"
	"sync"
)

// normals supplies standard normal numbers at the speed of memory, as short runs from random places in a table.
// A round needs millions, and drawing each afresh would take longer than solving with them.
type normals struct{ *rand.Rand }

func newNormals(seed, stream uint64) *normals { return &normals{rand.New(rand.NewPCG(seed, stream))} }

// split returns independent sources, one for each piece of work that may run beside the others.
func (n *normals) split(count int) []*normals {
	sources := make([]*normals, count)
	for i := range sources {
		sources[i] = newNormals(n.Uint64(), n.Uint64())
	}
	return sources
}

var normalTable = sync.OnceValue(func() []float32 {
	random, table := rand.New(rand.NewPCG(0, 0)), make([]float32, 1<<17)
	for i := range table {
		table[i] = float32(random.NormFloat64())
	}
	return table
})

func (n *normals) fill(dst []float32) []float32 {
	const run = 256
	table := normalTable()
	for part := range slices.Chunk(dst, run) {
		copy(part, table[n.IntN(len(table)-run):])
	}
	return dst
}
