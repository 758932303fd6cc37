package table

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// maxSumFeatures bounds the search for a sum, whose time grows with the cube of the features.
const maxSumFeatures = 200

// A term is a feature that is added or subtracted.
type term struct {
	feature int
	sign    float64
}

// SumOfInputs returns a formula such as "casual + registered" if that gives the target, and otherwise "".
func (t *Table) SumOfInputs() string {
	var numeric []int
	for feature, c := range t.Features {
		if c.Categories == nil {
			numeric = append(numeric, feature)
		}
	}
	if t.Target.Categories != nil || len(numeric) > maxSumFeatures || t.Ends[0] < minCopyRows {
		return ""
	}
	terms := t.fitTerms(numeric)
	if len(terms) == 0 || !t.isSumOf(terms) {
		return ""
	}
	slices.SortStableFunc(terms, func(a, b term) int { return int(b.sign - a.sign) })
	formula := ""
	for _, term := range terms {
		operator := " + "
		if term.sign < 0 {
			operator = " - "
		}
		formula += operator + t.Features[term.feature].Name
	}
	return strings.TrimSpace(strings.TrimPrefix(formula, " + "))
}

// summand returns a number as a spreadsheet adds it, with 0 for a gap.
func (t *Table) summand(row, feature int) float64 {
	cell := t.Row(row)[feature]
	if IsGap(cell) {
		return 0
	}
	return float64(cell) + t.Features[feature].Offset
}

// fitTerms fits the target by least squares on a sample of the rows, and returns the features that get a weight of ±1.
func (t *Table) fitTerms(features []int) []term {
	const spareRows = 100
	rows := min(t.Ends[0], len(features)+spareRows)
	sample := func(value func(row int) float64) []float64 {
		values := make([]float64, rows)
		for i := range values {
			values[i] = value(i * t.Ends[0] / rows)
		}
		return values
	}

	var independent []int
	columns := make([]float64, 0, len(features)*rows)
	var basis [][]float64
	for _, feature := range features {
		column := sample(func(row int) float64 { return t.summand(row, feature) })
		if direction := newDirection(column, basis); direction != nil {
			basis = append(basis, direction)
			independent = append(independent, feature)
			columns = append(columns, column...)
		}
	}
	if len(independent) == 0 {
		return nil
	}
	targets := mat.NewVecDense(rows, sample(func(row int) float64 { return t.Targets[row] }))
	var weights mat.VecDense
	_ = weights.SolveVec(mat.NewDense(len(independent), rows, columns).T(), targets) // isSumOf checks the result

	var terms []term
	for i := range weights.Len() {
		if sign := math.Round(weights.AtVec(i)); math.Abs(sign) == 1 {
			terms = append(terms, term{feature: independent[i], sign: sign})
		}
	}
	return terms
}

// newDirection returns the unit vector that a column adds to an orthonormal basis, or nil if it adds none.
func newDirection(column []float64, basis [][]float64) []float64 {
	const rounding = 1e-5
	rest := slices.Clone(column)
	for _, direction := range basis {
		floats.AddScaled(rest, -floats.Dot(rest, direction), direction)
	}
	length := floats.Norm(rest, 2)
	if length <= rounding*floats.Norm(column, 2) {
		return nil
	}
	floats.Scale(1/length, rest)
	return rest
}

// isSumOf reports whether the terms give the target in nearly all rows, but for rounding.
func (t *Table) isSumOf(terms []term) bool {
	const rounding = 1e-3 // relative
	targets := t.Targets[:t.Ends[0]]
	typical := floats.Norm(targets, 1) / float64(len(targets))
	misses := 0
	for row, target := range targets {
		sum := 0.0
		for _, term := range terms {
			sum += term.sign * t.summand(row, term.feature)
		}
		misses += oneIf(math.Abs(sum-target) > rounding*(math.Abs(target)+typical))
		if 100*misses > len(targets) {
			return false
		}
	}
	return true
}
