package race

// A Verdict says how an entrant stands to the winner.
type Verdict int

// The verdicts, best first.
const (
	Won Verdict = iota
	// AsGood is for one that was not shown to be worse, and trails by less than the winner's own margin of error.
	AsGood
	// Unclear is for one that fell behind before its seeds could tell.
	Unclear
	Worse
	// Failed is for one that diverged or failed on a fresh seed. It cannot win, just as it could not in the search.
	Failed
)

// A Finish is how the race ended for one entrant.
type Finish struct {
	Entrant int
	Verdict Verdict
}

// A Result is a race that has ended.
type Result struct {
	// Finishes holds all entrants. The winner is first, if there is one.
	Finishes []Finish
	// Estimate is the winner's mean loss, from runs that took no part in choosing it.
	// It is nil if each entrant that could be measured has failed.
	Estimate *Estimate
	Runs     int
}

func (p *replay) result(order []*entrant, winner *entrant, measured []float64) *Result {
	result := &Result{Runs: p.spent}
	if winner != nil {
		result.Estimate = new(estimate(measured))
		result.Finishes = []Finish{{Entrant: winner.place, Verdict: Won}}
	}
	for _, e := range order {
		if e == winner {
			continue
		}
		finish := Finish{Entrant: e.place, Verdict: Unclear}
		if e.failed {
			finish.Verdict = Failed
		} else if winner != nil {
			finish.Verdict = judge(e.losses, winner.losses, *result.Estimate, len(order)-1)
		}
		result.Finishes = append(result.Finishes, finish)
	}
	return result
}

// leastSeedsToJudge keeps two lucky seeds from making a verdict.
const leastSeedsToJudge = 3

// judge compares an entrant with the winner. The winner was picked for beating its rivals on these very seeds, so the
// test's level is divided among them.
func judge(losses, winners []float64, winner Estimate, rivals int) Verdict {
	if min(len(losses), len(winners)) < leastSeedsToJudge {
		return Unclear
	}
	gap := gapBetween(losses, winners)
	switch {
	case gap.lowerBound(significance/2/float64(rivals)) > 0:
		return Worse
	case gap.mean <= (winner.High-winner.Low)/2:
		return AsGood
	}
	return Unclear
}
