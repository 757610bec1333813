package replay

import (
	"container/list"
	"sync"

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
	key   key
	value any
	size  int
}

// A cache drops what was used longest ago, but always keeps its newest entry.
type cache struct {
	mutex   sync.Mutex
	room    int
	recent  list.List // of entry, newest first
	entries map[key]*list.Element
}

func newCache(bytes int) *cache { return &cache{room: bytes, entries: map[key]*list.Element{}} }

func (c *cache) get(k key) (any, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e, ok := c.entries[k]
	if !ok {
		return nil, false
	}
	c.recent.MoveToFront(e)
	return e.Value.(entry).value, true
}

func (c *cache) put(k key, value any, size int) {
	const overhead = 1 << 10
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries[k] != nil {
		return
	}
	c.entries[k] = c.recent.PushFront(entry{k, value, size + overhead})
	for c.room -= size + overhead; c.room < 0 && c.recent.Len() > 1; {
		oldest := c.recent.Remove(c.recent.Back()).(entry)
		delete(c.entries, oldest.key)
		c.room += oldest.size
	}
}
