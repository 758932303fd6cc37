package tasks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/param"
)

// sparseCategories is the number of categories in each column of the sparse data.
const sparseCategories = 100

var sparseSettings = []param.Def{
	rowsSetting,
	{
		Name:    "features",
		Help:    fmt.Sprintf("columns, of %d categories each", sparseCategories),
		Default: 5.0,
		Numbers: param.Integers(1, table.MaxColumns/sparseCategories),
	},
	classesSetting,
	signalNoiseSetting,
}

// sparse draws each feature's category by Zipf's law, as words are: the k-th has 1/k of the first one's chance.
// Each category becomes an input of 0 or 1, which is never scaled, and a rare one has as much effect as a common one.
// The target is the sum of the effects plus noise, or the class with the highest such sum.
func sparse(task *Task, settings param.Values) (*table.Table, error) {
	noise := settings.Float("noise")
	features := numberedFeatures(settings)
	names := categoryNames()
	for i := range features {
		features[i].Categories = names
		features[i].Labels = names
	}

	effectRNG := newRandom(1, dataStream)
	effects := make([][][]float64, scoreCount(task, settings))
	for class := range effects {
		effects[class] = drawEffects(effectRNG, len(features))
	}

	cumulative := cumulativeZipf()
	scores := make([]float64, len(effects))
	return generate(features, settings, func(rng *rand.Rand, x []float32) float64 {
		for i := range x {
			category, _ := slices.BinarySearch(cumulative, rng.Float64()*cumulative[sparseCategories-1])
			x[i] = float32(category)
		}
		for class := range scores {
			scores[class] = noise * rng.NormFloat64()
			for i, category := range x {
				scores[class] += effects[class][i][int(category)]
			}
		}
		return targetOf(task, scores)
	})
}

// categoryNames sort in the order of their chances, the commonest first.
func categoryNames() []string {
	names := make([]string, sparseCategories)
	for i := range names {
		names[i] = fmt.Sprintf("c%03d", i+1)
	}
	return names
}

// cumulativeZipf returns 1, 1 + 1/2, 1 + 1/2 + 1/3 and so on, for each category.
func cumulativeZipf() []float64 {
	chances := make([]float64, sparseCategories)
	for i := range chances {
		chances[i] = 1 / float64(i+1)
	}
	return floats.CumSum(chances, chances)
}

// drawEffects returns what each category of each feature adds to a score, whose variance is then about 1.
func drawEffects(rng *rand.Rand, features int) [][]float64 {
	effects := make([][]float64, features)
	for i := range effects {
		for range sparseCategories {
			effects[i] = append(effects[i], rng.NormFloat64()/math.Sqrt(float64(features)))
		}
	}
	return effects
}
