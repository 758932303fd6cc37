package analysis

import (
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// nearby is the share of a continuous range that counts as its edge, or as next to the winner.
const nearby = 0.07

// untuned are the numeric parameters that set the terms of a contest, so that a better value is not the aim.
var untuned = []string{"epochs", "updates", "seed", "x0", "y0"}

// A survey looks at one numeric parameter among the peers of a winner, be it of the block or of a group in it.
// They are the configs with the same optimizer.
type survey struct {
	block  *Block
	config int // the winner
	peers  []int
	tried  *tried
	winner float64
	axis   space.Axis // from the sweep file, if that still holds the winner

	low, high  float64 // of what was tried, and what the file still has in store
	scale      space.Scale
	continuous bool
	limits     param.Interval // the values that the parameter can take at all
}

// rangeAdvice finds the parameters in which the winner is at an edge, or next to divergence.
func (b *Block) rangeAdvice(settled bool) []Advice {
	all := make([]int, len(b.Configs))
	for i := range all {
		all[i] = i
	}
	var advice []Advice
	for _, s := range b.surveys(Winner, all) {
		advice = slices.Concat(advice, s.edge(Below, settled), s.edge(Above, settled), s.cliff(Below), s.cliff(Above))
	}
	return advice
}

// surveys returns a survey of each number that was tuned, for the winner of some configs.
func (b *Block) surveys(winner int, configs []int) []*survey {
	peers := configs
	if optimizer := b.column("optimizer"); optimizer.value(winner) != nil {
		peers = slices.DeleteFunc(slices.Clone(configs), func(i int) bool { return !optimizer.same(i, winner) })
	}
	axes := b.axesOf(winner)
	var surveys []*survey
	for _, c := range b.columns() {
		if s := b.survey(c, winner, peers, axes); s != nil {
			surveys = append(surveys, s)
		}
	}
	return surveys
}

// survey returns nil unless the parameter is a number that was tuned.
func (b *Block) survey(c *column, winner int, peers []int, axes []space.Axis) *survey {
	value, isNumber := c.value(winner).(float64)
	if !isNumber || !c.varies || slices.Contains(untuned, c.name) {
		return nil
	}
	s := &survey{block: b, config: winner, peers: peers, tried: c.triedBy(peers), winner: value}
	if len(s.tried.few) < 2 {
		return nil
	}
	for _, axis := range axes {
		if axis.Name == c.name {
			s.axis = axis
		}
	}
	s.low, s.high = s.findEnds()
	s.scale = s.findScale()
	s.continuous = s.isContinuous()
	s.limits = s.findLimits()
	return s
}

func (s *survey) findEnds() (low, high float64) {
	ends := []float64{s.tried.low, s.tried.high}
	if r := s.axis.Range; r != nil {
		ends = append(ends, r.Min, r.Max)
	}
	for _, value := range s.axis.Values {
		if x, ok := value.(float64); ok {
			ends = append(ends, x)
		}
	}
	return slices.Min(ends), slices.Max(ends)
}

// findScale prefers the file's scale, unless values from before an edit do not fit on it.
func (s *survey) findScale() space.Scale {
	r := s.axis.Range
	if r != nil && scalar.Finite(r.Scale.Forward(s.tried.high)-r.Scale.Forward(s.tried.low)) {
		return r.Scale
	}
	return s.tried.column.param().Scale
}

func (s *survey) isContinuous() bool {
	r := s.axis.Range
	switch {
	case r == nil:
		return s.tried.many()
	case r.Count > 0 || r.Step > 0:
		return false
	}
	return !r.Whole || r.Max-r.Min > fewValues
}

func (s *survey) findLimits() param.Interval {
	optimizer := s.block.column("optimizer").value(s.config)
	limits := s.block.declaration(s.tried.column.name, optimizer).Numbers
	if slices.Contains(s.tried.words, any(fullBatch)) {
		limits.Max = s.winner // no batch is larger
	}
	if limits.Shares && s.tried.high < 1 {
		return param.Fraction // from 1 on, the parameter would count something else
	}
	if s.block.builtIn {
		return limits
	}
	// A program declares nothing. Its parameter is taken to stop at 0, or at 1 if it is a count or looks like a share.
	limits.Whole = s.tried.whole
	switch {
	case limits.Whole && s.tried.low >= 1:
		limits.Min = 1
	case s.tried.low >= 0:
		limits.Min = 0
	}
	isShare := s.tried.low >= 0 && s.tried.high <= 1 && s.scale != space.Log && s.tried.column != s.block.rate()
	if isShare {
		limits.Max = 1
		limits.OpenMax = s.tried.high < 1
	}
	return limits
}

// fullBatch is the batch_size that stands for all rows.
const fullBatch = "full"

// A stretch is the numbers between two ends, which it includes.
type stretch struct{ from, to float64 }

func (s stretch) has(x float64) bool { return x >= s.from && x <= s.to }

// around returns the values that count as x: just x in a grid, and a small share of a continuous range.
func (s *survey) around(x float64) stretch {
	reach := nearby * (s.scale.Forward(s.high) - s.scale.Forward(s.low))
	if !s.continuous || !scalar.Finite(reach) {
		return stretch{from: x, to: x}
	}
	place := s.scale.Forward(x)
	return stretch{from: s.scale.Back(place - reach), to: s.scale.Back(place + reach)}
}
