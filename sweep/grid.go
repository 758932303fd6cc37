package sweep

var gridMethod = Method{"grid", "every combination", func(space *Space, _ int64) search {
	return &grid{branches: space.branches, seen: seen{}}
}}

// A grid walks through finite branches in order.
type grid struct {
	branches []*branch
	next     int
	seen     seen
}

func (g *grid) Ask() *Config {
	for ; len(g.branches) > 0; g.branches, g.next = g.branches[1:], 0 {
		for b := g.branches[0]; float64(g.next) < b.size(); {
			g.next++
			if config := g.seen.fresh(b.at(g.next - 1)); config != nil {
				return config
			}
		}
	}
	return nil
}
