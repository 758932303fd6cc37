package analysis

import "math"

// budgetGrowth is the ratio of one budget on a curve to the one before.
const budgetGrowth = 1.15

// Budgets returns, for each group, the expected best result among n of its configs drawn at random.
// A config without a result counts as the block's worst. A group with no result at all has no curve.
func (b *Block) Budgets(by *Param) []Curve {
	if b.Ranked == 0 {
		return nil
	}
	worst := b.Configs[b.order()[b.Ranked-1]].Value
	var curves []Curve
	for _, group := range atMost(MaxLines, b.GroupBy(by)) {
		if !b.isRanked(group.Members[0]) {
			continue
		}
		values := make([]float64, len(group.Members))
		for place, i := range group.Members {
			values[place] = worst
			if b.isRanked(i) {
				values[place] = b.Configs[i].Value
			}
		}
		curves = append(curves, budgetCurve(group.Name, values))
	}
	return curves
}

func budgetCurve(name string, values []float64) Curve {
	curve := Curve{Name: name}
	for n := 0; n < len(values); {
		grown := int(math.Round(float64(n) * budgetGrowth))
		n = min(max(n+1, grown), len(values))
		curve.Steps = append(curve.Steps, float64(n))
		curve.Mean = append(curve.Mean, expectedBest(values, n))
	}
	return curve
}

// expectedBest is the mean, over all ways to pick n of the values without replacement, of the best one picked.
// The values are sorted best first. The i-th is the best picked with probability C(N−i, n−1) / C(N, n).
func expectedBest(values []float64, n int) float64 {
	expected := 0.0
	chance := float64(n) / float64(len(values))
	for i := 0; i <= len(values)-n && chance > tiny; i++ {
		expected += chance * values[i]
		rest := float64(len(values) - 1 - i)
		chance *= (rest - float64(n-1)) / max(rest, 1)
	}
	return expected
}
