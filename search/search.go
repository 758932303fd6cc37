// Package search holds the search methods, and the interface through which others are added.
//
// A method only proposes configs. The sweep owns the workers, pruning and the database.
package search

import (
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// A Method is one way to search a space.
type Method struct {
	// Name is what a spec calls the method, in lower case.
	Name, Help string
	// New starts a search. It must not change the space.
	New func(s *space.Space, seed int64) Search
}

// A Search proposes configs. For a sweep to resume, it must propose the same ones whenever it has been told the same.
// Its methods are called one at a time.
type Search interface {
	// Ask returns a config of the space, or nil if there is none left. The sweep skips one that it already has.
	Ask() param.Values
}

// A Learner is a Search whose proposals depend on results.
type Learner interface {
	Search
	// Tell gives a config's mean score over its seeds, as a loss: lower is better whatever the goal, and +Inf stands
	// for a config that diverged, failed or was pruned. The config may come from an earlier start of the sweep.
	Tell(config param.Values, loss float64)
}

// A Resumer is a Learner that wants to know of unfinished configs from an earlier start of the sweep.
type Resumer interface {
	Learner
	// Expect says that a config is under way, as if it had been asked for.
	Expect(config param.Values)
}

// Methods returns the built-in methods.
func Methods() []Method {
	return []Method{
		{Name: "grid", Help: "every combination", New: newGrid},
		{Name: "random", Help: "independent draws", New: newRandom},
		{Name: "sobol", Help: "draws that cover the space evenly", New: newSobol},
		{Name: "bayes", Help: "a Gaussian-process model of the results so far, by expected improvement", New: newBayes},
	}
}

// A configSet holds the configs that a search must not propose again.
type configSet map[string]bool

// add reports whether the config is new.
func (s configSet) add(config param.Values) bool {
	key := config.JSON()
	if s[key] {
		return false
	}
	s[key] = true
	return true
}
