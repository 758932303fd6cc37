package answer

import (
	"fmt"
	"math"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

// Advice words each piece of advice: what was found, and the change to make if one is likely to help.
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
	case analysis.Superseded:
		return superseded(a)
	case analysis.NoEffect:
		return noEffect(a)
	case analysis.Unranked:
		return unranked(a)
	case analysis.OtherWinnerAtBest:
		return otherWinnerAtBest(a)
	}
	panic(fmt.Sprintf("there are no words for %T", advice))
}

func superseded(a analysis.Superseded) string {
	if a.Version == 0 || a.Latest == 0 {
		return "The winner ran on what its sweep used earlier, so it may score otherwise now."
	}
	return fmt.Sprintf("The winner ran with version %d of the program, and may score otherwise with today's. "+
		"`--where \"version = %d\"` ranks that alone.", a.Version, a.Latest)
}

func sideName(side analysis.Side) string {
	if side == analysis.Below {
		return "lower"
	}
	return "upper"
}

func atEdge(a analysis.AtEdge) string {
	change := "Widen it"
	switch {
	case a.Doubtful && a.NeedsTrials:
		change = "Nothing shows that better lies beyond; to check, raise trials and set"
	case a.Doubtful:
		change = "Nothing shows that better lies beyond; to check"
	case a.NeedsTrials:
		change = "Raise trials and widen it"
	}
	return fmt.Sprintf("The winner's %s, %s, is at the %s edge of what was tried. %s: %s = %s",
		a.Param, Short(a.Value), sideName(a.Side), change, a.Param, sweepfile.AxisText(a.Wider))
}

func nearDivergence(a analysis.NearDivergence) string {
	value := Short(a.Value)
	diverging := Short(a.Diverging)
	// Where values lie close together, a rounded one could be another that completed.
	const negligible = 0.1
	shown, _ := shortCell(a.Diverging).(float64)
	if value == diverging || math.Abs(shown-a.Diverging) > negligible*math.Abs(a.Diverging-a.Value) {
		value = scalar.Text(a.Value)
		diverging = scalar.Text(a.Diverging)
	}
	return fmt.Sprintf("The winner's %s, %s, is next to %s, which diverges, so other seeds or data may too.",
		a.Param, value, diverging)
}

func mostDiverged(a analysis.MostDiverged) string {
	finding := fmt.Sprintf("Most runs diverged (%s of %s).", words.Number(a.Diverged), words.Number(a.Runs))
	switch {
	case a.Lower.Range != nil:
		return fmt.Sprintf("%s Lower %s: %[2]s = %s", finding, a.Rate, sweepfile.AxisText(a.Lower))
	case math.IsNaN(a.HighestCompleted):
		return finding + " Lower the learning rate."
	}
	return fmt.Sprintf("%s The highest %s that completed was %s.", finding, a.Rate, Short(a.HighestCompleted))
}

func stillImproving(a analysis.StillImproving) string {
	change := "Train for longer."
	if a.Epochs > 0 {
		change = fmt.Sprintf("Set epochs = %s.", Short(a.Epochs))
	}
	if a.Updates > 0 {
		change = fmt.Sprintf("Set updates = %s.", Short(a.Updates))
	}
	return fmt.Sprintf("The winner was still improving at the end: %s went from %s to %s over the last quarter. %s",
		a.Metric, Short(a.From), Short(a.To), change)
}

func overfitted(a analysis.Overfitted) string {
	verb := "peaked"
	if a.Sampled {
		verb = "was better"
	}
	change := "Stop there."
	if a.BuiltIn {
		change = fmt.Sprintf("Set epochs = %s.", Short(a.Step))
	}
	if a.Updates > 0 {
		change = fmt.Sprintf("Set updates = %s.", Short(a.Updates))
	}
	return fmt.Sprintf("The winner %s at %s %s (%s %s) and then overfitted, ending at %s. %s",
		verb, a.StepName, Short(a.Step), a.Metric, Short(a.Peak), Short(a.Final), change)
}

func noEffect(a analysis.NoEffect) string {
	finding := words.List(a.Params) + " made no difference to any curve, so no value is better than another."
	if a.BuiltIn {
		return finding
	}
	subject := "It"
	if len(a.Params) > 1 {
		subject = "They"
	}
	return finding + " " + subject + " probably never arrived: check how the program reads its parameters."
}

func unranked(a analysis.Unranked) string {
	var reasons []string
	add := func(configs int, reason string) {
		if configs > 0 {
			reasons = append(reasons, words.Number(configs)+" "+reason)
		}
	}
	example := pairs(a.Example, a.Example.Names())
	if a.PartlyDiverged > 1 {
		example = "such as " + example
	}
	add(a.Breaking, "beyond a limit")
	add(a.Diverged, "diverged")
	add(a.PartlyDiverged, "diverged for some seeds ("+example+")")
	add(a.Pruned, "pruned")
	add(a.Failed, "with a failed run")
	add(a.Unfinished, "not finished")
	add(a.WithoutValue, "without a finite "+a.Metric)
	return fmt.Sprintf("%s cannot be ranked: %s.", words.Count(a.Configs, "config"), strings.Join(reasons, ", "))
}

func otherWinnerAtBest(a analysis.OtherWinnerAtBest) string {
	return fmt.Sprintf("`--at best` names another winner: %s reached %s %s at its best, and this winner %s.",
		pairs(a.Config, a.Config.Names()), a.Metric, Short(a.Value), Short(a.Winner))
}
