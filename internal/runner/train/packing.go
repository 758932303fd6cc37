package train

import (
	"cmp"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/param"
)

// A groupKey holds what runs must share to train in one pack.
type groupKey struct {
	seed      int64
	shape     tasks.Shape
	optimizer string
	epochs    int // 0 if the shape counts updates
}

func newGroupKey(config param.Values, seed int64) groupKey {
	return groupKey{
		seed:      seed,
		shape:     tasks.ShapeOf(config),
		optimizer: config.String("optimizer"),
		epochs:    config.Int("epochs"),
	}
}

// A group is the runs that have one key.
type group[Run any] struct {
	key  groupKey
	runs []Run
	estimate
}

// planPacks divides the runs of one task into packs, in the order in which they should start.
func planPacks[Run any](task *loadedTask, runs []Run, keyOf func(Run) groupKey, workers int) [][]Run {
	groups := groupRuns(runs, keyOf)
	totalCost := 0
	for _, g := range groups {
		g.estimate = estimateGroup(task, g.key, len(g.runs))
		totalCost += g.cost
	}

	// Packs of one seed follow each other to share its split. Long ones go first, so that none is left for last.
	slices.SortStableFunc(groups, func(a, b *group[Run]) int {
		return cmp.Or(cmp.Compare(a.key.seed, b.key.seed), cmp.Compare(b.costPerPack(), a.costPerPack()))
	})
	var packs [][]Run
	for _, g := range groups {
		packs = append(packs, divide(g.runs, g.packCount(totalCost, workers))...)
	}
	return packs
}

// groupRuns returns the groups in the order of their first runs.
func groupRuns[Run any](runs []Run, keyOf func(Run) groupKey) []*group[Run] {
	var groups []*group[Run]
	byKey := map[groupKey]*group[Run]{}
	for _, run := range runs {
		key := keyOf(run)
		g := byKey[key]
		if g == nil {
			g = &group[Run]{key: key}
			byKey[key] = g
			groups = append(groups, g)
		}
		g.runs = append(g.runs, run)
	}
	return groups
}

// packCount raises the estimate's number of packs where workers would otherwise be left idle.
func (g *group[Run]) packCount(totalCost, workers int) int {
	count := g.packs
	if g.cost > totalCost/workers {
		// The group is more than one worker's share, so give each the same number of its packs.
		evenCount := divideRoundingUp(count, workers) * workers
		count = max(count, min(evenCount, registersFor(len(g.runs))))
	}
	if g.cost == totalCost {
		// There is no other work, so even a partly filled register is better than an idle worker.
		count = max(count, min(workers, len(g.runs)))
	}
	return count
}

// divide cuts runs into count packs of about one size. They fill whole registers if there are enough to go round.
func divide[Run any](runs []Run, count int) [][]Run {
	unitSize := vec.Width()
	if count > registersFor(len(runs)) {
		unitSize = 1
	}
	units := divideRoundingUp(len(runs), unitSize)
	packs := make([][]Run, count)
	for i := range packs {
		firstUnit := i * units / count
		endUnit := (i + 1) * units / count
		packs[i] = runs[firstUnit*unitSize : min(endUnit*unitSize, len(runs))]
	}
	return packs
}

// registersFor returns how many vector registers hold n floats.
func registersFor(n int) int { return vec.Lanes(n) / vec.Width() }

func divideRoundingUp(a, b int) int { return (a + b - 1) / b }
