package vec

import "testing"

// BenchmarkPeak repeats one tile on the same few floats, so that every core does nothing but multiply-adds.
func BenchmarkPeak(b *testing.B) {
	const rows, depth = 6, 100_000
	tile := tiles[inUse]
	b.RunParallel(func(pb *testing.PB) {
		floats := New(rows * tile.width * tile.columns)
		p := panel{
			a: floats, b: floats, c: floats,
			rows: rows, depth: depth, groups: 1, columns: tile.columns,
			aRow: 1, bColumn: tile.width,
		}
		for pb.Next() {
			p.multiply(false)
		}
	})
	b.ReportMetric(float64(2*rows*depth*tile.width*tile.columns*b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}
