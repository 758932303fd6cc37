package tasks

import (
	"embed"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/param"
)

//go:embed data/*.csv
var embeddedFiles embed.FS

// A Builtin is a data set that needs no file. It is fixed by its settings.
// Its code converts each product before adding it, or Go would fuse the two on arm64, and round differently.
type Builtin struct {
	Name, Help string
	Settings   []param.Def

	build tableBuilder
}

type tableBuilder func(task *Task, settings param.Values) (*table.Table, error)

var rowsSetting = param.Def{Name: "rows", Help: "rows in all", Default: 2000.0, Numbers: param.Integers(10, 1e8)}

// Builtins lists the built-in data sets.
var Builtins = []Builtin{
	{
		Name:  "breast-cancer",
		Help:  "569 rows, 30 features, 2 classes (Wolberg, Mangasarian, Street and Street, 1993; UCI, CC BY 4.0)",
		build: fromEmbeddedFile("data/breast-cancer.csv", "diagnosis"),
	},
	{
		Name:  "digits",
		Help:  "1,797 rows, 64 features, 10 classes (Alpaydin and Kaynak, 1998; UCI, CC BY 4.0)",
		build: fromEmbeddedFile("data/digits.csv", "digit"),
	},
	{
		Name:     "synthetic",
		Help:     "correlated Gaussian features, with a linear or class target",
		Settings: syntheticSettings,
		build:    synthetic,
	},
	{
		Name:     "sparse",
		Help:     "categories of which most are rare, as inputs of 0 or 1, with a linear or class target",
		Settings: sparseSettings,
		build:    sparse,
	},
	{
		Name:     "friedman",
		Help:     "Friedman's first regression problem",
		Settings: friedmanSettings,
		build:    friedman,
	},
}

func fromEmbeddedFile(name, target string) tableBuilder {
	return func(*Task, param.Values) (*table.Table, error) {
		return table.Read(embeddedFiles.Open, table.Options{Target: target}, name)
	}
}

// numberedFeatures returns the numeric columns x1, x2 and so on.
func numberedFeatures(settings param.Values) []table.Column {
	features := make([]table.Column, settings.Int("features"))
	for i := range features {
		features[i].Name = fmt.Sprint("x", i+1)
	}
	return features
}

// A rowDrawer fills a row's features and returns its target.
type rowDrawer func(rng *rand.Rand, x []float32) float64

func generate(features []table.Column, settings param.Values, drawRow rowDrawer) (*table.Table, error) {
	rows := settings.Int("rows")
	if rows*len(features) > table.MaxCells {
		return nil, fmt.Errorf("rows times features is more than the limit of %s cells in memory",
			words.Number(table.MaxCells))
	}
	generated := table.New(features, table.Column{Name: "y"})
	rng := newRandom(0, dataStream)
	for row := range rows {
		x := generated.Append(0)
		generated.Targets[row] = drawRow(rng, x)
	}
	return generated, nil
}

var friedmanSettings = []param.Def{
	rowsSetting,
	{
		Name:    "features",
		Help:    "columns, of which five matter",
		Default: 10.0,
		Numbers: param.Integers(5, table.MaxColumns),
	},
	{Name: "noise", Help: "standard deviation", Default: 1.0, Numbers: param.Interval{Max: 1e6}},
}

// friedman draws uniform features, with the target 10·sin(π·x1·x2) + 20·(x3 − 0.5)² + 10·x4 + 5·x5 + noise.
func friedman(_ *Task, settings param.Values) (*table.Table, error) {
	noise := settings.Float("noise")
	return generate(numberedFeatures(settings), settings, func(rng *rand.Rand, x []float32) float64 {
		for i := range x {
			x[i] = rng.Float32()
		}
		polynomial := float32(20*(x[2]-0.5)*(x[2]-0.5)) + float32(10*x[3]) + float32(5*x[4])
		signal := float64(10*math.Sin(math.Pi*float64(x[0]*x[1]))) + float64(polynomial)
		return signal + float64(noise*rng.NormFloat64())
	})
}
