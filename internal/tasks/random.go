package tasks

import (
	"math/bits"
	"math/rand/v2"
)

// Each use of a seed has its own stream, so that none depends on how much another has drawn.
const (
	dataStream = iota
	testStream
	validationStream
	weightStream
	orderStream // plus the epoch

	dropoutStream = 1 << 33 // plus the epoch
)

func newSource(seed int64, stream uint64) *rand.PCG {
	const oddScramble = 0x9e3779b97f4a7c15
	return rand.NewPCG(uint64(seed+1)*oddScramble, (stream+1)*oddScramble)
}

func newRandom(seed int64, stream uint64) *rand.Rand { return rand.New(newSource(seed, stream)) }

// shuffle is written out because it runs every epoch, and rand.Shuffle's two indirect calls a row would show.
func shuffle(rows []int32, seed int64, stream uint64) {
	source := newSource(seed, stream)
	for i := len(rows) - 1; i > 0; i-- {
		j, _ := bits.Mul64(source.Uint64(), uint64(i+1))
		rows[i], rows[j] = rows[j], rows[i]
	}
}
