// Package pareto compares points that have several losses. One dominates another if it is somewhere better,
// and nowhere worse.
package pareto

import (
	"cmp"
	"math"
	"slices"
)

// Front returns the indexes of the points that no other dominates, sorted by their losses. Equal points keep their
// order. A point has one, two or three losses, none of which is NaN.
func Front(points [][]float64) []int {
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(slices.Compare(points[i], points[j]), cmp.Compare(i, j))
	})
	// In this order only an earlier point can dominate, and the first loss has had its say.
	var front []int
	var earlier staircase
	for _, i := range order {
		repeats := len(front) > 0 && slices.Equal(points[i], points[front[len(front)-1]])
		var rest corner
		copy(rest[:], points[i][1:])
		if repeats || earlier.add(rest) {
			front = append(front, i)
		}
	}
	return front
}

type corner [2]float64

// A staircase is a front in two dimensions: along it the first loss rises, and the second falls.
type staircase []corner

// add puts a corner in, unless another is at least as good in both losses. It reports whether it did.
func (s *staircase) add(c corner) bool {
	steps := *s
	from, found := slices.BinarySearchFunc(steps, c, func(a, b corner) int { return cmp.Compare(a[0], b[0]) })
	if found && steps[from][1] <= c[1] || from > 0 && steps[from-1][1] <= c[1] {
		return false
	}
	to := from
	for to < len(steps) && steps[to][1] >= c[1] {
		to++
	}
	*s = slices.Replace(steps, from, to, c)
	return true
}

// A Box holds the points between two corners.
type Box struct{ Low, High []float64 }

// Undominated cuts the space that lies below a reference point, and that none of the points dominates, into boxes.
func Undominated(points [][]float64, reference []float64) []Box {
	if len(reference) == 0 {
		if len(points) > 0 {
			return nil
		}
		return []Box{{}}
	}
	// Between two neighbouring values of the first loss, the same points dominate in the others.
	var boxes []Box
	var passed [][]float64
	low := math.Inf(-1)
	cutAt := func(high float64) {
		high = min(high, reference[0])
		if high <= low {
			return
		}
		for _, box := range Undominated(passed, reference[1:]) {
			boxes = append(boxes, Box{Low: slices.Insert(box.Low, 0, low), High: slices.Insert(box.High, 0, high)})
		}
		low = high
	}
	for _, i := range Front(points) {
		cutAt(points[i][0])
		passed = append(passed, points[i][1:])
	}
	cutAt(reference[0])
	return boxes
}
