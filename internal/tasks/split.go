package tasks

import (
	"time"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/support/cores"
	"github.com/sweep/sweep/internal/tasks/table"
)

// A Split is data divided by one seed, with the preprocessing that was fitted on its training rows.
type Split struct {
	*Data
	Seed   int64
	Inputs []Input
	Target Scale // of a regression

	train      []int32
	validation []int32

	// Column 0 of a batch holds the bias's 1, and column 1+i holds Inputs[i].
	// Cells that have no column of their own are written to column 0, before the 1 is.
	featureColumns      []int32   // by feature; 0 if it has categories
	categoryColumns     [][]int32 // by feature and category; 0 if no training row has the category
	categoricalFeatures []int
	gaps                []gapColumns
	numbers             []numberColumn // only for sparse rows
	isSparse            bool
	means               []float32 // by column
	inverseSpreads      []float32 // by column

	labels   []float32  // by row, as the loss takes them
	prepared vec.Matrix // every row as a batch holds it; without data if the rows are too many
}

// gapColumns says what becomes of a numeric feature's missing cells.
type gapColumns struct {
	feature int
	column  int32   // that says "missing"; 0 if no training row lacks the number
	mean    float32 // that stands for the number
}

// Up to these sizes a split keeps its rows ready, and does not prepare each batch anew. Wide rows are worth more
// memory: their cells are put in order outside the first-level cache, and for packs that have few runs.
const (
	maxPreparedCells     = 4 << 20
	maxPreparedWideCells = 16 << 20
	minWideRowFloats     = 4096
)

// timePerCell is about how long one cell takes to measure or to prepare.
const timePerCell = 3 * time.Nanosecond

// Prepared reports whether a split of the data keeps its rows ready.
func (d *Data) Prepared() bool {
	all := vec.Shape(len(d.targets), d.RowFloats(d.maxInputs), 1)
	if all.Cols >= minWideRowFloats {
		return all.Size() <= maxPreparedWideCells
	}
	return all.Size() <= maxPreparedCells
}

// RowFloats returns the width of a batch, for a split with so many inputs.
func (d *Data) RowFloats(inputs int) int {
	if entries := d.Entries(); entries > 0 {
		return entries * vec.EntryFloats
	}
	return 1 + inputs
}

// Split divides the data for runs with this seed.
func (d *Data) Split(seed int64) *Split {
	s := &Split{Data: d, Seed: seed}
	s.train, s.validation = d.trainAndValidationRows(seed)
	s.Inputs = fitInputs(d.Table, s.train, d.unscaled)
	s.assignColumns()
	s.isSparse = d.Entries() > 0
	if s.isSparse {
		s.numbers = s.numberColumns()
	}

	s.Target = Scale{Mean: 0, Spread: 1}
	if d.Classes == nil {
		s.Target = fitTarget(d.targets, s.train)
	}
	s.labels = make([]float32, len(d.targets))
	for row, target := range d.targets {
		s.labels[row] = float32((target - s.Target.Mean) / s.Target.Spread)
	}

	if d.Prepared() {
		s.prepared = s.prepareAllRows()
	}
	return s
}

// Bytes is about how much memory the split holds, beyond its data.
func (s *Split) Bytes() int {
	const (
		bytesPerCell  = 4
		bytesPerRow   = 8 // its label and its index
		bytesPerInput = 80
	)
	return bytesPerCell*len(s.prepared.Data) + bytesPerRow*len(s.targets) + bytesPerInput*len(s.Inputs)
}

// minSpread is the spread at or below which an input counts as constant, since its inverse could overflow float32.
const minSpread = 1e-36

// assignColumns fills the look-up tables that prepareRow uses.
func (s *Split) assignColumns() {
	features := s.Table.Features
	s.featureColumns = make([]int32, len(features))
	s.categoryColumns = make([][]int32, len(features))
	for i, feature := range features {
		if feature.Categories != nil {
			s.categoricalFeatures = append(s.categoricalFeatures, i)
			s.categoryColumns[i] = make([]int32, len(feature.Categories))
		}
	}

	width := vec.Pad(1 + len(s.Inputs))
	s.means = vec.New(width)
	s.inverseSpreads = vec.New(width)
	s.inverseSpreads[0] = 1
	missingColumns := make([]int32, len(features))
	for i, input := range s.Inputs {
		column := int32(1 + i)
		switch input.Category {
		case NoCategory:
			s.featureColumns[input.Feature] = column
		case Gap:
			missingColumns[input.Feature] = column
		default:
			s.categoryColumns[input.Feature][input.Category] = column
		}
		s.means[column] = float32(input.Mean)
		if input.Spread > minSpread {
			s.inverseSpreads[column] = float32(1 / input.Spread)
		}
	}
	for _, input := range s.Inputs {
		if input.Category == NoCategory && s.firstGaps[input.Feature] != noGap {
			gaps := gapColumns{feature: input.Feature, column: missingColumns[input.Feature]}
			gaps.mean = float32(input.Measured.Mean)
			s.gaps = append(s.gaps, gaps)
		}
	}
}

func (s *Split) prepareAllRows() vec.Matrix {
	all := vec.Shape(len(s.targets), s.RowFloats(len(s.Inputs)), 1)
	all.Data = vec.Reserve(all.Size())
	cores.Share(all.Rows, time.Duration(all.Cols)*timePerCell, func(from, to int) {
		for row := from; row < to; row++ {
			s.prepareRow(paddedRow(&all, row), row)
		}
	})
	return all
}

func paddedRow(m *vec.Matrix, row int) []float32 {
	return m.Data[row*m.RowStep : (row+1)*m.RowStep]
}

// prepareRow writes a row of the table as a row of a batch. A missing number becomes the training mean.
func (s *Split) prepareRow(dst []float32, row int) {
	if s.isSparse {
		s.prepareSparseRow(dst, s.Table.Row(row))
	} else {
		s.prepareDenseRow(dst, s.Table.Row(row))
	}
}

func (s *Split) prepareDenseRow(dst, cells []float32) {
	cells = cells[:len(s.featureColumns)] // the length spares the loop a bounds check
	if s.categoricalFeatures != nil || s.gaps != nil {
		clear(dst)
	}
	for feature, column := range s.featureColumns {
		dst[column] = cells[feature]
	}
	for _, feature := range s.categoricalFeatures {
		category := int(cells[feature])
		dst[s.categoryColumns[feature][category]] = 1
	}
	for _, gaps := range s.gaps {
		if table.IsGap(cells[gaps.feature]) {
			dst[s.featureColumns[gaps.feature]] = gaps.mean
			dst[gaps.column] = 1
		}
	}
	dst[0] = 1
	vec.Standardize(dst, s.means, s.inverseSpreads)
}

// prefetchDistance is how many rows ahead gather asks for, since the processor cannot guess where shuffled rows lie.
const prefetchDistance = 6

// gather writes some rows to the start of batch, and their labels to the start of labels.
func (s *Split) gather(batch vec.Matrix, labels []float32, rows []int32) {
	for i, row := range rows {
		labels[i] = s.labels[row]
	}
	if s.prepared.Data != nil {
		vec.Gather(batch, s.prepared, rows)
		return
	}
	for _, row := range rows[:min(prefetchDistance, len(rows))] {
		vec.Prefetch(s.Table.Row(int(row)))
	}
	for i, row := range rows {
		if i+prefetchDistance < len(rows) {
			vec.Prefetch(s.Table.Row(int(rows[i+prefetchDistance])))
		}
		s.prepareRow(paddedRow(&batch, i), int(row))
	}
}
