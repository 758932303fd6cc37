package tasks

import (
	"cmp"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/vec"
)

// A Split is data divided by one seed, with the preprocessing that was fitted on its training rows.
type Split struct {
	*Data
	Seed   int64
	Inputs []Input
	Target Scale // of a regression

	train, validation []int32
	places            [][]int   // by feature and category: the column of a batch, or 0 for none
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

// Split divides the data for runs with this seed.
func (d *Data) Split(seed int64) *Split {
	s := &Split{Data: d, Seed: seed}
	s.train, s.validation = d.divide(seed)
	s.fitInputs()
	s.fitTarget()
	if all := vec.Shape(len(d.targets), 1+len(s.Inputs), 1); all.Size() <= preparedCells {
		all.Data = vec.New(all.Size())
		for row := range all.Rows {
			s.prepare(all.Data[row*all.RowStep:][:all.RowStep], row)
		}
		s.prepared = all
	}
	return s
}

// Bytes is about how much memory the split holds, beyond its data.
func (s *Split) Bytes() int { return 4*len(s.prepared.Data) + 8*len(s.targets) + 64*len(s.Inputs) }

type moments struct{ count, sum, squares, checksum float64 }

func (s *Split) fitInputs() {
	features := s.Table.Features
	sums := make([][]moments, len(features))
	for i, feature := range features {
		sums[i] = make([]moments, max(1, len(feature.Categories)))
	}
	// Sums are taken about a column's first value, so that a constant column has a spread of exactly 0.
	origins := make([]float64, len(features))
	for n, row := range s.train {
		for i, cell := range s.Table.Row(int(row)) {
			switch x, m := float64(cell), &sums[i][0]; {
			case features[i].Categories != nil:
				m = &sums[i][int(cell)]
				m.sum, m.checksum = m.sum+1, m.checksum+float64(n)
			case !math.IsNaN(x):
				if m.count == 0 {
					origins[i] = x
				}
				x -= origins[i]
				*m = moments{m.count + 1, m.sum + x, m.squares + x*x, m.checksum + x*float64(n)}
			}
		}
	}
	rows := float64(len(s.train))
	for i, feature := range features {
		for category, m := range sums[i] {
			if feature.Categories == nil {
				mean := m.sum / max(m.count, 1)
				s.Inputs = append(s.Inputs, Input{i, -1, Scale{origins[i] + mean, math.Sqrt(max(0, m.squares-m.sum*mean) / rows)}, m.checksum})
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
	for _, feature := range s.Table.Features {
		s.places = append(s.places, make([]int, max(1, len(feature.Categories))))
	}
	s.means, s.factors = vec.New(vec.Pad(1+len(s.Inputs))), vec.New(vec.Pad(1+len(s.Inputs)))
	s.factors[0] = 1
	for i, input := range s.Inputs {
		s.places[input.Feature][max(input.Category, 0)], s.means[1+i] = 1+i, float32(input.Mean)
		if input.Spread > 1e-36 {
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
	clear(dst)
	for i, x := range s.Table.Row(row) {
		if places := s.places[i]; s.Table.Features[i].Categories == nil {
			dst[places[0]] = x
		} else {
			dst[places[int(x)]] = 1
		}
	}
	dst[0] = 1
	vec.Standardize(dst, s.means, s.factors)
}

func (s *Split) gather(batch vec.Matrix, targets []float32, rows []int32) {
	for i, row := range rows {
		if targets[i] = s.labels[row]; s.prepared.Data == nil {
			s.prepare(batch.Data[i*batch.RowStep:][:batch.RowStep], int(row))
		}
	}
	if s.prepared.Data != nil {
		vec.Gather(batch, s.prepared, rows)
	}
}
