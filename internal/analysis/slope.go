package analysis

import "math"

const (
	// gainWorthWider is the share of the room that the last step to the edge must have gained.
	gainWorthWider = 0.02
	// steadyShare is the share of the gain of the step before that it must also have kept.
	steadyShare = 0.9
	// continuousSteps is how many steps a continuous range is divided into.
	continuousSteps = 5
)

// levelsOff reports whether nothing shows that much is to be gained beyond the edge. It judges by the best results at
// the last three steps towards it.
func (s *survey) levelsOff(side Side) bool {
	b := s.block
	atEdge := b.Configs[s.config].Value
	inside := s.bestOfStep(side, 1)
	further := s.bestOfStep(side, 2)
	if math.IsNaN(further) || b.Loss(further) <= b.Loss(inside) { // they show no slope
		return true
	}
	gains := difference([]float64{inside, further}, []float64{atEdge, inside}, b.logShortfall)
	if math.IsNaN(gains[0]) {
		share := func(value float64) float64 { return b.Loss(value) / max(b.room(atEdge), tiny) }
		gains = difference([]float64{inside, further}, []float64{atEdge, inside}, share)
	}
	return gains[0] < gainWorthWider || gains[0] < steadyShare*gains[1]
}

// bestOfStep returns the best value at some steps inwards from the edge, or NaN.
func (s *survey) bestOfStep(side Side, steps int) float64 {
	step := s.step(side, steps)
	best := math.NaN()
	for _, i := range s.peers {
		value := s.block.Configs[i].Value
		if step.has(s.tried.number(i)) && s.block.Loss(value) < s.block.Loss(best) {
			best = value
		}
	}
	return best
}

// step returns the values at some steps inwards from the edge: one value of a grid, or a part of a continuous range.
func (s *survey) step(side Side, steps int) stretch {
	if !s.continuous {
		x := s.winner
		for range steps {
			x = s.tried.next(x, -side)
		}
		return stretch{from: x, to: x}
	}
	width := (s.scale.Forward(s.high) - s.scale.Forward(s.low)) / continuousSteps
	outer := s.scale.Forward(side.outermost(s.low, s.high)) - float64(side)*width*float64(steps)
	inner := outer - float64(side)*width
	return stretch{from: s.scale.Back(min(outer, inner)), to: s.scale.Back(max(outer, inner))}
}
