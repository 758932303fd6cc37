package sweep

import (
	"math/bits"
	"math/rand/v2"
)

var sobolMethod = Method{"sobol", "draws that cover the space evenly", func(space *Space, seed int64) search {
	return newSampler(space, seed, sobolPoints)
}}

// sobolSeeds holds, for dimensions 2 to 16, a primitive polynomial and then the first direction numbers
// that Joe and Kuo (2008) found for it.
var sobolSeeds = [][]uint32{
	{3, 1}, {7, 1, 3}, {11, 1, 3, 1}, {13, 1, 1, 1}, {19, 1, 1, 3, 3}, {25, 1, 3, 5, 13},
	{37, 1, 1, 5, 5, 17}, {41, 1, 1, 5, 5, 5}, {47, 1, 1, 7, 11, 19}, {55, 1, 1, 5, 1, 1}, {59, 1, 1, 1, 3, 11},
	{61, 1, 3, 5, 5, 31}, {67, 1, 3, 3, 9, 7, 49}, {91, 1, 1, 1, 15, 21, 21}, {97, 1, 3, 1, 13, 27, 49},
}

func sobolDirections() [][32]uint32 {
	directions := make([][32]uint32, 1+len(sobolSeeds))
	for k := range 32 {
		directions[0][k] = 1 << (31 - k)
	}
	for i, seed := range sobolSeeds {
		v, polynomial, degree := &directions[1+i], seed[0], len(seed)-1
		for k := range v {
			if k < degree {
				v[k] = seed[1+k] << (31 - k)
				continue
			}
			v[k] = v[k-degree] >> degree
			for back := 1; back <= degree; back++ {
				v[k] ^= polynomial >> (degree - back) & 1 * v[k-back]
			}
		}
	}
	return directions
}

// sobolPoints is a Sobol sequence under Owen's scrambling. Further dimensions reuse the first 16, with the points in another order.
func sobolPoints(seed uint64) points {
	directions := sobolDirections()
	return func(n, dimension int) float64 {
		index, x := uint32(n), uint32(0)
		if lap := dimension / len(directions); lap > 0 {
			index = scramble(index, ^seed+uint64(lap))
		}
		for ; index != 0; index &= index - 1 {
			x ^= directions[dimension%len(directions)][bits.TrailingZeros32(index)]
		}
		return (float64(scramble(x, seed+uint64(dimension))) + 0.5) / (1 << 32)
	}
}

// scramble flips each bit by a coin that depends on the bits above it, which keeps the points as evenly spread as they were.
func scramble(x uint32, seed uint64) uint32 {
	const odd = 0x9e3779b97f4a7c15
	flips := uint32(0)
	for bit := range 32 {
		above := (1<<32 | uint64(x)) >> (bit + 1)
		flips |= uint32(rand.NewPCG(seed*odd, above*odd).Uint64()>>63) << bit
	}
	return x ^ flips
}
