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
var files embed.FS

// A Builtin is a data set that needs no file. It is fixed by its settings.
type Builtin struct {
	Name, Help string
	Settings   []param.Def
	make       func(*Task, param.Values) (*table.Table, error)
}

var rowsSetting = param.Def{Name: "rows", Help: "rows in all", Default: 2000.0, Numbers: param.Integers(10, 1e8)}

// Builtins lists the built-in data sets.
var Builtins = []Builtin{
	{
		Name: "breast-cancer", make: embedded("breast-cancer", "diagnosis"),
		Help: "569 rows, 30 features, 2 classes (Wolberg, Mangasarian, Street and Street, 1993; UCI, CC BY 4.0)",
	},
	{
		Name: "digits", make: embedded("digits", "digit"),
		Help: "1,797 rows, 64 features, 10 classes (Alpaydin and Kaynak, 1998; UCI, CC BY 4.0)",
	},
	{Name: "synthetic", Help: "correlated Gaussian features, with a linear or class target", make: synthetic, Settings: []param.Def{
		rowsSetting,
		{Name: "features", Help: "columns", Default: 20.0, Numbers: param.Integers(1, table.MaxColumns)},
		{Name: "classes", Help: "for softmax and mlp; logistic has 2", Default: 3.0, Numbers: param.Integers(2, table.MaxCategories)},
		{Name: "condition", Help: "of the features' covariance", Default: 100.0, Numbers: param.Interval{Min: 1, Max: 1e9}},
		{Name: "noise", Help: "as a share of the signal's spread", Default: 0.3, Numbers: param.Interval{Max: 1e6}},
	}},
	{Name: "friedman", Help: "Friedman's first regression problem", make: friedman, Settings: []param.Def{
		rowsSetting,
		{Name: "features", Help: "columns, of which five matter", Default: 10.0, Numbers: param.Integers(5, table.MaxColumns)},
		{Name: "noise", Help: "standard deviation", Default: 1.0, Numbers: param.Interval{Max: 1e6}},
	}},
}

func embedded(name, target string) func(*Task, param.Values) (*table.Table, error) {
	return func(*Task, param.Values) (*table.Table, error) {
		return table.Read(files.Open, table.Options{Target: target}, "data/"+name+".csv")
	}
}

// generate makes a table by calling draw, which fills a row and returns its target.
func generate(settings param.Values, draw func(rng *rand.Rand, x []float32) float64) (*table.Table, error) {
	rows, features := settings.Int("rows"), make([]table.Column, settings.Int("features"))
	if rows*len(features) > table.MaxCells {
		return nil, fmt.Errorf("rows times features is more than the limit of %s cells in memory", words.Number(table.MaxCells))
	}
	for i := range features {
		features[i].Name = fmt.Sprint("x", i+1)
	}
	t, rng := table.New(features, table.Column{Name: "y"}), newRandom(0, dataStream)
	for row := range rows {
		x := t.Append(0)
		t.Targets[row] = draw(rng, x)
	}
	return t, nil
}

func friedman(_ *Task, settings param.Values) (*table.Table, error) {
	return generate(settings, func(rng *rand.Rand, x []float32) float64 {
		for i := range x {
			x[i] = rng.Float32()
		}
		signal := 10*math.Sin(math.Pi*float64(x[0]*x[1])) + float64(20*(x[2]-0.5)*(x[2]-0.5)+10*x[3]+5*x[4])
		return signal + settings.Float("noise")*rng.NormFloat64()
	})
}
