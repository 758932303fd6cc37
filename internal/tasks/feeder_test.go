package tasks

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/param"
)

func TestFeederBringsEachRowInTurn(t *testing.T) {
	for _, features := range []int{3, 40, 1100} {
		split := loadSynthetic(t, linear, param.Values{"rows": 200, "features": features}).Split(0)
		f := newFeeder(split)
		rapid.Check(t, func(r *rapid.T) {
			rows := rapid.SliceOfN(rapid.Int32Range(0, 199), 1, 300).Draw(r, "rows")
			batchSize := rapid.IntRange(1, 150).Draw(r, "batch")
			f.start(rows, batchSize)
			for batch := range slices.Chunk(rows, batchSize) {
				for chunk := range slices.Chunk(batch, chunkRows) {
					labels := f.next(len(chunk))
					for i, row := range chunk {
						isSame := slices.Equal(paddedRow(&f.inputs, i), paddedRow(&split.prepared, int(row)))
						if !isSame || labels[i] != split.labels[row] {
							r.Fatalf("row %d is not at place %d of its chunk", row, i)
						}
					}
				}
			}
		})
	}
}
