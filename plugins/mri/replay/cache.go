package replay

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/suffice-acq/suffice/plugins/mri/scan"
)

// cacheBytes holds a few slices of a large scan, which every round reads again.
const cacheBytes = 128 << 20

// A key names a part of a file, such as a slice.
type key struct {
	scan.Version
	part  string
	index int
}

type entry struct {
	value any
	size  int
}

// A cache is limited in bytes, but always keeps its newest entry.
type cache struct {
	mutex   sync.Mutex
	room    int
	entries *simplelru.LRU[key, entry]
}

func newCache(bytes int) *cache {
	c := &cache{room: bytes}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ key, e entry) { c.room += e.size }) // which fails only for a size of 0
	return c
}

func (c *cache) get(k key) (any, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e, ok := c.entries.Get(k)
	return e.value, ok
}

func (c *cache) put(k key, value any, size int) {
	const overhead = 1 << 10
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries.Remove(k)
	c.entries.Add(k, entry{value, size + overhead})
	c.room -= size + overhead
	for c.room < 0 && c.entries.Len() > 1 {
		c.entries.RemoveOldest()
	}
}
