package analysis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// An Entry is a ranked config with its runs.
type Entry struct {
	database.Config
	Index  int              // in Block.Configs
	Scores []database.Score // by seed
	Std    float64          // over seeds; NaN with one

	Verdict Verdict // against the best entry
	Tied    *bool   // whether the verdict is that it is as good; nil if the runs cannot tell
	// WithoutEffect names the parameters whose values make no difference, and so are no better than others.
	WithoutEffect []string
}

// Runs returns the ids of the config's runs.
func (e Entry) Runs() []int64 {
	ids := make([]int64, len(e.Scores))
	for i, score := range e.Scores {
		ids[i] = score.Run
	}
	return ids
}

func (e Entry) values() []float64 {
	values := make([]float64, len(e.Scores))
	for i, score := range e.Scores {
		values[i] = score.Value
	}
	return values
}

// Finals returns the mean over seeds of each metric's last value. It leaves out a metric that has no such mean.
func (e Entry) Finals() param.Values {
	finals := make([]param.Values, len(e.Scores))
	for i, score := range e.Scores {
		finals[i] = param.FromJSON(score.Final)
	}
	means := param.Values{}
	if len(finals) == 0 {
		return means
	}
	values := make([]float64, len(finals))
	for name := range finals[0] {
		for i, final := range finals {
			values[i] = numberOf(final[name])
		}
		if mean, ok := meanOverSeeds(values); ok {
			means[name] = mean
		}
	}
	return means
}

// numberOf returns NaN for anything but a number.
func numberOf(value any) float64 {
	if x, ok := value.(float64); ok {
		return x
	}
	return math.NaN()
}

// meanOverSeeds returns the mean of one value for each seed. It exists only if they are all finite.
func meanOverSeeds(values []float64) (mean float64, ok bool) {
	for _, x := range values {
		if !scalar.Finite(x) {
			return math.NaN(), false
		}
		mean += x / float64(len(values)) // a plain sum could overflow
	}
	return mean, true
}

func (b *Block) entry(ctx context.Context, r *database.Reader, i int) (Entry, error) {
	config := b.Configs[i]
	scores, err := r.Scores(ctx, ranking(config.Problem, b.filter, b.Objective), config.ID)
	e := Entry{Config: config, Index: i, Scores: scores, Std: math.NaN()}
	if len(scores) > 1 {
		e.Std = stat.StdDev(e.values(), nil)
	}
	return e, err
}

// entries returns the configs at these indexes, each with its verdict against the first.
func (b *Block) entries(ctx context.Context, r *database.Reader, indexes []int) ([]Entry, error) {
	ignored, err := b.WithoutEffect(ctx, r)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(indexes))
	for place, i := range indexes {
		entries[place], err = b.entry(ctx, r, i)
		if err != nil {
			return nil, err
		}
		entries[place].WithoutEffect = ignored
	}
	b.judge(entries)
	return entries, nil
}

// Leaders returns the n best configs, best first.
func (b *Block) Leaders(ctx context.Context, r *database.Reader, n int) ([]Entry, error) {
	return b.entries(ctx, r, b.top(n))
}
