package answer

import (
	"fmt"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
)

// checks words what a guess would score, and a test score that is far from the validation score.
// A problem without a baseline has none.
func checks(b *analysis.Block, winner analysis.Entry) []string {
	baseline := winner.Problem.Baseline
	if baseline == nil {
		return nil
	}
	var lines []string
	if guess := b.Guess(baseline, winner); guess != nil {
		lines = append(lines, guessing(guess))
	}
	if gap := analysis.FindTestGap(baseline, winner); gap != nil {
		lines = append(lines, testGap(gap))
	}
	return lines
}

func guessing(guess *analysis.Guess) string {
	what := "the mean"
	if guess.Class != "" {
		what = fmt.Sprintf("the commonest class, %s,", guess.Class)
	}
	var scores []string
	for _, score := range guess.Scores {
		scores = append(scores, namedScore(score))
	}
	line := fmt.Sprintf("Always guessing %s would score %s.", what, strings.Join(scores, " and "))
	if guess.WinnerIsNoBetter {
		line += " The winner is no better than that."
	}
	return line
}

func testGap(gap *analysis.TestGap) string {
	meaning := "The test rows are easier, so see whether they repeat training rows."
	if gap.TestIsWorse {
		meaning = "The test rows differ from the rest, or the split leaks: see group and time under [data]."
	}
	return fmt.Sprintf("The winner's %s is far from its %s. %s",
		namedScore(gap.Test), namedScore(gap.Validation), meaning)
}

func namedScore(score analysis.NamedScore) string {
	return fmt.Sprintf("%s %.4g", score.Metric, score.Value)
}
