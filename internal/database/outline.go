package database

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/record"
)

// A StepRange holds the steps from one to another, and both of those.
type StepRange struct{ From, To int64 }

// AllSteps is the range of a whole series.
var AllSteps = StepRange{From: math.MinInt64, To: math.MaxInt64}

// Outline sums up the points of a series within a range, in at most n digests of about equally many steps.
// It takes about as long at any length. In a range that is short enough, each point has its own digest.
func (r *Reader) Outline(ctx context.Context, run int64, metric string, steps StepRange, n int) ([]Digest, error) {
	stats, err := r.conn.stats(run, metric)
	if err != nil || stats.Points == 0 {
		return nil, err
	}
	steps.To = min(steps.To, stats.Last.Step)
	o := &outliner{most: max(n, 1), lastStep: steps.To}
	const inRange = `FROM digest WHERE run_id = ?1 AND name = ?2 AND detail = ?3
		AND last_step BETWEEN ?4 AND ?5 AND first_step >= ?4`
	chunks, err := r.conn.first(`SELECT count(*), min(first_step) `+inRange, run, metric, 1, steps.From, steps.To)
	if err != nil {
		return nil, err
	}
	if detail := detailFor(int(chunks.int(0)), n); detail > 0 {
		if first := chunks.int(1); first > steps.From {
			if err := r.conn.eachPoint(run, metric, StepRange{From: steps.From, To: first - 1}, o.add); err != nil {
				return nil, err
			}
		}
		query := `SELECT last_step, digests ` + inRange + ` ORDER BY last_step`
		err := r.conn.each(ctx, query, []any{run, metric, detail, steps.From, steps.To}, func(chunk row) error {
			steps.From = chunk.int(0) + 1
			encoded, _ := chunk[1].([]byte)
			return o.addEncoded(encoded)
		})
		if err != nil {
			return nil, err
		}
	}
	err = r.conn.eachPoint(run, metric, steps, o.add)
	return o.digests, cmp.Or(err, ctx.Err())
}

// detailFor returns the coarsest detail in which some chunks fill about n digests, or 0 if only their points do.
func detailFor(chunks, n int) int {
	for _, detail := range slices.Backward(details[:]) {
		if chunks > 0 && 2*chunks*detail >= n {
			return detail
		}
	}
	return 0
}

// An outliner takes digests in order, and merges those that begin in the same stretch of steps once they are too many.
type outliner struct {
	most     int
	lastStep int64
	digests  []Digest
	stride   uint64 // the steps in a stretch; 0 while nothing has been merged
}

func (o *outliner) addEncoded(encoded []byte) error {
	if len(encoded)%digestBytes != 0 {
		return errMalformed
	}
	for one := range slices.Chunk(encoded, digestBytes) {
		d := decodeDigest(one)
		o.add(&d)
	}
	return nil
}

func (o *outliner) add(d *Digest) {
	if o.stride == 0 && len(o.digests) == o.most {
		o.startMerging()
	}
	last := len(o.digests) - 1
	if o.stride > 0 && last >= 0 && o.stretchOf(&o.digests[last]) == o.stretchOf(d) {
		o.digests[last].Extend(d)
	} else {
		o.digests = append(o.digests, *d)
	}
}

func (o *outliner) startMerging() {
	unmerged := o.digests
	// Unsigned, the difference cannot overflow.
	o.stride = min(uint64(o.lastStep-unmerged[0].First.Step)/uint64(o.most), math.MaxUint64-1) + 1
	o.digests = nil
	for i := range unmerged {
		o.add(&unmerged[i])
	}
}

func (o *outliner) stretchOf(d *Digest) uint64 {
	return uint64(d.First.Step-o.digests[0].First.Step) / o.stride
}

// Neighbours returns the points just before and after a range, as far as the series has them. Within the table step it
// looks only so far, since it passes the rows of other metrics.
func (r *Reader) Neighbours(ctx context.Context, run int64, metric string, steps StepRange) ([]Digest, error) {
	reach := math.Inf(1)
	if isUsual(metric) {
		reach = 100_000
	}
	var found []Digest
	for _, clauses := range []string{
		`WHERE step < ?3 AND step > ?3 - ?5 AND ?4 IS NOT NULL ORDER BY step DESC LIMIT 1`,
		`WHERE step > ?4 AND step < ?4 + ?5 ORDER BY step LIMIT 1`,
	} {
		series, err := r.conn.readPoints(ctx, run, metric, clauses, steps.From, steps.To, reach)
		if err != nil {
			return nil, err
		}
		for i, step := range series.Steps {
			found = append(found, DigestOf(record.Point{Step: step, Value: series.Values[i]}, series.Times[i]))
		}
	}
	return found, nil
}

// Landmarks returns the digest's lowest and highest point in the order of their steps, and those of its ends that are
// asked for.
func (d *Digest) Landmarks(withFirst, withLast bool) []record.Point {
	var points []record.Point
	if d.Finite > 0 {
		points = append(points, d.Low, d.High)
	}
	if withFirst {
		points = append(points, d.First)
	}
	if withLast {
		points = append(points, d.Last)
	}
	slices.SortFunc(points, func(a, b record.Point) int { return cmp.Compare(a.Step, b.Step) })
	return slices.CompactFunc(points, func(a, b record.Point) bool { return a.Step == b.Step })
}

// Envelope returns all points of a series if there are at most n/2. Otherwise it returns the lowest and the highest of
// each of n/2 stretches, with the first and the last, so that a picture of it shows every spike.
func (r *Reader) Envelope(ctx context.Context, run int64, metric string, n int) (record.Series, error) {
	digests, err := r.Outline(ctx, run, metric, AllSteps, n/2)
	series := record.Series{Name: metric}
	for i := range digests {
		for _, p := range digests[i].Landmarks(i == 0, i == len(digests)-1) {
			series.Steps = append(series.Steps, p.Step)
			series.Values = append(series.Values, p.Value)
		}
	}
	return series, err
}

// PointsAt returns the points that a series has at some steps.
func (r *Reader) PointsAt(ctx context.Context, run int64, metric string, steps []int64) (record.Series, error) {
	return r.conn.pointsAt(ctx, run, metric, steps)
}
