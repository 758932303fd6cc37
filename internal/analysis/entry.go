package analysis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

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
	Tied   *bool            // within seed noise of the best entry; nil with one seed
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

// entries returns the configs at these indexes, each tested against the first.
func (b *Block) entries(ctx context.Context, r *database.Reader, indexes []int) ([]Entry, error) {
	overlap := b.overlap()
	entries := make([]Entry, len(indexes))
	for place, i := range indexes {
		e, err := b.entry(ctx, r, i)
		if err != nil {
			return nil, err
		}
		entries[place] = e
		entries[place].Tied = tied(entries[0].values(), e.values(), overlap)
	}
	return entries, nil
}

// Leaders returns the n best configs, best first.
func (b *Block) Leaders(ctx context.Context, r *database.Reader, n int) ([]Entry, error) {
	return b.entries(ctx, r, b.top(n))
}

const significance = 0.05

// tied reports whether two configs' scores differ by no more than seed noise. It is nil if they allow no test.
func tied(a, b []float64, overlap float64) *bool {
	if len(a) < 2 || len(a) != len(b) {
		return nil
	}
	p := pairedTest(a, b, overlap)
	if math.IsNaN(p) {
		return nil
	}
	return new(p >= significance)
}

// tiny stands for 0 where that itself would not do.
const tiny = 1e-300

// pairedTest returns the two-sided p-value of the corrected resampled t-test of Nadeau and Bengio (2003).
// Splits that share rows are not independent, so the plain test would find differences that are not there.
func pairedTest(a, b []float64, overlap float64) float64 {
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	mean, variance := stat.MeanVariance(differences, nil)
	if mean == 0 {
		return 1
	}
	n := float64(len(a))
	t := math.Abs(mean) / math.Sqrt((1/n+overlap)*max(variance, tiny))
	if math.IsNaN(t) {
		return t
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(t)
}
