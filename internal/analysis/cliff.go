package analysis

import (
	"math"
	"slices"
)

// cliff warns if the values just beside the winner diverge. Its neighbours tell best: the configs there that agree
// with it in all else. Without any, most configs there must have diverged, and few at the winner's own value.
func (s *survey) cliff(side Side) []Advice {
	if s.block.Diverged == 0 {
		return nil
	}
	own, beyond := s.surroundings(side)
	witnesses := slices.DeleteFunc(slices.Clone(beyond), func(i int) bool { return !s.isNeighbour(i) })
	if len(witnesses) == 0 {
		mostBeyond := 2*len(s.block.diverged(beyond)) > len(beyond)
		fewOwn := 4*len(s.block.diverged(own)) <= len(own)
		if !mostBeyond || !fewOwn {
			return nil
		}
		witnesses = beyond
	}
	diverging := s.nearestDiverging(witnesses, side)
	if math.IsNaN(diverging) {
		return nil
	}
	return []Advice{NearDivergence{Param: s.tried.column.name, Value: s.winner, Diverging: diverging}}
}

// surroundings returns the peers at the winner's value, and those just beyond it on one side.
func (s *survey) surroundings(side Side) (own, beyond []int) {
	near := s.around(s.winner)
	next := s.tried.next(s.winner, side)
	for _, i := range s.peers {
		x := s.tried.number(i)
		switch {
		case !s.continuous && x == next, near.has(x) && side.holds(x, s.winner):
			beyond = append(beyond, i)
		case near.has(x):
			own = append(own, i)
		}
	}
	return own, beyond
}

// isNeighbour reports whether a config agrees with the winner in every other parameter.
func (s *survey) isNeighbour(config int) bool {
	for _, c := range s.block.columns() {
		if c.varies && c != s.tried.column && !c.same(config, s.config) {
			return false
		}
	}
	return true
}

// nearestDiverging returns the value nearest to the winner's at which at least half of the configs diverged, or NaN.
func (s *survey) nearestDiverging(configs []int, side Side) float64 {
	surplus := map[float64]int{} // of configs that diverged over those that did not, by value
	for _, i := range configs {
		if s.block.Configs[i].Diverged > 0 {
			surplus[s.tried.number(i)]++
		} else {
			surplus[s.tried.number(i)]--
		}
	}
	nearest := math.NaN()
	for x, n := range surplus {
		if n >= 0 && (math.IsNaN(nearest) || side.holds(nearest, x)) {
			nearest = x
		}
	}
	return nearest
}

// diverged returns the configs of which any run diverged.
func (b *Block) diverged(configs []int) []int {
	return slices.DeleteFunc(slices.Clone(configs), func(i int) bool { return b.Configs[i].Diverged == 0 })
}
