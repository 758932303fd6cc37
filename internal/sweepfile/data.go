package sweepfile

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// Data is the [data] table. Paths are as the file gives them; see Spec.Resolve.
type Data struct {
	Builtin, File, Target         string
	Validation, Test              Holdout
	Features, Ignore, Categorical []string
	Missing                       []string
	OnlyEmptyIsMissing            bool // missing is an empty list
	Group, Time                   SplitColumn
	Unscaled                      bool
	NoHeader                      bool
	Encoding, Decimal             string
	Settings                      param.Values // of a built-in data set
}

// A SplitColumn names the column that a split follows. With no name one is looked for, unless it is Off.
type SplitColumn struct {
	Name string
	Off  bool
}

// A Holdout is a share of the rows, or a file.
type Holdout struct {
	Share float64
	File  string
}

// The key features is a list of columns for a file, and a number for built-in data.
var (
	sharedKeys = []string{"builtin", "file", "validation", "test", "features", "scale"}
	fileKeys   = []string{
		"target", "ignore", "categorical", "missing", "header", "encoding", "decimal", "group", "time",
	}
	builtinKeys = []string{"rows", "classes", "condition", "noise"}
)

func parseData(data *table) Data {
	data.allow(slices.Concat(sharedKeys, fileKeys, builtinKeys)...)
	d := Data{
		Builtin:    data.text("builtin"),
		File:       data.text("file"),
		Validation: parseHoldout(data, "validation", 0.2),
		Test:       parseHoldout(data, "test", 0),
		Unscaled:   !data.truth("scale", true),
	}
	if d.Validation.Share+d.Test.Share >= 1 {
		data.failf("test", "validation and test leave no rows to train on")
	}
	if d.File == "" {
		d.parseBuiltin(data)
	} else {
		d.parseFile(data)
	}
	return d
}

func (d *Data) parseBuiltin(data *table) {
	data.refuse("applies only to a file", fileKeys...)
	if d.Validation.File != "" || d.Test.File != "" {
		data.failf("file", "a validation or test file needs a file to train on")
	}
	d.Settings = param.Values{}
	for _, key := range append([]string{"features"}, builtinKeys...) {
		if data.has(key) {
			d.Settings[key] = data.scalar(key, data.values[key])
		}
	}
}

func (d *Data) parseFile(data *table) {
	data.refuse("applies only to built-in data, and a file is given", append([]string{"builtin"}, builtinKeys...)...)
	d.Target = data.text("target")
	if d.Target == "" {
		data.failf("file", "a file needs a target, the column to predict")
	}
	data.notEmpty("features")
	d.Features = data.texts("features")
	d.Ignore = data.texts("ignore")
	d.Categorical = data.texts("categorical")
	d.Missing = data.texts("missing")
	d.OnlyEmptyIsMissing = data.has("missing") && d.Missing == nil
	d.Group = parseSplitColumn(data, "group")
	d.Time = parseSplitColumn(data, "time")
	d.NoHeader = !data.truth("header", true)
	d.Encoding = data.text("encoding")
	d.Decimal = data.word("decimal", ".", ",")
}

func parseSplitColumn(data *table, key string) SplitColumn {
	if on, isTruth := data.values[key].(bool); isTruth {
		if on {
			data.failf(key, "%s is a column's name, or false", key)
		}
		return SplitColumn{Off: true}
	}
	return SplitColumn{Name: data.text(key)}
}

// parseHoldout takes text for a file's name, unless it spells a number.
func parseHoldout(data *table, key string, share float64) Holdout {
	name, _ := data.values[key].(string)
	if _, isText := scalar.FromText(strings.TrimSpace(name)).(string); isText && name != "" {
		return Holdout{File: name}
	}
	return Holdout{Share: data.number(key, param.Fraction, share)}
}
