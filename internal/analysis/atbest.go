package analysis

// atBestAdvice looks for another config that would win if runs were scored by their best values.
func (b *Block) atBestAdvice() []Advice {
	if b.AtBest || b.Ranked < 2 {
		return nil
	}
	// A confirmed winner need not lead the search. That has nothing to do with best values.
	leader := b.top(1)[0]
	other := leader
	for i, config := range b.Configs {
		if b.isRanked(i) && b.Loss(config.Best) < b.Loss(b.Configs[other].Best) {
			other = i
		}
	}
	if other == Winner || other == leader {
		return nil
	}
	return []Advice{OtherWinnerAtBest{
		Config: b.varyingValues(other),
		Metric: b.Metric,
		Value:  b.Configs[other].Best,
		Winner: b.Configs[Winner].Best,
	}}
}
