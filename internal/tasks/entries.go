package tasks

import (
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/tasks/table"
)

// Of a feature's categories, a row has one. Where that leaves most inputs 0, a batch is a sparse matrix, which lists
// only the others. Its sums have the same terms in the same order, so a run's numbers are those of the dense form.

// EntryCost is how many inputs of a dense row take as long to multiply as one entry of a sparse row.
const EntryCost = 4

// Entries returns the length of a sparse row, or 0 if the data is faster in dense rows.
func (d *Data) Entries() int {
	entries := 1 + d.maxNonzeroInputs // with the bias's 1
	if EntryCost*entries > 1+d.maxInputs {
		return 0
	}
	return entries
}

// A numberColumn says where a numeric feature goes in a sparse row.
type numberColumn struct {
	feature int
	column  int32
	fill    float32 // stands for a missing number
}

// numberColumns returns them in the order of the columns.
func (s *Split) numberColumns() []numberColumn {
	var numbers []numberColumn
	for i, input := range s.Inputs {
		if input.Category == NoCategory {
			number := numberColumn{feature: input.Feature, column: int32(1 + i), fill: float32(input.Measured.Mean)}
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// prepareSparseRow is prepareDenseRow for a sparse batch. It merges the row's numbers with its 1s.
func (s *Split) prepareSparseRow(dst []float32, cells []float32) {
	var room [64]int32 // spares most tables an allocation for each row
	ones := s.appendOnes(room[:0], cells)
	slices.Sort(ones)

	entries := vec.AppendEntry(dst[:0], 0, 1)
	for _, number := range s.numbers {
		for len(ones) > 0 && ones[0] < number.column {
			entries = vec.AppendEntry(entries, ones[0], 1)
			ones = ones[1:]
		}
		x := cells[number.feature]
		if table.IsGap(x) {
			x = number.fill
		}
		entries = vec.AppendEntry(entries, number.column, (x-s.means[number.column])*s.inverseSpreads[number.column])
	}
	for _, column := range ones {
		entries = vec.AppendEntry(entries, column, 1)
	}
	clear(dst[len(entries):])
}

// appendOnes appends the columns of a row's categories and gaps, as far as the training rows have those.
func (s *Split) appendOnes(columns []int32, cells []float32) []int32 {
	for _, feature := range s.categoricalFeatures {
		if column := s.categoryColumns[feature][int(cells[feature])]; column != 0 {
			columns = append(columns, column)
		}
	}
	for _, gaps := range s.gaps {
		if gaps.column != 0 && table.IsGap(cells[gaps.feature]) {
			columns = append(columns, gaps.column)
		}
	}
	return columns
}
