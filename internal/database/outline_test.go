package database_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
)

// A longRun is a run with a copy of what its series should hold.
type longRun struct {
	*testkit.Lab
	db     *database.DB
	id     int64
	random *rand.Rand
	points map[string]map[int64]float64
}

func newLongRun(t *testing.T, seed uint64) *longRun {
	l := &longRun{Lab: testkit.NewLab(t), random: rand.New(rand.NewPCG(seed, 0))}
	l.points = map[string]map[int64]float64{}
	l.db = l.Open()
	sweep, err := l.db.Track("long", nil)
	testkit.Check(t, err)
	run, err := l.db.TrackRun(sweep, nil, nil)
	testkit.Check(t, err)
	l.id = run.ID
	return l
}

func (l *longRun) report(name string, from, to, stride int64, replaces bool) {
	if replaces || l.points[name] == nil {
		l.points[name] = map[int64]float64{}
	}
	series := record.Series{Name: name, Replaces: replaces}
	for step := from; step < to; step += stride {
		value := l.random.NormFloat64()
		if l.random.IntN(3000) == 0 {
			value = math.NaN()
		}
		series.Steps = append(series.Steps, step)
		series.Values = append(series.Values, value)
		l.points[name][step] = value
	}
	testkit.Check(l, l.db.Write(record.Event{Run: l.id, Series: []record.Series{series}}))
}

// checkOutlines compares outlines of random ranges with the points themselves.
func (l *longRun) checkOutlines() {
	r := l.Reader()
	for name, points := range l.points {
		all := slices.Sorted(maps.Keys(points))
		for _, n := range []int{1, 7, 40, 300} {
			within := database.StepRange{From: l.random.Int64N(9000) - 3000, To: 9000 + l.random.Int64N(30_000)}
			digests, err := r.Outline(l.Context(), l.id, name, within, n)
			testkit.Check(l, err)
			left := slices.DeleteFunc(slices.Clone(all), func(s int64) bool { return s < within.From || s > within.To })
			for _, d := range digests {
				end := slices.Index(left, d.Last.Step) + 1
				l.checkDigest(d, left[:end], points)
				left = left[end:]
			}
			if len(left) > 0 || len(digests) > n {
				l.Fatalf("%s in %v: %d of %d digests leave %d points out", name, within, len(digests), n, len(left))
			}
		}
	}
}

func (l *longRun) checkDigest(d database.Digest, steps []int64, points map[int64]float64) {
	var finite []float64
	sum := 0.0
	for _, step := range steps {
		if !math.IsNaN(points[step]) {
			finite = append(finite, points[step])
			sum += points[step]
		}
	}
	isRight := d.First.Step == steps[0] && d.Finite == int64(len(finite)) && d.IsBroken() == (len(finite) < len(steps))
	if len(finite) > 0 {
		isRight = isRight && points[d.Low.Step] == slices.Min(finite) && d.High.Value == slices.Max(finite) &&
			math.Abs(d.Mean-sum/float64(len(finite))) < 1e-9
	}
	if !isRight {
		l.Fatalf("%+v does not sum up the steps from %d to %d", d, steps[0], steps[len(steps)-1])
	}
}

func TestAnOutlineAgreesWithThePointsHoweverTheyCame(t *testing.T) {
	for seed := range uint64(3) {
		l := newLongRun(t, seed)
		for from := int64(0); from < 24_000; from += 3000 {
			l.report("loss", from, from+3000, 1, false)
			l.report("val_loss", from, from+3000, 700, false)
			l.report("reward", from, from+3000, 2, false)
			l.report("reward", from+2998, from+3000, 2, false) // its last point again
		}
		l.Expect(`SELECT name, count(*) FROM digest WHERE detail = 1 GROUP BY 1`,
			"[[loss 23] [reward 11] [val_loss 23]]")
		l.checkOutlines()
		for range 6 {
			name := []string{"loss", "val_loss", "reward"}[l.random.IntN(3)]
			from := l.random.Int64N(20_000)
			l.report(name, from, from+1+l.random.Int64N(9000), 1+l.random.Int64N(3), l.random.IntN(4) == 0)
			l.checkOutlines()
		}
		testkit.Check(t, l.db.Write(record.Event{Run: l.id, End: new(record.EndOf(nil))}))
		l.checkOutlines()
	}
}

func TestAShortRunHasNoDigests(t *testing.T) {
	l := newLongRun(t, 0)
	l.report("loss", 0, 4000, 1, false)
	l.Expect(`SELECT count(*) FROM digest`, "[[0]]")
	l.checkOutlines()
}
