package search

import (
	"math/bits"
	"math/rand/v2"

	"github.com/sweep/sweep/space"
)

func newSobol(s *space.Space, seed int64) Search {
	return newSampler(s, seed, sobolSequence)
}

// sobolTable holds, for dimensions 2 to 16, a primitive polynomial and then the first direction numbers
// that Joe and Kuo (2008) found for it.
var sobolTable = [][]uint32{
	{3, 1}, {7, 1, 3}, {11, 1, 3, 1}, {13, 1, 1, 1}, {19, 1, 1, 3, 3}, {25, 1, 3, 5, 13},
	{37, 1, 1, 5, 5, 17}, {41, 1, 1, 5, 5, 5}, {47, 1, 1, 7, 11, 19}, {55, 1, 1, 5, 1, 1}, {59, 1, 1, 1, 3, 11},
	{61, 1, 3, 5, 5, 31}, {67, 1, 3, 3, 9, 7, 49}, {91, 1, 1, 1, 15, 21, 21}, {97, 1, 3, 1, 13, 27, 49},
}

// directions holds one dimension's direction number for each bit of a point's index.
type directions [32]uint32

func sobolDirections() []directions {
	var first directions
	for k := range first {
		first[k] = 1 << (31 - k)
	}
	all := []directions{first}
	for _, row := range sobolTable {
		all = append(all, directionsOf(row[0], row[1:]))
	}
	return all
}

// directionsOf continues the initial direction numbers by the polynomial's recurrence.
func directionsOf(polynomial uint32, initial []uint32) directions {
	var v directions
	degree := len(initial)
	for k, number := range initial {
		v[k] = number << (31 - k)
	}
	for k := degree; k < len(v); k++ {
		v[k] = v[k-degree] >> degree
		for back := 1; back <= degree; back++ {
			coefficient := (polynomial >> (degree - back)) & 1
			v[k] ^= coefficient * v[k-back]
		}
	}
	return v
}

// sobolSequence is a Sobol sequence under Owen's scrambling.
// Further dimensions reuse the first 16, with the points in another order.
func sobolSequence(seed uint64) sequence {
	all := sobolDirections()
	return func(n, dimension int) float64 {
		index := uint32(n)
		if lap := dimension / len(all); lap > 0 {
			index = scramble(index, ^seed+uint64(lap))
		}
		var x uint32
		for ; index != 0; index &= index - 1 { // each bit that is set
			x ^= all[dimension%len(all)][bits.TrailingZeros32(index)]
		}
		return (float64(scramble(x, seed+uint64(dimension))) + 0.5) / (1 << 32)
	}
}

// scramble flips each bit by a coin that depends on the bits above it, which keeps the points evenly spread.
func scramble(x uint32, seed uint64) uint32 {
	const odd = 0x9e3779b97f4a7c15
	var flips uint32
	for bit := range 32 {
		above := (1<<32 | uint64(x)) >> (bit + 1)
		coin := rand.NewPCG(seed*odd, above*odd).Uint64() >> 63
		flips |= uint32(coin) << bit
	}
	return x ^ flips
}
