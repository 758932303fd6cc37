package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/race"
)

const (
	searchSeeds = 3
	truthSeeds  = 200
)

// A score holds means over replays. A regret is how much worse a config's truth is than the best config's, as a share.
type score struct {
	searchRegret    float64
	confirmedRegret float64
	covered         float64 // the share of intervals that hold the winner's truth
	extraRuns       float64 // as a share of the search's
	// unstable is the share of races with no winner, or one that diverges on a seed of the truth. It has no mean then,
	// so regrets and coverage go by its other seeds.
	unstable float64
}

// replayMany deals the recorded seeds out anew for each replay: to the truth, to the search, and the rest to the race.
func (r recording) replayMany(replays int) score {
	random := rand.New(rand.NewPCG(1, 2))
	var mean score
	for range replays {
		one := r.replay(random.Perm(len(r[0])))
		mean.searchRegret += one.searchRegret / float64(replays)
		mean.confirmedRegret += one.confirmedRegret / float64(replays)
		mean.covered += one.covered / float64(replays)
		mean.extraRuns += one.extraRuns / float64(replays)
		mean.unstable += one.unstable / float64(replays)
	}
	return mean
}

func (r recording) replay(seeds []int) score {
	truths, diverges := r.means(seeds[:truthSeeds])
	ranking, result := r.searchAndRace(seeds[truthSeeds:][:searchSeeds], seeds[truthSeeds+searchSeeds:])
	best := truths[rank(truths, diverges)[0]]
	winner := ranking[result.Finishes[0].Entrant]
	s := score{
		searchRegret:    truths[ranking[0]]/best - 1,
		confirmedRegret: truths[winner]/best - 1,
		extraRuns:       float64(result.Runs) / float64(len(r)*searchSeeds),
	}
	if result.Estimate == nil || diverges[winner] {
		s.unstable = 1
	}
	if e := result.Estimate; e != nil && e.Low <= truths[winner] && truths[winner] <= e.High {
		s.covered = 1
	}
	return s
}

// searchAndRace ranks the configs on some seeds, and races them on fresh ones with half as many runs again.
func (r recording) searchAndRace(search, fresh []int) (ranking []int, result *race.Result) {
	means, diverges := r.means(search)
	ranking = rank(means, diverges)
	dealt := map[int]int{} // the recorded seed for each of the race's
	contest := race.Race{SearchSeeds: searchSeeds, Runs: len(r) * searchSeeds / 2}
	contest.Loss = func(trial race.Trial) (float64, bool) {
		if _, known := dealt[trial.Seed]; !known {
			dealt[trial.Seed] = fresh[len(dealt)]
		}
		return r[ranking[trial.Entrant]][dealt[trial.Seed]], true
	}
	for _, config := range ranking[:min(len(ranking), race.FieldSize(contest.Runs))] {
		contest.SearchLosses = append(contest.SearchLosses, means[config])
	}
	result, _ = contest.Replay() // no run is missing
	return ranking, result
}

// means returns each config's mean over those of the seeds on which it completed, and whether there were others.
func (r recording) means(seeds []int) (means []float64, diverges []bool) {
	for _, losses := range r {
		sum := 0.0
		completed := 0
		for _, seed := range seeds {
			if !math.IsInf(losses[seed], 1) {
				sum += losses[seed]
				completed++
			}
		}
		means = append(means, sum/float64(completed))
		diverges = append(diverges, completed < len(seeds))
	}
	return means, diverges
}

// rank returns the configs that never diverged, best first.
func rank(means []float64, diverges []bool) []int {
	var ranking []int
	for config := range means {
		if !diverges[config] {
			ranking = append(ranking, config)
		}
	}
	slices.SortStableFunc(ranking, func(a, b int) int { return cmp.Compare(means[a], means[b]) })
	return ranking
}
