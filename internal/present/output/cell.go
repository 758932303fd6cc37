package output

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
)

// JSON is a cell that holds JSON text, which the JSON format nests.
type JSON string

// A Numeral is a number as someone spelled it, such as +1 or 007. It keeps that spelling, and is no formula in CSV.
type Numeral string

// Text writes a cell in full. NaN is empty, like NULL.
func Text(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return ""
	case JSON:
		return string(cell)
	case Numeral:
		return string(cell)
	case []byte:
		return "x'" + hex.EncodeToString(cell) + "'"
	case int64:
		return strconv.FormatInt(cell, 10)
	case float64:
		if math.IsNaN(cell) {
			return ""
		}
		return strings.TrimPrefix(scalar.Text(cell), "+") // of +Inf
	default:
		return scalar.Text(cell)
	}
}

const (
	briefDigits = 6
	// largestInFull is the largest whole float that Brief does not round.
	largestInFull = 1e15
)

// Brief writes a cell for people: a fraction gets six digits.
func Brief(cell any) string {
	x, isFloat := cell.(float64)
	if !isFloat || !scalar.Finite(x) {
		return Text(cell)
	}
	if x == math.Trunc(x) && math.Abs(x) <= largestInFull {
		return Text(cell)
	}
	return strconv.FormatFloat(x, 'g', briefDigits, 64)
}

// IsNumber reports whether a cell is aligned to the right.
func IsNumber(cell any) bool {
	switch cell.(type) {
	case int, int64, float64, Numeral:
		return true
	default:
		return false
	}
}

func cellsOf(names []string) []any {
	cells := make([]any, len(names))
	for i, name := range names {
		cells[i] = name
	}
	return cells
}
