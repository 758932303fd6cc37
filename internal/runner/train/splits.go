package train

import (
	"slices"
	"sync"

	"github.com/sweep/sweep/internal/tasks"
)

const maxSplitCacheBytes = 48 << 20

// A splitCache shares the latest splits among packs, within a bound on memory.
type splitCache struct {
	mutex   sync.Mutex
	entries []*splitEntry // oldest first
}

type splitEntry struct {
	data  *tasks.Data
	seed  int64
	split func() *tasks.Split // computes it once, however many packs are waiting
	bytes int                 // 0 until it is computed
}

func (c *splitCache) get(data *tasks.Data, seed int64) *tasks.Split {
	entry := c.findOrAdd(data, seed)
	split := entry.split() // outside the lock, so that the splits of different seeds are computed at once
	c.setSizeAndEvict(entry, split.Bytes())
	return split
}

func (c *splitCache) findOrAdd(data *tasks.Data, seed int64) *splitEntry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, entry := range c.entries {
		if entry.data == data && entry.seed == seed {
			return entry
		}
	}
	compute := func() *tasks.Split { return data.Split(seed) }
	entry := &splitEntry{data: data, seed: seed, split: sync.OnceValue(compute)}
	c.entries = append(c.entries, entry)
	return entry
}

// setSizeAndEvict drops the oldest entries until the rest fit. It always keeps the newest.
func (c *splitCache) setSizeAndEvict(computed *splitEntry, bytes int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	computed.bytes = bytes
	total := 0
	for _, entry := range c.entries {
		total += entry.bytes
	}
	for total > maxSplitCacheBytes && len(c.entries) > 1 {
		total -= c.entries[0].bytes
		c.entries = slices.Delete(c.entries, 0, 1)
	}
}
