package sweep

import "slices"

// A search proposes configs. It gives the same ones whenever it has been told the same.
type search interface {
	// Ask returns a config that was not asked for or told before, or nil if the space has none left.
	Ask() *Config
}

// A learner is a search whose proposals depend on results.
type learner interface {
	search
	// Expect says that a config from an earlier start of the sweep is under way, as if it had been asked for.
	Expect(config *Config)
	// Tell gives a config's mean result, where lower is better and +Inf is any run that did not complete.
	// The config may come from an earlier start of the sweep.
	Tell(config *Config, result float64)
}

// A Method is one way to search a space.
type Method struct {
	Name, Help string
	start      func(space *Space, seed int64) search
}

// Methods lists the search methods.
var Methods = []Method{gridMethod, randomMethod, sobolMethod, bayesMethod}

func (s *Spec) newSearch(p *Problem) search {
	method := Methods[slices.IndexFunc(Methods, func(m Method) bool { return m.Name == s.Method })]
	return method.start(p.Space, s.SearchSeed)
}

// seen holds the configs that a search must not propose again.
type seen map[string]bool

// fresh returns nil for a config that was seen before.
func (s seen) fresh(params string) *Config {
	if s[params] {
		return nil
	}
	s[params] = true
	return &Config{Params: params}
}
