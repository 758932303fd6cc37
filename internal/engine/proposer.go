package engine

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
)

type method struct {
	search.Method
	// checked is set for a method from outside, whose proposals may be wrong. In a space with thousands of
	// branches, the check would cost more than a built-in run.
	checked bool
}

func findMethod(spec *sweepfile.Spec, others []search.Method) (method, error) {
	builtIn := search.Methods()
	all := slices.Concat(builtIn, others)
	var names []string
	for _, m := range all {
		if m.Name == "" || m.Name == database.TrackMethod || m.New == nil || slices.Contains(names, m.Name) {
			return method{}, fmt.Errorf("the search method %q needs a name of its own, and New", m.Name)
		}
		names = append(names, m.Name)
	}
	i := slices.Index(names, spec.Method)
	switch {
	case i < 0:
		return method{}, spec.Blame(words.Unknown("method", spec.Method, names), "method")
	case spec.Method != sweepfile.Grid && spec.Trials == 0 && !spec.Budget.IsSet():
		err := fmt.Errorf("the method %s needs trials, the number of configs to draw, or a budget", spec.Method)
		return method{}, spec.Blame(err, "method")
	case spec.Method == sweepfile.Grid && spec.Trials > 0:
		err := errors.New(`a grid runs every combination, so trials does not apply; ` +
			`remove it, or set method = "random"`)
		return method{}, spec.Blame(err, "trials")
	}
	return method{Method: all[i], checked: i >= len(builtIn)}, nil
}

// A proposer asks a search for configs, and passes on those that are new.
type proposer struct {
	method  method
	search  search.Search
	problem *Problem
	seen    map[string]bool
	listed  int // how many of the listed configs it has passed on
}

func (s *Sweep) newProposer(problem *Problem) *proposer {
	return &proposer{
		method:  s.method,
		search:  s.newSearch(problem),
		problem: problem,
		seen:    map[string]bool{},
	}
}

// nextListed returns nil once the file's [[configs]] are used up.
func (p *proposer) nextListed() *record.Config {
	if p.listed == len(p.problem.Listed) {
		return nil
	}
	params := p.problem.Listed[p.listed].Fixed.JSON()
	p.listed++
	p.seen[params] = true
	return &record.Config{Params: params}
}

// next returns the listed configs, then those of the search, and nil once that has nothing new.
func (p *proposer) next() (*record.Config, error) {
	if config := p.nextListed(); config != nil {
		return config, nil
	}
	// Rounding makes a grid repeat itself, but never more often than it has points.
	patience := max(p.problem.MaxConfigs, 10_000)
	for range patience {
		values := p.ask()
		if values == nil {
			break
		}
		params := values.JSON()
		if p.method.checked && p.problem.Space.Find(param.FromJSON(params)) == nil {
			name := p.method.Name
			return nil, fmt.Errorf("the search method %s proposed %s, which is outside the space", name, params)
		}
		if !p.seen[params] {
			p.seen[params] = true
			return &record.Config{Params: params}, nil
		}
	}
	return nil, nil
}

// ask returns a config that is valid until the next call, which spares a grid a copy of each.
func (p *proposer) ask() param.Values {
	if lender, lends := p.search.(interface{ Lend() param.Values }); lends && !p.method.checked {
		return lender.Lend()
	}
	return p.search.Ask()
}

// all yields as many configs as the file asks for. An error is the last thing that it yields.
func (p *proposer) all(yield func(*record.Config, error) bool) {
	for range p.problem.MaxConfigs {
		config, err := p.next()
		if config == nil && err == nil {
			return
		}
		if !yield(config, err) || err != nil {
			return
		}
	}
}

// spaceTest returns a test of whether the method could propose a config. For a grid, lying between its points is not
// enough.
func (p *proposer) spaceTest() func(*record.Config) bool {
	if p.method.Name != sweepfile.Grid {
		return p.problem.holds
	}
	isPoint := map[string]bool{}
	grid := p.method.New(p.problem.Space, 0)
	for config := grid.Ask(); config != nil; config = grid.Ask() {
		isPoint[config.JSON()] = true
	}
	return func(config *record.Config) bool { return isPoint[config.Params] }
}

// learner returns nil unless the search's proposals depend on results.
func (p *proposer) learner() search.Learner {
	learner, _ := p.search.(search.Learner)
	return learner
}

// Learns reports whether the configs depend on results, so that they cannot be listed beforehand.
func (s *Sweep) Learns() bool { return s.newProposer(s.Problems[0]).learner() != nil }

// Configs yields the configs that the file describes. For a search that learns, they only show what it might try.
// Where only the budget ends the search, it yields the first few.
func (s *Sweep) Configs(problem *Problem) iter.Seq2[*record.Config, error] {
	const sampleSize = 20
	if s.Spec.IsOpenEnded() {
		sample := *problem
		sample.MaxConfigs = min(problem.MaxConfigs, len(problem.Listed)+sampleSize)
		problem = &sample
	}
	return s.newProposer(problem).all
}
