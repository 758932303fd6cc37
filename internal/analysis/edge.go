package analysis

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/space"
)

// edge says if the winner is at the end of an axis on one side, and whether a wider one is worth trying.
// Once training has settled, a slope towards the edge ends at the next step about as often as it goes on.
func (s *survey) edge(side Side, settled bool) []Advice {
	if s.isListOfTwo() || !s.isAtEdge(side) {
		return nil
	}
	edge := s.edgeAt(side)
	edge.Doubtful = settled || s.levelsOff(side)
	return []Advice{edge}
}

func (s *survey) isListOfTwo() bool { return len(s.tried.few) == 2 && s.axis.Range == nil }

func (s *survey) isAtEdge(side Side) bool {
	end := side.outermost(s.low, s.high)
	edge := s.around(end)
	canGoFurther := side.holds(s.limit(side), end)
	return edge.has(s.winner) && canGoFurther && !s.equalledOutside(edge)
}

func (s *survey) edgeAt(side Side) AtEdge {
	return AtEdge{
		Param:       s.tried.column.name,
		Value:       s.winner,
		Side:        side,
		Wider:       s.wider(side),
		NeedsTrials: s.block.Configs[s.config].Problem.Method == "bayes",
	}
}

func (s *survey) limit(side Side) float64 { return side.outermost(s.limits.Min, s.limits.Max) }

// equalledOutside reports whether a config away from the edge did just as well: the parameter makes no difference.
func (s *survey) equalledOutside(edge stretch) bool {
	best := s.block.Configs[s.config].Value
	for _, i := range s.peers {
		x := s.tried.number(i)
		if s.block.Configs[i].Value == best && !math.IsNaN(x) && !edge.has(x) {
			return true
		}
	}
	return false
}

// The significant digits of a new end.
const (
	roughDigits = 2
	listDigits  = 6
	exactDigits = 12 // as many as the points of a grid have
)

func (s *survey) wider(side Side) space.Axis {
	axis := space.Axis{Name: s.tried.column.name}
	if s.axis.Range != nil {
		axis.Range = s.widerRange(side)
		return axis
	}
	next := s.nextInList(side)
	if s.tried.many() {
		axis.Range = &space.Range{Min: min(s.tried.low, next), Max: max(s.tried.high, next), Scale: s.scale}
		return axis
	}
	numbers := append(slices.Clone(s.tried.few), next)
	slices.Sort(numbers)
	for _, x := range numbers {
		axis.Values = append(axis.Values, x)
	}
	if slices.Contains(s.axis.Values, any(fullBatch)) {
		axis.Values = append(axis.Values, fullBatch)
	}
	return axis
}

// nextInList continues a list by its last step.
func (s *survey) nextInList(side Side) float64 {
	end := side.outermost(s.low, s.high)
	inner := s.tried.next(side.outermost(s.tried.low, s.tried.high), -side)
	scale := s.scale
	doubles := end > 0 && inner > 0 && max(end/inner, inner/end) >= 2
	if doubles && scale == space.Linear && s.limits.Max > 1 {
		scale = space.Log
	}
	step := math.Abs(scale.Forward(end) - scale.Forward(inner))
	return s.beyond(side, scale, step, listDigits)
}

// widening is the share of its span by which a range grows.
const widening = 0.25

func (s *survey) widerRange(side Side) *space.Range {
	r := *s.axis.Range
	span := r.Scale.Forward(r.Max) - r.Scale.Forward(r.Min)
	step := r.Step
	if r.Count > 1 {
		step = span / (r.Count - 1)
	}
	steps := 1.0
	var next float64
	switch {
	case step > 0:
		const slack = 1e-9 // or a rounding error could add a step
		steps = math.Ceil(widening*span/step - slack)
		next = s.beyond(side, r.Scale, step*steps, exactDigits)
	case r.Scale == space.Linear:
		next = s.beyond(side, r.Scale, widening*span, roughDigits)
	case r.Scale == space.Log:
		next = s.beyond(side, r.Scale, max(widening*span, math.Ln2), roughDigits)
	default: // values such as 0.9999 need their digits
		next = s.beyond(side, r.Scale, max(widening*span, math.Ln2), listDigits)
	}
	r.Min = min(r.Min, next)
	r.Max = max(r.Max, next)
	if r.Count > 0 {
		r.Count += steps
	}
	return &r
}

// beyond returns the value at a distance past the end, or as far as the parameter's limit allows.
func (s *survey) beyond(side Side, scale space.Scale, distance float64, digits int) float64 {
	sign := float64(side)
	end := side.outermost(s.low, s.high)
	x := scalar.Round(scale.Back(scale.Forward(end)+sign*distance), digits)
	if s.limits.Whole || s.axis.Range != nil && s.axis.Range.Whole {
		x = sign * math.Ceil(sign*x)
	}
	limit := s.limit(side)
	switch {
	case s.limits.Has(x):
		return x
	case s.limits.Has(limit):
		return limit
	}
	const mostOfTheWay = 0.9 // to a limit that is itself not valid
	return scalar.Round(end+mostOfTheWay*(limit-end), exactDigits)
}
