package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// Advice is one finding that speaks against the winner. It is one of the types in this file.
type Advice interface{ isAdvice() }

// A Side is a direction along a parameter. As a factor it is the sign of that direction.
type Side float64

// The sides.
const (
	Below Side = -1
	Above Side = 1
)

// AtEdge says that the winner lies at the end of the values that were tried.
type AtEdge struct {
	Param string
	Value float64
	Side  Side
	// Wider is the axis extended on that side. It keeps a grid's spacing, so finished runs are used again.
	Wider space.Axis
	// NeedsTrials is set if the search would not go on by itself in a wider space.
	NeedsTrials bool
	// Doubtful is set if nothing shows that better results lie beyond the edge. Wider is then only a way to check.
	Doubtful bool
}

// NearDivergence says that a value just beside the winner's diverges.
type NearDivergence struct {
	Param     string
	Value     float64
	Diverging float64
}

// MostDiverged says that over half of the runs diverged.
type MostDiverged struct {
	Diverged int
	Runs     int
	// Rate names the learning rate. It is empty if no such parameter is known.
	Rate string
	// HighestCompleted is the highest rate of a ranked config, or NaN.
	HighestCompleted float64
	// Lower holds rates to try if there is none. Otherwise lower ones often hold nothing better, so it has no range.
	Lower space.Axis
}

// StillImproving says that the winner gained much in the last quarter of training, and ended at its best.
type StillImproving struct {
	Metric string
	From   float64
	To     float64
	// Epochs is a longer training to try, or 0 if epochs is no parameter.
	Epochs float64
	// Updates is the same, for a sweep that counts those.
	Updates float64
}

// Overfitted says that the winner ended well behind an earlier peak, while its training loss kept falling.
type Overfitted struct {
	Metric   string
	StepName string
	Step     float64
	Peak     float64 // the value at Step
	Final    float64
	// Sampled is set if Step is the best of some evenly spaced steps, so that another may be better still.
	Sampled bool
	// BuiltIn is set if the task has a parameter for its length.
	BuiltIn bool
	// Updates is those made by Step, or 0 if the sweep counts epochs.
	Updates float64
}

// NoEffect says that some parameters make no difference to any curve.
type NoEffect struct {
	Params []string
	// BuiltIn is set if they are known to have arrived.
	BuiltIn bool
}

// Unranked counts the configs that the ranking leaves out, by the reason.
type Unranked struct {
	Configs        int
	Diverged       int // for all seeds
	PartlyDiverged int
	Example        param.Values // one of those that partly diverged
	Breaking       int          // a limit
	Pruned         int
	Failed         int
	Unfinished     int
	WithoutValue   int // of Metric
	Metric         string
}

// OtherWinnerAtBest says that another config does better if runs are scored by their best values.
type OtherWinnerAtBest struct {
	Config param.Values
	Metric string
	// These are the means of its best values, and of the winner's.
	Value, Winner float64
}

// PrunedByOther says that configs were pruned by another objective than the ranking's, so its winner may be among them.
type PrunedByOther struct {
	Configs   int
	Objective objective.Objective
}

// Superseded says that the winner ran with a program or data that its sweep no longer uses.
type Superseded struct {
	// Version is the winner's, and Latest its sweep's. Both are 0 if it is the data that has changed.
	Version, Latest int
}

func (Superseded) isAdvice()        {}
func (PrunedByOther) isAdvice()     {}
func (AtEdge) isAdvice()            {}
func (NearDivergence) isAdvice()    {}
func (MostDiverged) isAdvice()      {}
func (StillImproving) isAdvice()    {}
func (Overfitted) isAdvice()        {}
func (NoEffect) isAdvice()          {}
func (Unranked) isAdvice()          {}
func (OtherWinnerAtBest) isAdvice() {}

// Advice returns what speaks against the winner. It is judged from all the block's configs.
func (b *Block) Advice(ctx context.Context, r *database.Reader) ([]Advice, error) {
	if b.Ranked == 0 {
		return b.divergenceAdvice(), nil
	}
	if b.HasFront() { // the rest is about one winner
		unranked, err := b.unrankedAdvice(ctx, r)
		return slices.Concat(b.divergenceAdvice(), unranked), err
	}
	noEffect, err := b.effectAdvice(ctx, r)
	if err != nil {
		return nil, err
	}
	unranked, err := b.unrankedAdvice(ctx, r)
	if err != nil {
		return nil, err
	}
	t, err := b.trendOf(ctx, r, Winner)
	if err != nil {
		return nil, err
	}
	length, err := b.lengthAdvice(ctx, r, t)
	if err != nil {
		return nil, err
	}
	ofSpace := slices.Concat(b.PruningAdvice(), b.rangeAdvice(b.hasSettled(t)), b.divergenceAdvice())
	return slices.Concat(b.supersededAdvice(), noEffect, ofSpace, length, b.atBestAdvice(), unranked), nil
}

func (b *Block) effectAdvice(ctx context.Context, r *database.Reader) ([]Advice, error) {
	names, err := b.WithoutEffect(ctx, r)
	if len(names) == 0 {
		return nil, err
	}
	return []Advice{NoEffect{Params: names, BuiltIn: b.builtIn}}, nil
}

func (b *Block) supersededAdvice() []Advice {
	switch problem := b.Configs[Winner].Problem; {
	case problem.Version != problem.LatestVersion:
		return []Advice{Superseded{Version: problem.Version, Latest: problem.LatestVersion}}
	case problem.HasEarlierData:
		return []Advice{Superseded{}}
	}
	return nil
}

// PruningAdvice returns a PrunedByOther, if that applies. It bears on every answer from the block.
func (b *Block) PruningAdvice() []Advice {
	var advice PrunedByOther
	for _, config := range b.Configs {
		if config.Pruned > 0 && config.Problem.Objective != b.Objective {
			advice.Configs++
			advice.Objective = config.Problem.Objective
		}
	}
	if advice.Configs == 0 {
		return nil
	}
	return []Advice{advice}
}

func (b *Block) divergenceAdvice() []Advice {
	if 2*b.Diverged <= b.Runs {
		return nil
	}
	advice := MostDiverged{Diverged: b.Diverged, Runs: b.Runs, HighestCompleted: math.NaN()}
	rate := b.rate()
	if rate == nil {
		return []Advice{advice}
	}
	var all, ranked []int
	for i := range b.Configs {
		all = append(all, i)
		if b.isRanked(i) || b.BreaksLimit(i) {
			ranked = append(ranked, i)
		}
	}
	tried := rate.triedBy(all)
	if len(tried.words) > 0 {
		return []Advice{advice}
	}
	advice.Rate = rate.name
	advice.HighestCompleted = rate.triedBy(ranked).high
	if len(ranked) == 0 && tried.low > 0 {
		advice.Lower = space.Axis{Name: rate.name, Range: b.decadesBelow(tried.low)}
	}
	return []Advice{advice}
}

// decadesBelow is a wide range, since runs that all diverged do not tell how much too high their rates were.
func (b *Block) decadesBelow(rate float64) *space.Range {
	const decades = 5
	r := &space.Range{
		Min:   scalar.Round(rate/math.Pow10(decades), listDigits),
		Max:   scalar.Round(rate/10, listDigits),
		Scale: space.Log,
	}
	if b.Problems[0].Method == sweepfile.Grid {
		r.Count = decades
	}
	return r
}
