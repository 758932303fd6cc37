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
func (b *Block) Importance() (shares []Share) {
	members, ranks := b.ranks()
	optimizer := b.find("optimizer")
	optimizers := make([]int, len(members))
	for k, i := range members {
		if optimizer != nil {
			optimizers[k] = int(optimizer.level[i]) + 1
		}
	}
	total, _ := unexplained(ranks, make([]int, len(members)))
	if total <= 0 {
		return nil
	}
	withinOptimizers, groups := unexplained(ranks, optimizers)
	for _, p := range b.Varying() {
		before, cellsBefore, cells := total, 1, optimizers
		if p != optimizer {
			bins := p.Bins(max(2, min(20, int(math.Sqrt(float64(len(members)/groups))))))
			if len(p.Levels) <= min(20, len(members)/2) { // a grid's own values
				bins = p.Bins(20)
			}
			before, cellsBefore, cells = withinOptimizers, groups, make([]int, len(members))
			for k, i := range members {
				cells[k] = optimizers[k]*(len(bins.Ticks)+1) + bins.Of(i) + 1
			}
		}
		after, count := unexplained(ranks, cells)
		// Any division into cells explains something by chance, in proportion to their number.
		chance := float64(count-cellsBefore) * after / float64(max(len(members)-count, 1))
		shares = append(shares, Share{p.Name, max(0, before-after-chance) / total})
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Share, a.Share) })
	return shares
}

// ranks returns the configs that have a verdict, and their ranks. Equal results share the mean rank.
func (b *Block) ranks() (members []int, ranks []float64) {
	for i, c := range b.Configs {
		if i < b.Ranked || c.Diverged+c.Pruned > 0 {
			members = append(members, i)
		}
	}
	for from := 0; from < len(members); {
		to := from + 1
		for to < len(members) && b.loss(b.Configs[members[to]].Value) == b.loss(b.Configs[members[from]].Value) {
			to++
		}
		for range to - from {
			ranks = append(ranks, float64(from+to-len(members))/2)
		}
		from = to
	}
	return members, ranks
}

// unexplained returns the sum of squares about the means of the cells, and how many cells are in use.
func unexplained(ys []float64, cells []int) (squares float64, used int) {
	if len(ys) == 0 {
		return 0, 0
	}
	sums, counts := make([]float64, slices.Max(cells)+1), make([]float64, slices.Max(cells)+1)
	for i, y := range ys {
		sums[cells[i]], counts[cells[i]], squares = sums[cells[i]]+y, counts[cells[i]]+1, squares+y*y
	}
	for cell, n := range counts {
		if n > 0 {
			squares, used = squares-sums[cell]*sums[cell]/n, used+1
		}
	}
	return squares, used
}
