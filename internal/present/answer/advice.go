package answer

import (
	"fmt"
	"math"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

// Advice words each piece of advice: what was found, and the change to make.
func Advice(advice []analysis.Advice) []string {
	var lines []string
	for _, piece := range advice {
		lines = append(lines, sentences(piece))
	}
	return lines
}

func sentences(advice analysis.Advice) string {
	switch a := advice.(type) {
	case analysis.AtEdge:
		return atEdge(a)
	case analysis.NearDivergence:
		return nearDivergence(a)
	case analysis.MostDiverged:
		return mostDiverged(a)
	case analysis.StillImproving:
		return stillImproving(a)
	case analysis.Overfitted:
		return overfitted(a)
	case analysis.PrunedByOther:
		return fmt.Sprintf("This leaves out %s, pruned by the %s, so the true winner may be missing. "+
			"Put this ranking's metric, goal and at in the sweep file, and start it again.",
			words.Count(a.Configs, "config"), a.Objective)
	case analysis.OneSeed:
		return oneSeed(a)
	}
	panic(fmt.Sprintf("there are no words for %T", advice))
}

func atEdge(a analysis.AtEdge) string {
	edge := "upper"
	if a.Side == analysis.Below {
		edge = "lower"
	}
	change := "Widen it"
	if a.NeedsTrials {
		change = "Raise trials and widen it"
	}
	return fmt.Sprintf("The winner's %s, %s, is at the %s edge of what was tried. %s: %s = %s",
		a.Param, Short(a.Value), edge, change, a.Param, sweepfile.AxisText(a.Wider))
}

func nearDivergence(a analysis.NearDivergence) string {
	away := "lower"
	if a.Diverging < a.Value {
		away = "higher"
	}
	value := Short(a.Value)
	diverging := Short(a.Diverging)
	// Where values lie close together, a rounded one could be another that completed.
	const negligible = 0.1
	shown, _ := shortCell(a.Diverging).(float64)
	if value == diverging || math.Abs(shown-a.Diverging) > negligible*math.Abs(a.Diverging-a.Value) {
		value = scalar.Text(a.Value)
		diverging = scalar.Text(a.Diverging)
	}
	return fmt.Sprintf("The winner's %s, %s, is next to %s, which diverges. "+
		"Leave a margin by going %s, or try more values between the two.", a.Param, value, diverging, away)
}

func mostDiverged(a analysis.MostDiverged) string {
	finding := fmt.Sprintf("Most runs diverged (%s of %s).", words.Number(a.Diverged), words.Number(a.Runs))
	switch {
	case a.Rate == "":
		return finding + " Lower the learning rate."
	case math.IsNaN(a.HighestCompleted):
		return fmt.Sprintf("%s Lower %s, to %s and below.", finding, a.Rate, Short(a.Try))
	}
	highest := Short(a.HighestCompleted)
	return fmt.Sprintf("%s Lower the range of %s: the highest that completed was %s.", finding, a.Rate, highest)
}

func stillImproving(a analysis.StillImproving) string {
	change := "Train for longer."
	if a.Epochs > 0 {
		change = fmt.Sprintf("Set epochs = %s.", Short(a.Epochs))
	}
	return fmt.Sprintf("The winner was still improving at the end: %s went from %s to %s over the last quarter. %s",
		a.Metric, Short(a.From), Short(a.To), change)
}

func overfitted(a analysis.Overfitted) string {
	verb := "peaked"
	if a.Sampled {
		verb = "was better"
	}
	change := "Stop there, or regularize more."
	if a.BuiltIn {
		change = fmt.Sprintf("Set epochs = %s, or try more weight_decay.", Short(a.Step))
	}
	return fmt.Sprintf("The winner %s at %s %s (%s %s) and then overfitted, ending at %s. %s",
		verb, a.StepName, Short(a.Step), a.Metric, Short(a.Peak), Short(a.Final), change)
}

func oneSeed(a analysis.OneSeed) string {
	if a.OneSplit {
		return "There was one seed, so one split of the rows, and the ranking may be noise. Set seeds = 5."
	}
	return "There was one seed, so the ranking may be noise. Set seeds = 5."
}
