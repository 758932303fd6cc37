package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/race"
)

// Standings are a block's best configs: by the search, or by the race on fresh seeds once that has ended.
type Standings struct {
	// Block has the first of the leaders as its Winner, so that advice is about that config.
	Block   *Block
	Leaders []Entry
	// Confirmation is nil unless a race has ended among the block's leaders as they are now.
	Confirmation *Confirmation
	// FrontSize counts the configs on the front, if the block has one. The leaders are then some or all of those.
	FrontSize int
}

// A Confirmation is the result of a race.
type Confirmation struct {
	Problem *database.Problem
	// Estimate is the winner's score on seeds that had no part in choosing it.
	// It is nil if there is no winner, since the leaders failed on fresh seeds.
	Estimate *race.Estimate
	// Verdicts has one for each config that raced, by its ID.
	Verdicts map[int64]race.Verdict

	order []int64 // those IDs, best first
}

// Estimate returns the confirmed winner's score, or nil.
func (s Standings) Estimate() *race.Estimate {
	if s.Confirmation == nil {
		return nil
	}
	return s.Confirmation.Estimate
}

// Verdict returns what the race made of a config, if it took part in one.
func (s Standings) Verdict(config int64) (verdict race.Verdict, raced bool) {
	if s.Confirmation != nil {
		verdict, raced = s.Confirmation.Verdicts[config]
	}
	return verdict, raced
}

// Judged returns the indexes of the configs that the race gave a verdict, best first.
func (s Standings) Judged(verdict race.Verdict) []int {
	if s.Confirmation == nil {
		return nil
	}
	return slices.DeleteFunc(s.Block.indexesOf(s.Confirmation.order), func(i int) bool {
		return s.Confirmation.Verdicts[s.Block.Configs[i].ID] != verdict
	})
}

// Standings returns the n best configs of a block that has a ranked one.
func (b *Block) Standings(ctx context.Context, r *database.Reader, n int) (Standings, error) {
	if b.HasFront() {
		return b.frontStandings(ctx, r, n)
	}
	confirmation, err := b.confirmation(ctx, r)
	if err != nil {
		return Standings{}, err
	}
	if confirmation == nil {
		leaders, err := b.Leaders(ctx, r, n)
		return Standings{Block: b, Leaders: leaders}, err
	}
	b = b.withWinner(confirmation.order[0])
	indexes := b.indexesOf(confirmation.order)
	for _, i := range b.top(n) {
		if _, raced := confirmation.Verdicts[b.Configs[i].ID]; !raced {
			indexes = append(indexes, i)
		}
	}
	leaders, err := b.entries(ctx, r, indexes[:min(n, len(indexes))])
	for i, e := range leaders {
		// A config of another version may well be ahead of the race's winner, which is no tie.
		if e.Problem != confirmation.Problem && b.Loss(e.Value) < b.Loss(leaders[0].Value) {
			leaders[i].Verdict = NoVerdict
			leaders[i].Tied = nil
		}
	}
	return Standings{Block: b, Leaders: leaders, Confirmation: confirmation}, err
}

// withWinner returns the block with a config in the winner's place. It makes a copy if another is there.
func (b *Block) withWinner(config int64) *Block {
	if b.Configs[Winner].ID == config {
		return b
	}
	copied := &Block{
		Task: b.Task, Data: b.Data, Objective: b.Objective, Objectives: b.Objectives, Problems: b.Problems,
		Configs: slices.Clone(b.Configs), Counts: b.Counts, filter: b.filter,
	}
	copied.finish()
	copied.putFirst(copied.indexesOf([]int64{config})[0])
	return copied
}

// indexesOf finds configs of the block by their IDs.
func (b *Block) indexesOf(ids []int64) []int {
	places := map[int64]int{}
	for place, id := range ids {
		places[id] = place
	}
	indexes := make([]int, len(ids))
	for i := range b.Configs {
		if place, ok := places[b.Configs[i].ID]; ok {
			indexes[place] = i
		}
	}
	return indexes
}

// IsAsSearched reports whether the block ranks all of a problem's configs by its own objective, as a race does.
func (b *Block) IsAsSearched(problem *database.Problem) bool {
	return b.Objective == problem.Objective && b.filter.Optimizer == "" && !b.HasCondition()
}

// LeadingProblems returns those whose race speaks for the block. They are of the sweeps that hold the search's best
// value, and of each the latest, since only a program's latest version can run.
func (b *Block) LeadingProblems() []*database.Problem {
	if len(b.Problems) == 1 {
		return b.Problems
	}
	best := b.Configs[b.top(1)[0]].Value
	leads := map[int64]bool{}
	for i := range b.Configs {
		if b.Configs[i].Value == best {
			leads[b.Configs[i].Problem.SweepID] = true
		}
	}
	var leading []*database.Problem
	for _, problem := range slices.Backward(b.Problems) {
		if leads[problem.SweepID] {
			leading = append(leading, problem)
			leads[problem.SweepID] = false
		}
	}
	return leading
}

func (b *Block) confirmation(ctx context.Context, r *database.Reader) (*Confirmation, error) {
	for _, problem := range b.LeadingProblems() {
		if !b.IsAsSearched(problem) || b.WeighsSeveral() { // a race from before the limits took no heed of them
			continue
		}
		standing, err := r.Race(ctx, problem.ID, func(n int) []int64 { return b.leadersOf(problem, n) })
		if err != nil {
			return nil, err
		}
		if standing == nil {
			continue
		}
		if c := confirmationOf(problem, standing); c != nil {
			return c, nil
		}
	}
	return nil, nil
}

// leadersOf returns the IDs of one problem's n best configs.
func (b *Block) leadersOf(problem *database.Problem, n int) []int64 {
	others := 0
	for i := range b.Configs {
		if b.Configs[i].Problem != problem {
			others++
		}
	}
	ids := []int64{}
	for _, i := range b.top(n + others) {
		if b.Configs[i].Problem == problem && len(ids) < n {
			ids = append(ids, b.Configs[i].ID)
		}
	}
	return ids
}

// confirmationOf returns nil for a race that has not ended.
func confirmationOf(problem *database.Problem, standing *database.Race) *Confirmation {
	result, _ := standing.Replay()
	if result == nil {
		return nil
	}
	c := &Confirmation{Problem: problem, Estimate: result.Estimate, Verdicts: map[int64]race.Verdict{}}
	if c.Estimate != nil && problem.Objective.Maximizes() {
		c.Estimate = new(c.Estimate.Negated())
	}
	slices.SortStableFunc(result.Finishes, func(f, g race.Finish) int {
		return cmp.Compare(tierOf(f.Verdict), tierOf(g.Verdict))
	})
	for _, finish := range result.Finishes {
		id := standing.Entrants[finish.Entrant].ID
		c.Verdicts[id] = finish.Verdict
		c.order = append(c.order, id)
	}
	return c
}

// tierOf leaves those that fell behind in the race's order. The weakest drop out before their seeds can tell, and
// must not rank above a runner-up that ran long enough to be shown worse.
func tierOf(verdict race.Verdict) race.Verdict {
	if verdict == race.Unclear {
		return race.Worse
	}
	return verdict
}

// IsExact reports whether the block's values are the same with any seed, as those of a surface without noise are.
func (b *Block) IsExact() bool {
	return b.builtIn && b.Data == "" && b.Seeds == 1 && b.column("noise") == nil
}

// IsOfFunction reports whether the block's runs were made by a Go function, which no command can call.
func (b *Block) IsOfFunction() bool { return !b.builtIn && b.Configs[Winner].Problem.Version == 0 }
