// Package race chooses among a search's leading configs on fresh seeds, and then measures the winner on yet others.
//
// A race is a pure function of its runs' losses. It keeps no state: replaying it on the runs that exist gives either
// the result or the runs to make next. So it resumes anywhere, and a result cannot outlive what it follows from.
package race

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// MinRuns is the least that a race can do with: three runs to choose, and three to measure.
const MinRuns = 6

// SeedSpan is how many seeds a race may use, from 0. It chooses on the first half, and measures on the second.
const SeedSpan = 2 * firstMeasuringSeed

const (
	firstMeasuringSeed = 1000
	leastMeasuringRuns = 3
	mostMeasuringRuns  = 20
	// finalists is how many contenders halving leaves for the last round.
	finalists = 3
	// mostEntrants bounds the cost of a replay.
	mostEntrants = 1024
)

// A Trial is one run: an entrant, by its place in the search's ranking, with a seed.
type Trial struct{ Entrant, Seed int }

// A Race is a field of configs and a number of runs to spend on them. Less is better in all its losses.
type Race struct {
	// SearchLosses holds the entrants' means in the search, best first: at least one, and at most FieldSize(Runs).
	SearchLosses []float64
	SearchSeeds  int
	// Runs is the cap, which is at least MinRuns.
	Runs int
	// Loss looks up a run that has ended. It is +Inf for one that diverged or failed.
	Loss func(Trial) (loss float64, ended bool)
}

// measuringRuns is how many runs measure the winner.
func measuringRuns(runs int) int { return min(max(runs/4, leastMeasuringRuns), mostMeasuringRuns) }

// choosingRuns leaves enough to measure the winner, and some to measure another in case that one fails.
func choosingRuns(runs int) int {
	return runs - measuringRuns(runs) - min(measuringRuns(runs), runs/10)
}

// rounds is how many it takes to halve the contenders down to the finalists, and to race those.
func rounds(contenders int) int { return 1 + bits.Len(uint((contenders-1)/finalists)) }

// FieldSize is the most configs that can enter, such that the first round has a seed for each.
func FieldSize(runs int) int {
	size := 2
	for size < mostEntrants && (size+1)*rounds(size+1) <= choosingRuns(runs) {
		size++
	}
	return size
}

// Replay returns the result, or else the runs that must be made before the race can go on.
func (r Race) Replay() (result *Result, missing []Trial) {
	p := &replay{Race: r}
	for place := range r.SearchLosses {
		p.field = append(p.field, &entrant{place: place})
	}
	p.contenders = slices.Clone(p.field)
	if !p.choose() {
		return nil, p.missing
	}
	return p.measure(), p.missing
}

// An entrant is a config with its losses on the choosing seeds, from the first on.
type entrant struct {
	place  int
	losses []float64
	failed bool // on any fresh seed
}

// A replay is a race under way. Its methods that report false have stopped at missing runs.
type replay struct {
	Race
	field      []*entrant
	contenders []*entrant // best first; they have all run the same seeds
	dropped    []*entrant // best first, and those that lasted longer before the others
	seeds      int        // that the contenders have run
	spent      int
	missing    []Trial
}

// choose is sequential halving: each round gets an equal share of the runs that are left, and the better half goes on.
func (p *replay) choose() bool {
	for len(p.contenders) > 1 {
		size := len(p.contenders)
		left := choosingRuns(p.Runs) - p.spent
		seeds := max(left/rounds(size)/size, 1)
		if seeds*size > left {
			break
		}
		if !p.runRound(min(p.seeds+seeds, firstMeasuringSeed)) {
			return false
		}
		if size <= finalists {
			break
		}
		half := max((size+1)/2, finalists)
		p.keep(func(rank int, _ *entrant) bool { return rank < half })
	}
	return true
}

// runRound brings the contenders up to a number of seeds. Whenever their seeds have doubled, it drops those that
// cannot win any more.
func (p *replay) runRound(seeds int) bool {
	for p.seeds < seeds && len(p.contenders) > 1 {
		until := min(seeds, max(2*p.seeds, leastSeedsToDrop))
		for _, e := range p.contenders {
			e.losses = append(e.losses, p.run(e, p.seeds, until)...)
		}
		if p.missing != nil {
			return false
		}
		p.seeds = until
		p.keep(func(_ int, e *entrant) bool { return !e.failed })
		slices.SortStableFunc(p.contenders, func(a, b *entrant) int { return cmp.Compare(p.mean(a), p.mean(b)) })
		p.keep(func(rank int, e *entrant) bool { return rank == 0 || mayOvertake(e.losses, p.contenders[0].losses) })
	}
	return true
}

// run returns an entrant's losses on a range of seeds, and notes those that are missing.
func (p *replay) run(e *entrant, from, until int) []float64 {
	var losses []float64
	for seed := from; seed < until; seed++ {
		trial := Trial{Entrant: e.place, Seed: seed}
		loss, ended := p.Loss(trial)
		if !ended {
			p.missing = append(p.missing, trial)
		}
		e.failed = e.failed || ended && math.IsInf(loss, 1)
		losses = append(losses, loss)
	}
	p.spent += len(losses)
	return losses
}

// mean counts the search's seeds too. They flatter every entrant, but still tell which is the better.
func (p *replay) mean(e *entrant) float64 {
	seeds := float64(p.SearchSeeds + len(e.losses))
	mean := p.SearchLosses[e.place] * (float64(p.SearchSeeds) / seeds)
	for _, loss := range e.losses {
		mean += loss / seeds // a plain sum could overflow
	}
	return mean
}

func (p *replay) keep(goesOn func(rank int, e *entrant) bool) {
	var kept, dropped []*entrant
	for rank, e := range p.contenders {
		if goesOn(rank, e) {
			kept = append(kept, e)
		} else {
			dropped = append(dropped, e)
		}
	}
	p.contenders = kept
	p.dropped = append(dropped, p.dropped...)
}

// measure runs the best entrant on seeds of its own. If it fails on one, the next takes its place while runs are left.
// It returns nil if runs are missing.
func (p *replay) measure() *Result {
	order := slices.Concat(p.contenders, p.dropped)
	for _, e := range order {
		runs := min(measuringRuns(p.Runs), p.Runs-p.spent)
		if e.failed || runs < 2 {
			continue
		}
		losses := p.run(e, firstMeasuringSeed, firstMeasuringSeed+runs)
		if p.missing != nil {
			return nil
		}
		if !e.failed {
			return p.result(order, e, losses)
		}
	}
	return p.result(order, nil, nil)
}
