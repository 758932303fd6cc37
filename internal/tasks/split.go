package tasks

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/support/cores"
)

// A Split is data divided by one seed, with the preprocessing that was fitted on its training rows.
type Split struct {
	*Data
	Seed   int64
	Inputs []Input
	Target Scale // of a regression

	train, validation []int32
	places            []int32   // by feature: its column of a batch, or 0 if it has categories
	categorical       []int     // the features with categories
	categoryPlaces    [][]int32 // by feature and category, with 0 for none
	means, factors    []float32 // by column of a batch
	labels            []float32 // by row, as the loss takes them
	prepared          vec.Matrix
}

// An Input is one number that a model sees: a numeric feature, or 1 for a category and 0 for the others.
type Input struct {
	Feature  int
	Category int // -1 for a numeric feature
	Scale
	checksum float64
}

// A Scale standardizes a number as (x − Mean) / Spread. A Spread of 0 gives 0.
type Scale struct{ Mean, Spread float64 }

// preparedCells is the size up to which a split keeps its rows ready, and does not prepare each batch anew.
const preparedCells = 4 << 20

// Prepared reports whether a split of the data keeps its rows ready.
func (d *Data) Prepared() bool {
	return vec.Shape(len(d.targets), 1+d.inputs, 1).Size() <= preparedCells
}

const cellTime = 3 * time.Nanosecond

// Split divides the data for runs with this seed.
func (d *Data) Split(seed int64) *Split {
	s := &Split{Data: d, Seed: seed}
	s.train, s.validation = d.divide(seed)
	s.fitInputs()
	s.fitTarget()
	if all := vec.Shape(len(d.targets), 1+len(s.Inputs), 1); d.Prepared() {
		all.Data = vec.New(all.Size())
		cores.Share(all.Rows, time.Duration(all.Cols)*cellTime, func(from, to int) {
			for row := from; row < to; row++ {
				s.prepare(all.Data[row*all.RowStep:][:all.RowStep], row)
			}
		})
		s.prepared = all
	}
	return s
}

// Bytes is about how much memory the split holds, beyond its data.
func (s *Split) Bytes() int { return 4*len(s.prepared.Data) + 8*len(s.targets) + 64*len(s.Inputs) }

// moments are taken about a column's first value, so that a constant column has a spread of exactly 0.
type moments struct{ origin, count, sum, squares, checksum float64 }

// measure returns the moments over the training rows of some features, by category.
func (s *Split) measure(from, to int) [][]moments {
	features := s.Table.Features[from:to]
	numbers, sums := make([]moments, len(features)), make([][]moments, len(features))
	for i, feature := range features {
		if feature.Categories != nil {
			sums[i] = make([]moments, len(feature.Categories))
		}
	}
	for n, row := range s.train {
		place := float64(n)
		for i, cell := range s.Table.Row(int(row))[from:to] {
			switch x, m := float64(cell), &numbers[i]; {
			case sums[i] != nil:
				m = &sums[i][int(cell)]
				m.sum, m.checksum = m.sum+1, m.checksum+place
			case !math.IsNaN(x):
				if m.count == 0 {
					m.origin = x
				}
				x -= m.origin
				m.count, m.sum, m.squares, m.checksum = m.count+1, m.sum+x, m.squares+x*x, m.checksum+x*place
			}
		}
	}
	for i := range sums {
		if sums[i] == nil {
			sums[i] = numbers[i : i+1]
		}
	}
	return sums
}

func (s *Split) fitInputs() {
	features := s.Table.Features
	sums := make([][]moments, len(features))
	cores.Share(len(features), time.Duration(len(s.train))*cellTime, func(from, to int) { copy(sums[from:], s.measure(from, to)) })
	rows := float64(len(s.train))
	for i, feature := range features {
		for category, m := range sums[i] {
			if feature.Categories == nil {
				mean := m.sum / max(m.count, 1)
				s.Inputs = append(s.Inputs, Input{i, -1, Scale{m.origin + mean, math.Sqrt(max(0, m.squares-m.sum*mean) / rows)}, m.checksum})
			} else if share := m.sum / rows; share > 0 {
				s.Inputs = append(s.Inputs, Input{i, category, Scale{share, math.Sqrt(share * (1 - share))}, m.checksum})
			}
		}
	}
	// Ordering inputs by their values makes a run independent of the columns' order and names.
	slices.SortStableFunc(s.Inputs, func(a, b Input) int {
		return cmp.Or(cmp.Compare(a.Spread, b.Spread), cmp.Compare(a.Mean, b.Mean), cmp.Compare(a.checksum, b.checksum))
	})
	s.placeInputs()
}

func (s *Split) placeInputs() {
	for i, feature := range s.Table.Features {
		s.places, s.categoryPlaces = append(s.places, 0), append(s.categoryPlaces, make([]int32, len(feature.Categories)))
		if feature.Categories != nil {
			s.categorical = append(s.categorical, i)
		}
	}
	s.means, s.factors = vec.New(vec.Pad(1+len(s.Inputs))), vec.New(vec.Pad(1+len(s.Inputs)))
	s.factors[0] = 1
	for i, input := range s.Inputs {
		if input.Category < 0 {
			s.places[input.Feature] = int32(1 + i)
		} else {
			s.categoryPlaces[input.Feature][input.Category] = int32(1 + i)
		}
		if s.means[1+i] = float32(input.Mean); input.Spread > 1e-36 {
			s.factors[1+i] = float32(1 / input.Spread)
		}
	}
}

func (s *Split) fitTarget() {
	s.Target = Scale{0, 1}
	if s.Classes == nil {
		sum, squares := 0.0, 0.0
		for _, row := range s.train {
			sum += s.targets[row]
		}
		mean := sum / float64(len(s.train))
		for _, row := range s.train {
			squares += (s.targets[row] - mean) * (s.targets[row] - mean)
		}
		s.Target = Scale{mean, cmp.Or(math.Sqrt(squares/float64(len(s.train))), 1)}
	}
	s.labels = make([]float32, len(s.targets))
	for row, y := range s.targets {
		s.labels[row] = float32((y - s.Target.Mean) / s.Target.Spread)
	}
}

// prepare writes one row of a batch. A missing number becomes the training mean.
func (s *Split) prepare(dst []float32, row int) {
	cells := s.Table.Row(row)[:len(s.places)]
	if s.categorical != nil {
		clear(dst)
	}
	for i, place := range s.places {
		dst[place] = cells[i]
	}
	for _, i := range s.categorical {
		dst[s.categoryPlaces[i][int(cells[i])]] = 1
	}
	dst[0] = 1
	vec.Standardize(dst, s.means, s.factors)
}

func (s *Split) gather(batch vec.Matrix, targets []float32, rows []int32) {
	for i, row := range rows {
		targets[i] = s.labels[row]
	}
	if s.prepared.Data != nil {
		vec.Gather(batch, s.prepared, rows)
		return
	}
	const ahead = 6 // the processor cannot guess where the next rows lie
	for i := -ahead; i < len(rows); i++ {
		if i+ahead < len(rows) {
			vec.Prefetch(s.Table.Row(int(rows[i+ahead])))
		}
		if i >= 0 {
			s.prepare(batch.Data[i*batch.RowStep:][:batch.RowStep], int(rows[i]))
		}
	}
}
