package analysis

import "math"

// Budgets returns, for each group, the expected best result among n of its configs drawn at random.
// A config without a result counts as the block's worst.
func (b *Block) Budgets(by *Param) (curves []Curve) {
	for _, g := range b.GroupBy(by) {
		if b.Ranked == 0 || len(curves) == MaxLines {
			break
		}
		values := make([]float64, len(g.Members))
		for i, member := range g.Members {
			values[i] = b.Configs[min(member, b.Ranked-1)].Value
		}
		curve := Curve{Name: g.Name}
		for n := 1; ; n = min(max(n+1, int(math.Round(float64(n)*1.15))), len(values)) {
			if curve.Steps, curve.Mean = append(curve.Steps, float64(n)), append(curve.Mean, ExpectedBest(values, n)); n == len(values) {
				break
			}
		}
		curves = append(curves, curve)
	}
	return curves
}

// ExpectedBest is the mean, over all ways to pick n of the values without replacement, of the best one picked.
// The values are sorted best first. The i-th is the best picked with probability C(N−i, n−1) / C(N, n).
func ExpectedBest(values []float64, n int) (expected float64) {
	chance := float64(n) / float64(len(values))
	for i := 0; i <= len(values)-n && chance > 1e-300; i++ {
		expected += chance * values[i]
		rest := float64(len(values) - 1 - i)
		chance *= (rest - float64(n-1)) / max(rest, 1)
	}
	return expected
}
