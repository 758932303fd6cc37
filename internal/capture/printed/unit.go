package printed

import (
	"slices"
	"strconv"
	"strings"
)

// This file keeps a series in the unit in which it was first printed. That is the one in which its user thinks,
// and writes limits. The database compares the units of different runs.

// A dimension is what a unit measures.
type dimension int

const (
	plainNumber dimension = iota
	duration              // in seconds
	storage               // in bytes
	multiple              // such as k and M
	rate                  // in items a second
)

// A unit is factor × 10^exponent of its dimension's base.
type unit struct {
	name      string
	dimension dimension
	factor    float64
	exponent  int
	// item is what a rate counts, or what a duration is the time for, as in s/it.
	item string
}

var units = listUnits()

func listUnits() map[string]unit {
	all := map[string]unit{}
	add := func(spellings string, d dimension, factor float64, exponent int) {
		names := strings.Fields(spellings)
		for _, spelling := range names {
			all[spelling] = unit{name: names[0], dimension: d, factor: factor, exponent: exponent}
		}
	}
	add("ns nsec nanosecond nanoseconds", duration, 1, -9)
	add("us µs μs usec microsecond microseconds", duration, 1, -6)
	add("ms msec millis millisecond milliseconds", duration, 1, -3)
	add("s sec secs second seconds", duration, 1, 0)
	add("min mins minute minutes", duration, 60, 0)
	add("h hr hrs hour hours", duration, 3600, 0)
	add("day days", duration, 24*3600, 0)
	add("bytes byte", storage, 1, 0)
	for i, prefix := range []string{"K", "M", "G", "T"} {
		exponent := 3 * (i + 1)
		lower := strings.ToLower(prefix)
		add(prefix+"B "+prefix+"b "+lower+"B "+lower+"b", storage, 1, exponent)
		add(prefix+"iB "+lower+"ib", storage, float64(int64(1)<<(10*(i+1))), 0)
		for _, base := range []string{"", "FLOPs", "FLOPS", "Flops", "FLOP", "MACs", "Mac", "Hz", "bps"} {
			add(prefix+" "+prefix+base, multiple, 1, exponent)
		}
	}
	add("K k kHz kbps thousand", multiple, 1, 3)
	add("M million", multiple, 1, 6)
	add("G billion", multiple, 1, 9)
	return all
}

// unitNamedIn returns the unit that ends a name such as latency_ms, or none. The "s" of tokens/s is a rate's.
func unitNamedIn(name string, parts []string) unit {
	if len(parts) < 2 || strings.Contains(name, "/"+parts[len(parts)-1]) || slices.Contains(parts, "per") {
		return unit{}
	}
	last := parts[len(parts)-1]
	if last == "min" || last == "h" || last == "k" { // as in latency_min and top_k
		return unit{}
	}
	if last == "m" || last == "g" { // as in params_M
		last = strings.ToUpper(last)
	}
	return units[last]
}

// asNamed returns a value in the unit that its name asks for, if it does. That then goes without saying.
func (a amount) asNamed(name *word) (float64, unit) {
	if name.unit.dimension == duration && a.unit.dimension == rate {
		a = a.inverted()
	}
	if name.unit.dimension == a.unit.dimension {
		return a.unit.in(name.unit, a.value), unit{}
	}
	return a.value, a.unit
}

var (
	ones    = unit{dimension: multiple, factor: 1}
	percent = unit{name: "%"}
)

// convert puts a report's value in the curve's unit.
func (c *curve) convert(r *report) {
	c.orient(r)
	given := r.unit
	if given.dimension == plainNumber && c.unit.dimension == multiple {
		given = ones
	}
	switch {
	case c.unit.dimension == plainNumber && given.dimension == multiple && c.started:
		r.value = given.in(ones, r.value)
	case c.unit.dimension == plainNumber && given.dimension != plainNumber:
		c.unit = given
	case given.dimension != plainNumber && given.dimension == c.unit.dimension:
		r.value = given.in(c.unit, r.value)
	case r.percent && c.unit.dimension == plainNumber:
		c.unit = percent
	}
}

// in converts a value to another unit of its dimension. It shifts the decimal digits, so that 900 us is exactly 0.9 ms.
func (u unit) in(target unit, value float64) float64 {
	if u == target {
		return value
	}
	value = value * u.factor / target.factor
	digits, exponent, finite := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
	if !finite || u.exponent == target.exponent {
		return value
	}
	power, _ := strconv.Atoi(exponent)
	value, _ = strconv.ParseFloat(digits+"e"+strconv.Itoa(power+u.exponent-target.exponent), 64)
	return value
}
