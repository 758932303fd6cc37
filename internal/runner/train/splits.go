package train

import (
	"slices"
	"sync"

	"github.com/sweep/sweep/internal/tasks"
)

// A splitCache shares the latest splits among packs, within a bound on memory.
type splitCache struct {
	mutex  sync.Mutex
	recent []*cachedSplit
}

const splitCacheBytes = 48 << 20

type cachedSplit struct {
	data  *tasks.Data
	seed  int64
	get   func() *tasks.Split
	bytes int
}

// get returns nil for a surface, which has no data.
func (c *splitCache) get(data *tasks.Data, seed int64) *tasks.Split {
	if data == nil {
		return nil
	}
	c.mutex.Lock()
	i := slices.IndexFunc(c.recent, func(s *cachedSplit) bool { return s.data == data && s.seed == seed })
	if i < 0 {
		i = len(c.recent)
		c.recent = append(c.recent, &cachedSplit{data: data, seed: seed, get: sync.OnceValue(func() *tasks.Split { return data.Split(seed) })})
	}
	entry := c.recent[i]
	c.mutex.Unlock()

	split := entry.get()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entry.bytes = split.Bytes()
	total := 0
	for _, s := range c.recent {
		total += s.bytes
	}
	for total > splitCacheBytes && len(c.recent) > 1 {
		total, c.recent = total-c.recent[0].bytes, slices.Delete(c.recent, 0, 1)
	}
	return split
}
