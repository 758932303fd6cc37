package tasks

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks/table"
)

// Data is a table made ready for one task.
type Data struct {
	Name        string
	Fingerprint string
	Table       *table.Table
	Classes     []string // nil for a regression

	targets   []float64 // by row: numbers, or indexes of classes
	maxInputs int       // a split has fewer if its training rows lack a category

	pool            []int32 // the rows to train on, and to draw validation rows from
	test            []int32
	fixedValidation []int32 // the rows of a validation file; nil if each seed draws its own
	validationShare float64 // of the pool
	validationCount int     // the same for every seed
}

// Load reads the source and checks that it suits the task.
func (t *Task) Load(source *Source) (*Data, error) {
	name, rows, err := source.load(t)
	if err != nil {
		return nil, err
	}
	d := &Data{Name: name, Table: rows, Classes: rows.Target.Categories, targets: rows.Targets}
	for _, feature := range rows.Features {
		d.maxInputs += max(1, len(feature.Categories))
	}
	if err := d.prepareTargets(t); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := d.holdOut(source); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d.Fingerprint = d.fingerprint(source)
	return d, nil
}

// fingerprint identifies the values and how they are divided. Databases keep it, so it must never change.
func (d *Data) fingerprint(source *Source) string {
	identity := fmt.Append(nil, d.Table.Fingerprint(), source.Validation.Share, source.Test.Share, len(d.test))
	sum := sha256.Sum256(identity)
	return hex.EncodeToString(sum[:table.FingerprintBytes])
}

// prepareTargets makes the targets the kind that the task predicts, or says which task would suit them.
func (d *Data) prepareTargets(task *Task) error {
	column := d.Table.Target.Name
	if slices.Min(d.targets) == slices.Max(d.targets) {
		return fmt.Errorf("the target %q has the same value in every row", column)
	}
	if task.target != numericTarget && d.Classes == nil {
		d.makeClassesOfNumbers()
	}
	switch {
	case task.target == numericTarget && d.Classes != nil:
		return fmt.Errorf("%s predicts a number, but the target %q holds text (%s); use the task %s",
			task.Name, column, words.List(d.Classes), d.suitableClassifiers())
	case task.target != numericTarget && d.Classes == nil:
		return fmt.Errorf(
			"%s predicts up to %s classes, but the target %q holds measurements; use the task linear or mlp-regression",
			task.Name, words.Number(table.MaxCategories), column)
	case task.target == binaryTarget && len(d.Classes) != 2:
		return fmt.Errorf("logistic needs two classes, but the target %q has %d (%s); use the task %s",
			column, len(d.Classes), words.List(d.Classes), d.suitableClassifiers())
	}
	return nil
}

func (d *Data) suitableClassifiers() string {
	if len(d.Classes) == 2 {
		return "logistic or mlp"
	}
	return "softmax or mlp"
}

// makeClassesOfNumbers makes a class of each value of a numeric target, unless they look like measurements.
func (d *Data) makeClassesOfNumbers() {
	distinct := slices.Compact(slices.Sorted(slices.Values(d.targets)))
	if looksMeasured(distinct, len(d.targets)) {
		return
	}
	classes := make([]float64, len(d.targets)) // the table's own targets may yet serve a regression
	for row, target := range d.targets {
		class, _ := slices.BinarySearch(distinct, target)
		classes[row] = float64(class)
	}
	d.targets = classes
	for _, value := range distinct {
		d.Classes = append(d.Classes, strconv.FormatFloat(value, 'g', -1, 64))
	}
}

// looksMeasured reports whether the distinct values of some rows are measurements, and not labels.
func looksMeasured(distinct []float64, rows int) bool {
	const fewValues = 10 // so few are labels, whatever they are
	if len(distinct) <= fewValues {
		return false
	}
	hasFractions := slices.ContainsFunc(distinct, func(x float64) bool { return x != math.Trunc(x) })
	return hasFractions || len(distinct) > rows/2 || len(distinct) > table.MaxCategories
}

// Describe says in a few lines what is used and what is left out.
func (d *Data) Describe() []string {
	columns := words.Count(len(d.Table.Features), "column")
	lines := []string{fmt.Sprintf("%s: %s; %s from %s", d.Name, d.describeRows(), d.describeTarget(), columns)}

	var categorical []string
	for _, feature := range d.Table.Features {
		if feature.Categories != nil {
			categorical = append(categorical, feature.Name)
		}
	}
	if len(categorical) > 0 {
		lines = append(lines, "  as categories: "+words.List(categorical))
	}
	if len(d.Table.Notes) > 0 {
		lines = append(lines,
			"  left out: "+words.List(d.Table.Notes),
			"  features, ignore and categorical under [data] change which columns are used")
	}
	return lines
}

func (d *Data) describeRows() string {
	trainCount := len(d.pool) + len(d.fixedValidation) - d.validationCount
	text := fmt.Sprintf("%s to train on, %s to validate",
		words.Count(trainCount, "row"), words.Number(d.validationCount))
	if len(d.test) > 0 {
		text += ", " + words.Number(len(d.test)) + " to test"
	}
	return text
}

func (d *Data) describeTarget() string {
	if d.Classes == nil {
		return d.Table.Target.Name
	}
	return fmt.Sprintf("%s (%d classes)", d.Table.Target.Name, len(d.Classes))
}
