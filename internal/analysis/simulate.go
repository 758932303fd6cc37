package analysis

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/maths/gp"
	"github.com/sweep/sweep/space"
)

// An adaptive search crowds its configs around the winner, where any parameter's value gives the result away.
// This file fits a model to them, and simulates the results of configs that are spread evenly instead.

const (
	simulatedDraws = 3000
	mostCandidates = 1000 // of the configs, for the model
	mostModelled   = 150
	// noValue is the coordinate of a config that lacks a parameter.
	noValue = -1
)

func (b *Block) isAdaptive() bool {
	fixedInAdvance := []string{"grid", "random", "sobol", database.TrackMethod}
	return slices.ContainsFunc(b.Problems, func(p *database.Problem) bool {
		return !slices.Contains(fixedInAdvance, p.Method)
	})
}

// A cube places configs in the unit cube, with a dimension for each parameter that varies.
type cube struct {
	params []*Param
	scales []space.Scale
}

func (b *Block) cube() cube {
	c := cube{params: b.Varying()}
	axes := b.axesOf(Winner)
	for _, p := range c.params {
		scale := p.Scale // crowded values can make a range look logarithmic, so the file's word comes first
		for _, axis := range axes {
			if axis.Name == p.Name && axis.Range != nil && p.Numeric && fitsOn(p, axis.Range.Scale) {
				scale = axis.Range.Scale
			}
		}
		c.scales = append(c.scales, scale)
	}
	return c
}

func fitsOn(p *Param, scale space.Scale) bool {
	span := spanOf(p, scale)
	return span > 0 && !math.IsInf(span, 0)
}

func spanOf(p *Param, scale space.Scale) float64 {
	return scale.Forward(p.Levels[len(p.Levels)-1].(float64)) - scale.Forward(p.Levels[0].(float64))
}

func isContinuous(p *Param) bool { return p.Numeric && len(p.Levels) > unbinnedNumbers }

func (c cube) locate(config int) []float64 {
	x := make([]float64, len(c.params))
	for d, p := range c.params {
		scale := c.scales[d]
		switch level := p.level(config); {
		case level == noLevel:
			x[d] = noValue
		case isContinuous(p):
			x[d] = (scale.Forward(p.Levels[level].(float64)) - scale.Forward(p.Levels[0].(float64))) / spanOf(p, scale)
		default:
			x[d] = float64(level) / float64(max(len(p.Levels)-1, 1))
		}
	}
	return x
}

func (c cube) unordered() []bool {
	unordered := make([]bool, len(c.params))
	for d, p := range c.params {
		unordered[d] = !p.Numeric
	}
	return unordered
}

// drawsAmong returns n points that are spread evenly over the values that some points have.
func (c cube) drawsAmong(points [][]float64, n int, rng *rand.Rand) [][]float64 {
	draws := make([][]float64, n)
	for d, p := range c.params {
		var values []float64
		for _, x := range points {
			values = append(values, x[d])
		}
		slices.Sort(values)
		values = slices.Compact(values)
		for i := range draws {
			value := values[rng.IntN(len(values))]
			if isContinuous(p) && values[0] != noValue {
				value = values[0] + rng.Float64()*(values[len(values)-1]-values[0])
			}
			draws[i] = append(draws[i], value)
		}
	}
	return draws
}

// simulatedDesign returns the observed one if the configs allow no model.
func (b *Block) simulatedDesign(outcomes []outcome, observed design) design {
	c := b.cube()
	var points [][]float64
	var losses []float64
	byOptimizer := map[int][][]float64{}
	for place := 0; place < len(outcomes); place += 1 + len(outcomes)/mostCandidates {
		x := c.locate(outcomes[place].config)
		points = append(points, x)
		losses = append(losses, outcomes[place].loss)
		byOptimizer[observed.optimizers[place]] = append(byOptimizer[observed.optimizers[place]], x)
	}
	rng := rand.New(rand.NewPCG(1, 1)) // the same runs always give the same shares
	var d design
	var draws [][]float64
	each := simulatedDraws/len(byOptimizer) + 1
	for _, optimizer := range slices.Sorted(maps.Keys(byOptimizer)) {
		draws = append(draws, c.drawsAmong(byOptimizer[optimizer], each, rng)...)
		d.optimizers = append(d.optimizers, slices.Repeat([]int{optimizer}, each)...)
	}
	xs, ys := trainingSet(points, losses, draws)
	if len(c.params) == 0 || slices.Min(ys) == slices.Max(ys) {
		return observed
	}
	simulate := gp.Simulator(c.unordered(), xs, ys, rng)
	var results []float64
	for _, x := range draws {
		results = append(results, simulate(x))
	}
	d.ranks = ranksOf(results)
	d.binsOf = func(p *Param) []int { return c.bins(p, draws) }
	return d
}

// trainingSet takes points that are sorted by loss. Each stands for the draws that are nearest to it, and those that
// stand for most are kept.
func trainingSet(points [][]float64, losses []float64, draws [][]float64) (xs [][]float64, ys []float64) {
	weights := make([]float64, len(points))
	for _, x := range draws {
		weights[nearestTo(x, points)]++
	}
	warp := warpOf(losses, weights)
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(weights[j], weights[i]) })
	for _, i := range atMost(mostModelled, order) {
		xs = append(xs, points[i])
		ys = append(ys, warp(losses[i]))
	}
	return xs, ys
}

// warpOf returns a smooth map of sorted losses that keeps their order and ends at 1, so that a huge loss says "bad"
// and nothing more. An ordinary loss, the median of those that are finite, comes to a third of that.
func warpOf(losses, weights []float64) func(loss float64) float64 {
	finite, _ := slices.BinarySearch(losses, math.Inf(1))
	ordinary := stat.Quantile(0.5, stat.Empirical, losses[:finite], weights[:finite])
	scale := 2 * cmp.Or(ordinary-losses[0], losses[finite-1]-losses[0], 1)
	return func(loss float64) float64 { return 1 - scale/(scale+loss-losses[0]) }
}

func nearestTo(x []float64, points [][]float64) int {
	nearest := 0
	least := math.Inf(1)
	for i, point := range points {
		squares := 0.0
		for d := range x {
			squares += (x[d] - point[d]) * (x[d] - point[d])
		}
		if squares < least {
			nearest = i
			least = squares
		}
	}
	return nearest
}

// ranksOf returns the rank of each result about 0.
func ranksOf(results []float64) []float64 {
	sorted := slices.Sorted(slices.Values(results))
	ranks := centredRanks(sorted, cmp.Compare)
	return apply(func(result float64) float64 {
		place, _ := slices.BinarySearch(sorted, result)
		return ranks[place]
	}, results)
}

// bins divides points by one parameter, as a design does.
func (c cube) bins(p *Param, points [][]float64) []int {
	d := slices.Index(c.params, p)
	last := min(len(p.Levels), unbinnedWords) - 1
	if isContinuous(p) {
		last = mostBins - 1
	}
	bins := make([]int, len(points))
	for i, x := range points {
		if x[d] != noValue {
			bins[i] = 1 + int(math.Round(x[d]*float64(last)))
		}
	}
	return bins
}
