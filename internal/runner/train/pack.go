package train

import (
	"cmp"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/sweep"
)

// A kin is the attempts that could train in one pack.
type kin struct {
	key      kinKey
	attempts []*sweep.Attempt
	packs    int
	cost     int // of them all, in arbitrary units
}

type kinKey struct {
	seed      int64
	shape     tasks.Shape
	optimizer string
	epochs    int
}

// Pack groups runs that see the same batches. How it does so changes the speed, but never a run's numbers.
func (r *Runner) Pack(attempts []*sweep.Attempt, workers int) [][]*sweep.Attempt {
	var kins []*kin
	byKey := map[kinKey]*kin{}
	for _, a := range attempts {
		key := kinKey{a.Seed, tasks.ShapeOf(a.Params), a.Params.String("optimizer"), a.Params.Int("epochs")}
		if byKey[key] == nil {
			byKey[key] = &kin{key: key}
			kins = append(kins, byKey[key])
		}
		byKey[key].attempts = append(byKey[key].attempts, a)
	}
	total := 0
	for _, k := range kins {
		r.subjects[attempts[0].Problem].plan(k)
		total += k.cost
	}
	// Packs of one seed follow each other to share its split. Long ones go first, so that none is left for last.
	slices.SortStableFunc(kins, func(a, b *kin) int {
		return cmp.Or(cmp.Compare(a.key.seed, b.key.seed), cmp.Compare(b.cost/b.packs, a.cost/a.packs))
	})
	var packs [][]*sweep.Attempt
	for _, k := range kins {
		packs = append(packs, k.cut(total, workers)...)
	}
	// The writer is idle until a pack ends, so one worker does its first pack in two parts.
	if first, starter := packs[0], 4*vec.Width(); len(packs) > workers && len(first) >= 2*starter {
		packs[0] = first[:starter]
		packs = slices.Insert(packs, workers, first[starter:])
	}
	return packs
}

const (
	largeDataCells = 1 << 18  // above this, rows are gathered from slower memory
	cachedWeights  = 32 << 10 // with more, lanes are so far out of the cache that they take a third longer
	packFloats     = 4 << 20  // bounds each of a wide pack's arrays
)

// plan chooses between lanes and one run at a time, by the register operations that each takes for a row.
func (s *subject) plan(k *kin) {
	sizes, weights, n := s.Sizes(s.data, k.key.shape), s.weights(k.key.shape), len(k.attempts)
	outputs, overhead := sizes[len(sizes)-1], 8+sizes[0]/8+100*len(sizes)/cmp.Or(k.key.shape.Batch, 64)
	if s.data != nil && !s.data.Prepared() {
		overhead += 2 * sizes[0]
	}
	alone, perRegister := overhead+2*outputs, weights+12*outputs
	for i, units := range sizes[1:] {
		alone += (1 + sizes[i]) * vec.Lanes(units) / vec.Width()
	}
	together := perRegister*vec.Lanes(n)/vec.Width() + overhead
	if weights > cachedWeights {
		together += together / 3
	}
	if k.packs, k.cost = n, alone*n; together < k.cost {
		lanes := s.lanes(sizes, perRegister, overhead)
		k.packs, k.cost = (n+lanes-1)/lanes, together
	}
	updates := 1 + 12/float64(cmp.Or(k.key.shape.Batch, 1<<20))
	k.cost = int(float64(k.cost*k.key.epochs) * updates)
}

// lanes returns a width at which a pack's overhead no longer matters. A narrow pack fits the cache, which counts
// most for hidden layers, and keeps the writer supplied.
func (s *subject) lanes(sizes []int, perRegister, overhead int) int {
	most, enough := 128, 40*overhead
	if s.data != nil && len(s.data.Table.Targets)*sizes[0] > largeDataCells {
		most = 256
	}
	if len(sizes) > 2 {
		enough = 16 * overhead
	}
	lanes := vec.Width()
	for work := perRegister; work < enough && lanes < most && 2*lanes*perRegister <= packFloats; work *= 2 {
		lanes *= 2
	}
	return lanes
}

// cut divides the kin into whole registers of lanes. One that is much of the work is spread evenly over the workers.
func (k *kin) cut(total, workers int) (packs [][]*sweep.Attempt) {
	n, count := len(k.attempts), k.packs
	registers := vec.Lanes(n) / vec.Width()
	if k.cost > total/workers {
		count = max(count, min((count+workers-1)/workers*workers, registers))
	}
	if k.cost == total {
		count = max(count, min(workers, n))
	}
	unit, units := vec.Width(), registers
	if count > registers {
		unit, units = 1, n
	}
	for i := range count {
		packs = append(packs, k.attempts[i*units/count*unit:min((i+1)*units/count*unit, n)])
	}
	return packs
}
