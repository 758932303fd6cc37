package tasks

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks/table"
)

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
			task.Name, column, words.List(d.Labels), d.suitableClassifiers())
	case task.target != numericTarget && d.Classes == nil:
		return fmt.Errorf(
			"%s predicts up to %s classes, but the target %q holds measurements; use the task linear or mlp-regression",
			task.Name, words.Number(table.MaxCategories), column)
	case task.target == binaryTarget && len(d.Classes) != 2:
		return fmt.Errorf("logistic needs two classes, but the target %q has %d (%s); use the task %s",
			column, len(d.Classes), words.List(d.Labels), d.suitableClassifiers())
	}
	return nil
}

func (d *Data) suitableClassifiers() string {
	if len(d.Classes) == 2 {
		return "logistic or mlp"
	}
	return "softmax or mlp"
}

// A numericClass is a value of a numeric target. 1 and 1.0 are one class, but the codes 250.1 and 250.10 are two.
type numericClass struct {
	value    float64
	decimals int
}

func newNumericClass(value float64, spelling string) numericClass {
	if value == math.Trunc(value) {
		return numericClass{value: value}
	}
	return numericClass{value: value, decimals: len(spelling) - strings.LastIndexAny(spelling, ".,")}
}

func compareClasses(a, b numericClass) int {
	return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.decimals, b.decimals))
}

// makeClassesOfNumbers makes a class of each value of a numeric target, unless they look like measurements.
func (d *Data) makeClassesOfNumbers() {
	values := slices.Compact(slices.Sorted(slices.Values(d.targets)))
	if looksMeasured(values, len(d.targets)) {
		return
	}
	spellings, spellingOf := d.targetSpellings(values)
	spelled := make([]*numericClass, len(spellings)) // nil if only rows that were left out have the spelling
	var classes []numericClass
	for row, target := range d.targets {
		if i := spellingOf(row); spelled[i] == nil {
			spelled[i] = new(newNumericClass(target, spellings[i]))
			classes = append(classes, *spelled[i])
		}
	}
	slices.SortFunc(classes, compareClasses)
	classes = slices.Compact(classes)

	classOf := make([]float64, len(spellings))
	labels := make([][]string, len(classes))
	for i, class := range spelled {
		if class != nil {
			index, _ := slices.BinarySearchFunc(classes, *class, compareClasses)
			classOf[i] = float64(index)
			labels[index] = append(labels[index], spellings[i])
		}
	}
	targets := make([]float64, len(d.targets)) // the table's own targets may yet serve a regression
	for row := range targets {
		targets[row] = classOf[spellingOf(row)]
	}
	d.targets = targets
	d.partsEqualNumbers = len(classes) > len(values)
	d.nameClasses(classes, labels)
}

// targetSpellings returns the ways in which a numeric target is written, and the index of each row's.
func (d *Data) targetSpellings(values []float64) (spellings []string, spellingOf func(row int) int) {
	if numerals := d.Table.Numerals; numerals != nil {
		return numerals.Spellings, func(row int) int { return int(numerals.Rows[row]) }
	}
	for _, value := range values {
		spellings = append(spellings, formatClass(value))
	}
	return spellings, func(row int) int {
		index, _ := slices.BinarySearch(values, d.Table.Targets[row])
		return index
	}
}

func formatClass(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

// nameClasses takes the spellings of each class.
func (d *Data) nameClasses(classes []numericClass, spellings [][]string) {
	for i, class := range classes {
		name := formatClass(class.value)
		if d.partsEqualNumbers {
			name = spellings[i][0]
		}
		d.Classes = append(d.Classes, name)
		d.Labels = append(d.Labels, spellings[i][0])
		if len(spellings[i]) > 1 {
			d.merges = append(d.merges, table.DescribeMerge(spellings[i], d.Table.Target.Name))
		}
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

// countClasses returns how many of some rows have each class.
func (d *Data) countClasses(rows []int32) []int {
	counts := make([]int, max(1, len(d.Classes)))
	for _, row := range rows {
		counts[d.classOf(row)]++
	}
	return counts
}
