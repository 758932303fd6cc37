package database

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// A Digest sums up some consecutive points of a series, with all that a picture of them needs.
type Digest struct {
	First, Last record.Point
	// Low and High are the earliest of the lowest and highest finite values. They count only if Finite is above 0.
	Low, High record.Point
	// Broken is the first point that is NaN or infinite. If there is none, its value is 0.
	Broken record.Point
	// Began and Ended are the Unix times of the first and the last point, or NaN.
	Began, Ended float64
	Finite       int64   // the number of finite values
	Mean         float64 // of those
}

// IsBroken reports whether any of the points is NaN or infinite.
func (d *Digest) IsBroken() bool { return !scalar.Finite(d.Broken.Value) }

// DigestOf returns that of one point.
func DigestOf(p record.Point, time float64) Digest {
	d := Digest{First: p, Last: p, Began: time, Ended: time}
	if !scalar.Finite(p.Value) {
		d.Broken = p
		return d
	}
	d.Low = p
	d.High = p
	d.Finite = 1
	d.Mean = p.Value
	return d
}

// Extend takes in the points that follow.
func (d *Digest) Extend(later *Digest) {
	d.Last = later.Last
	d.Ended = later.Ended
	if !d.IsBroken() {
		d.Broken = later.Broken
	}
	if later.Finite == 0 {
		return
	}
	if d.Finite == 0 || later.Low.Value < d.Low.Value {
		d.Low = later.Low
	}
	if d.Finite == 0 || later.High.Value > d.High.Value {
		d.High = later.High
	}
	d.Finite += later.Finite
	share := float64(later.Finite) / float64(d.Finite)
	d.Mean = (1-share)*d.Mean + share*later.Mean // a sum could overflow
}

// Condense merges equally many neighbours, so that at most n digests are left.
func Condense(digests []Digest, n int) []Digest {
	size := (len(digests) + n - 1) / n
	var merged []Digest
	for i := range digests {
		if i%size == 0 {
			merged = append(merged, digests[i])
		} else {
			merged[len(merged)-1].Extend(&digests[i])
		}
	}
	return merged
}

// A stored digest is its fields in order, each number in eight bytes, the lowest first.
const (
	wordBytes   = 8
	digestBytes = 14 * wordBytes
)

func encodeDigests(digests []Digest) []byte {
	encoded := make([]byte, 0, len(digests)*digestBytes)
	for i := range digests {
		d := &digests[i]
		for _, p := range [...]record.Point{d.First, d.Last, d.Low, d.High, d.Broken} {
			encoded = binary.LittleEndian.AppendUint64(encoded, uint64(p.Step))
			encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(p.Value))
		}
		encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(d.Began))
		encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(d.Ended))
		encoded = binary.LittleEndian.AppendUint64(encoded, uint64(d.Finite))
		encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(d.Mean))
	}
	return encoded
}

// decodeDigest reads the digest at the start. It does by hand what binary.Decode does ten times as slowly.
func decodeDigest(encoded []byte) Digest {
	whole := func(word int) int64 { return int64(binary.LittleEndian.Uint64(encoded[word*wordBytes:])) }
	number := func(word int) float64 { return math.Float64frombits(uint64(whole(word))) }
	point := func(word int) record.Point { return record.Point{Step: whole(word), Value: number(word + 1)} }
	return Digest{
		First: point(0), Last: point(2), Low: point(4), High: point(6), Broken: point(8),
		Began: number(10), Ended: number(11), Finite: whole(12), Mean: number(13),
	}
}

// eachPoint visits a series' points from one step to another, each as a digest.
func (c *conn) eachPoint(run int64, metric string, steps StepRange, visit func(*Digest)) error {
	query := `SELECT step, value, time FROM ` + pointsOf(metric) + ` WHERE step BETWEEN ?3 AND ?4 ORDER BY step`
	var d Digest
	return c.each(context.Background(), query, []any{run, metric, steps.From, steps.To}, func(r row) error {
		d = DigestOf(record.Point{Step: r.int(0), Value: r.float(1)}, r.float(2))
		visit(&d)
		return nil
	})
}
