package tasks

import (
	"cmp"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/tasks/table"
)

// This file finds inputs that alone tell every row's class. The class was then mostly made from them, as "expensive"
// from a price, or they from the class.

const (
	leastTelltaleRows = 10 // of each class; with fewer it may be chance
	firstRows         = 8  // these rule out most columns
	spreadRows        = 64
)

// telltales names them. The only input of a made-up table is not one.
func (d *Data) telltales() []string {
	if d.Classes == nil || len(d.Table.Features) == 1 {
		return nil
	}
	rows := d.rowsByFile()[0]
	if slices.Min(d.countClasses(rows)) < leastTelltaleRows {
		return nil
	}
	// In a file that is sorted by class, the first rows would rule out nothing.
	spreadFirst := slices.Concat(lists.Spread(rows, spreadRows), rows)
	var names []string
	ranges := make([]classRange, len(d.Classes))
	for feature, column := range d.Table.Features {
		isTelltale := false
		if column.Categories == nil {
			isTelltale = d.thresholdsTell(spreadFirst, feature, ranges)
		} else {
			isTelltale = d.categoriesTell(rows, feature)
		}
		if isTelltale {
			names = append(names, column.Name)
		}
	}
	return names
}

// A classRange holds the values of one input in one class.
type classRange struct{ low, high float32 }

// thresholdsTell reports whether each class has a range of the feature to itself. It overwrites the ranges.
func (d *Data) thresholdsTell(rows []int32, feature int, ranges []classRange) bool {
	infinity := float32(math.Inf(1))
	for class := range ranges {
		ranges[class] = classRange{low: infinity, high: -infinity}
	}
	nextLook := firstRows
	for i, row := range rows {
		cell := d.Table.Row(int(row))[feature]
		if table.IsGap(cell) {
			return false
		}
		r := &ranges[d.classOf(row)]
		r.low = min(r.low, cell)
		r.high = max(r.high, cell)
		if i == nextLook {
			if overlap(ranges) {
				return false
			}
			nextLook *= 2
		}
	}
	return !overlap(ranges)
}

func overlap(ranges []classRange) bool {
	sorted := slices.Clone(ranges)
	slices.SortFunc(sorted, func(a, b classRange) int { return cmp.Compare(a.low, b.low) })
	for i := 1; i < len(sorted); i++ {
		if sorted[i].low <= sorted[i-1].high {
			return true
		}
	}
	return false
}

// categoriesTell reports whether each category of the feature has one class.
func (d *Data) categoriesTell(rows []int32, feature int) bool {
	classOf := map[float32]int{}
	labels := make([]int, len(d.Classes)) // by class
	for _, row := range rows {
		category := d.Table.Row(int(row))[feature]
		class, isKnown := classOf[category]
		if isKnown && class != d.classOf(row) {
			return false
		}
		if !isKnown {
			classOf[category] = d.classOf(row)
			labels[d.classOf(row)]++
		}
	}
	for class, count := range d.countClasses(rows) {
		if count < table.MinRowsPerLabel*labels[class] {
			return false
		}
	}
	return true
}
