package arrange

import (
	"math"

	"github.com/sweep/sweep/internal/tasks/table"
)

// This file tells rows that were copied from rows that agree by chance, as they do in a table of few values.

const (
	// quickFeatures is how many features are compared first. In most tables they already tell all rows apart.
	quickFeatures = 8
	// testedColumns bounds the work on a wide table.
	testedColumns = 24
)

// findCopies returns each row's first copy, or nil unless there are more copies than chance explains.
func findCopies(t *table.Table) []int32 {
	features := len(t.Features)
	if !mayHaveCopies(t) {
		return nil
	}
	hashes := make([]uint64, t.Ends[0])
	for row := range hashes {
		hashes[row] = hashRow(t, row, features)
	}
	copies := countPairs(hashes)
	if copies == 0 {
		return nil
	}

	rows := float64(len(hashes))
	allPairs := rows * (rows - 1) / 2
	agreement := 1.0 // the chance that two rows agree in the tested columns, if those were independent
	cells := make([]uint64, len(hashes))
	others := make([]uint64, len(hashes))
	hasNearCopies := false
	columns := 1 + features
	tested := min(columns, testedColumns)
	for i := range tested {
		for row, hash := range hashes {
			cells[row] = hashColumn(t, row, i*columns/tested)
			others[row] = hash - cells[row]
		}
		hasNearCopies = hasNearCopies || countPairs(others) >= 2*copies
		agreement *= countPairs(cells) / allPairs
	}
	expected := allPairs * math.Pow(agreement, float64(columns)/float64(tested))
	// Where the usual row has twins by chance, keeping them together would validate only on values never seen.
	if expected > rows || copies < mostByChance(expected, hasNearCopies) {
		return nil
	}
	return table.FirstRows(hashes)
}

// mayHaveCopies is a quick test. In a long table it samples by hash, which keeps a row's copies together,
// and so overlooks only a number of copies that is too small to matter.
func mayHaveCopies(t *table.Table) bool {
	const sampleRows = 50_000
	features := min(len(t.Features), quickFeatures)
	highest := math.MaxUint64 / uint64(1+t.Ends[0]/sampleRows)
	var sample []uint64
	for row := range t.Ends[0] {
		if hash := hashRow(t, row, features); hash <= highest {
			sample = append(sample, hash)
		}
	}
	return countPairs(sample) > 0
}

// mostByChance returns the pairs of copies that chance explains, from those expected of independent columns.
// Columns that go together make many more, and then also many pairs that differ in just one column.
func mostByChance(expected float64, hasNearCopies bool) float64 {
	const (
		deviations       = 4
		looseFactor      = 1.5
		correlatedFactor = 1e5
	)
	if hasNearCopies {
		return correlatedFactor * expected
	}
	return max(expected+deviations*math.Sqrt(expected), looseFactor*expected)
}

// hashRow hashes the target and the first features. It is the sum of their hashes, so one can be taken out.
func hashRow(t *table.Table, row, features int) uint64 {
	hash := hashColumn(t, row, 0)
	for feature, cell := range t.Row(row)[:features] {
		hash += hashCell(1+feature, float64(cell))
	}
	return hash
}

// hashColumn hashes one cell. Column 0 is the target, and the features follow.
func hashColumn(t *table.Table, row, column int) uint64 {
	if column == 0 {
		return hashCell(0, t.Targets[row])
	}
	return hashCell(column, float64(t.Row(row)[column-1]))
}

// hashCell uses the mixing function of SplitMix64.
func hashCell(column int, value float64) uint64 {
	x := math.Float64bits(value) + uint64(column+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// countPairs counts the pairs of rows with the same hash.
func countPairs(hashes []uint64) float64 {
	earlier := make([]int32, len(hashes))
	pairs := 0.0
	for _, first := range table.FirstRows(hashes) {
		pairs += float64(earlier[first])
		earlier[first]++
	}
	return pairs
}
