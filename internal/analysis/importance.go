package analysis

import (
	"cmp"
	"math"
	"slices"
)

// A Share is the part of the variation in rank that one parameter explains by itself.
type Share struct {
	Name  string
	Share float64
}

// Importance returns each varying parameter's share, largest first. Working on ranks lets diverged and pruned
// configs count as the worst without swamping the rest. Other parameters are judged within each optimizer,
// since their good values differ between optimizers and not every optimizer takes them.
func (b *Block) Importance() []Share {
	configs := b.judged()
	ranks := b.centredRanks(configs)
	whole := fitMeans(ranks, make([]int, len(configs)))
	if whole.squares <= 0 {
		return nil
	}
	optimizer := b.find("optimizer")
	optimizerCells := make([]int, len(configs))
	if optimizer != nil {
		for place, i := range configs {
			optimizerCells[place] = optimizer.level(i) - noLevel
		}
	}
	byOptimizer := fitMeans(ranks, optimizerCells)

	var shares []Share
	for _, p := range b.Varying() {
		explained := byOptimizer.gainOver(whole)
		if p != optimizer {
			bins := importanceBins(p, len(configs), byOptimizer.cells)
			explained = fitMeans(ranks, subdivide(optimizerCells, configs, bins)).gainOver(byOptimizer)
		}
		shares = append(shares, Share{Name: p.Name, Share: explained / whole.squares})
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Share, a.Share) })
	return shares
}

// judged returns the configs that have a value, diverged or were pruned, best first.
func (b *Block) judged() []int {
	var configs []int
	for _, i := range b.order() {
		if b.isRanked(i) || b.Configs[i].Diverged > 0 || b.Configs[i].Pruned > 0 {
			configs = append(configs, i)
		}
	}
	return configs
}

// centredRanks ranks sorted configs about 0. Equal results share their mean rank.
func (b *Block) centredRanks(configs []int) []float64 {
	lossAt := func(place int) float64 { return b.Loss(b.Configs[configs[place]].Value) }
	ranks := make([]float64, 0, len(configs))
	for from := 0; from < len(configs); {
		to := from + 1
		for to < len(configs) && lossAt(to) == lossAt(from) {
			to++
		}
		for range to - from {
			ranks = append(ranks, float64(from+to-len(configs))/2)
		}
		from = to
	}
	return ranks
}

func importanceBins(p *Param, configs, optimizers int) Bins {
	const most = 20
	isGrid := len(p.Levels) <= min(most, configs/2)
	if isGrid {
		return p.bins(most)
	}
	n := int(math.Sqrt(float64(configs / optimizers)))
	return p.bins(min(max(n, 2), most))
}

// subdivide splits each config's cell by its bin.
func subdivide(cells, configs []int, bins Bins) []int {
	parts := len(bins.Ticks) + 1 // one is for configs without the parameter
	finer := make([]int, len(cells))
	for place, i := range configs {
		finer[place] = cells[place]*parts + bins.of(i) - noLevel
	}
	return finer
}

// A fit predicts each value by the mean of its cell.
type fit struct {
	squares float64 // the residual sum of squares
	cells   int     // that hold a value
	values  int
}

func fitMeans(values []float64, cells []int) fit {
	f := fit{values: len(values)}
	if len(values) == 0 {
		return f
	}
	sums := make([]float64, slices.Max(cells)+1)
	counts := make([]float64, len(sums))
	for i, y := range values {
		sums[cells[i]] += y
		counts[cells[i]]++
		f.squares += y * y
	}
	for cell, n := range counts {
		if n > 0 {
			f.squares -= sums[cell] * sums[cell] / n
			f.cells++
		}
	}
	return f
}

// gainOver returns the sum of squares that a fit explains beyond a coarser one. Any division into cells explains
// something by chance, in proportion to their number, and that is taken off.
func (f fit) gainOver(coarser fit) float64 {
	chance := float64(f.cells-coarser.cells) * f.squares / float64(max(f.values-f.cells, 1))
	return max(0, coarser.squares-f.squares-chance)
}
