package analysis

import (
	"maps"
	"math"
	"slices"
	"sync"
)

// Thin divides configs by their fate, and keeps about n that a picture has room for, best first: the best, the worst,
// and an even sample of all. A rare fate is not lost. The lists may be appended to, but not changed.
func (b *Block) Thin(configs []int, n int) map[Fate][]int {
	if len(configs) < b.Total {
		return b.thin(configs, n)
	}
	// Most figures of a page ask for the same.
	shared, _ := b.thinned.LoadOrStore(n, sync.OnceValue(func() map[Fate][]int { return b.thin(configs, n) }))
	return maps.Clone(shared.(func() map[Fate][]int)())
}

func (b *Block) thin(configs []int, n int) map[Fate][]int {
	byFate := map[Fate][]int{}
	ranked := make([]int, 0, len(configs)) // they are most, and so are spared the map
	for _, i := range configs {
		if b.isRanked(i) {
			ranked = append(ranked, i)
		} else if fate := b.FateOf(i); fate != IsUnscored {
			byFate[fate] = append(byFate[fate], i)
		}
	}
	if len(ranked) > 0 {
		byFate[IsRanked] = ranked
	}
	for fate, members := range byFate {
		if len(configs) > n {
			best := b.bestAmong(slices.Values(members), n/20)
			worst := slices.MaxFunc(members, b.compareConfigs)
			members = slices.Concat(best, sample(members, n*len(members)/len(configs)), []int{worst})
		}
		slices.SortFunc(members, b.compareConfigs)
		byFate[fate] = slices.Clip(slices.Compact(members))
	}
	return byFate
}

// sample takes one item from each of n equal stretches. Its place there varies, or it could keep step with a grid and
// find the same value of a parameter every time.
func sample(items []int, n int) []int {
	taken := make([]int, n)
	for stretch := range taken {
		place := float64(stretch) + math.Mod(float64(stretch)*math.Phi, 1)
		taken[stretch] = items[int(place*float64(len(items))/float64(n))]
	}
	return taken
}
