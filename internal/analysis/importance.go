package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
)

// A Share is the part of the variation in rank that one parameter explains by itself.
type Share struct {
	Name  string
	Share float64
}

// A design is some results, real or simulated, with the bin that each parameter puts them in.
type design struct {
	ranks      []float64
	optimizers []int                     // the cell of each result's optimizer
	binsOf     func(*Param) (bins []int) // from 0, which is for results without the parameter
}

// Importance returns each varying parameter's share, largest first. Working on ranks lets diverged
// configs count without swamping the rest. Other parameters are judged within each optimizer,
// since their good values differ between optimizers and not every optimizer takes them.
func (b *Block) Importance(ctx context.Context, r *database.Reader) ([]Share, error) {
	outcomes, err := b.outcomes(ctx, r)
	if err != nil || len(outcomes) == 0 || outcomes[0].loss == outcomes[len(outcomes)-1].loss {
		return nil, err
	}
	ignored, err := b.WithoutEffect(ctx, r)
	if err != nil {
		return nil, err
	}
	d := b.observedDesign(outcomes)
	if b.isAdaptive() && b.Ranked > 0 {
		d = b.simulatedDesign(outcomes, d)
	}
	return b.shares(d, ignored), nil
}

func (b *Block) shares(d design, ignored []string) []Share {
	whole := fitMeans(d.ranks, make([]int, len(d.ranks)))
	byOptimizer := fitMeans(d.ranks, d.optimizers)
	var shares []Share
	sum := 0.0
	for _, p := range b.Varying() {
		explained := 0.0
		switch {
		case slices.Contains(ignored, p.Name):
		case p.Name == "optimizer":
			explained = byOptimizer.gainOver(whole)
		default:
			explained = fitMeans(d.ranks, subdivide(d.optimizers, d.binsOf(p))).gainOver(byOptimizer)
		}
		shares = append(shares, Share{Name: p.Name, Share: explained / whole.squares})
		sum += explained / whole.squares
	}
	// Parameters that were varied together each explain the same variation.
	for i := range shares {
		shares[i].Share /= max(sum, 1)
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Share, a.Share) })
	return shares
}

// centredRanks ranks sorted items about 0. Equal ones share their mean rank.
func centredRanks[T any](sorted []T, compare func(a, b T) int) []float64 {
	ranks := make([]float64, 0, len(sorted))
	for from := 0; from < len(sorted); {
		to := from + 1
		for to < len(sorted) && compare(sorted[to], sorted[from]) == 0 {
			to++
		}
		for range to - from {
			ranks = append(ranks, float64(from+to-len(sorted))/2)
		}
		from = to
	}
	return ranks
}

func (b *Block) observedDesign(outcomes []outcome) design {
	cellsOf := func(binOf func(config int) int) []int {
		cells := make([]int, len(outcomes))
		for place, o := range outcomes {
			cells[place] = binOf(o.config) - noLevel
		}
		return cells
	}
	d := design{ranks: centredRanks(outcomes, byLoss), optimizers: make([]int, len(outcomes))}
	if optimizer := b.find("optimizer"); optimizer != nil {
		d.optimizers = cellsOf(optimizer.level)
	}
	optimizers := fitMeans(d.ranks, d.optimizers).cells
	d.binsOf = func(p *Param) []int { return cellsOf(importanceBins(p, len(outcomes), optimizers).of) }
	return d
}

const mostBins = 20

func importanceBins(p *Param, configs, optimizers int) Bins {
	isGrid := len(p.Levels) <= min(mostBins, configs/2)
	if isGrid {
		return p.bins(mostBins)
	}
	n := int(math.Sqrt(float64(configs / optimizers)))
	return p.bins(min(max(n, 2), mostBins))
}

// subdivide splits each result's cell by its bin.
func subdivide(cells, bins []int) []int {
	parts := slices.Max(bins) + 1
	finer := make([]int, len(cells))
	for i, cell := range cells {
		finer[i] = cell*parts + bins[i]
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
