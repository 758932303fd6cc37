package objective

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// A Verdict is what the objectives make of a run that has ended.
type Verdict struct {
	Status record.Status
	// Error says why the run failed.
	Error string
	// Doubt says why the metric of a completed run cannot be told. No winner is named while a run has one.
	Doubt string
}

// losses are the series that make a run diverged by ending up not finite, whatever the objective is.
var losses = []string{"loss", "val_loss", "train_loss"}

// Judge works out a run's status from how it ended and from its points. The objectives are as the user asked.
func (l List) Judge(end record.End, summary record.Summary) Verdict {
	return l.judge(end, summary, true)
}

// JudgeTracked is Judge for a run that was started by hand, which need not report the metric.
func (l List) JudgeTracked(end record.End, summary record.Summary) Verdict {
	return l.judge(end, summary, false)
}

func (l List) judge(end record.End, summary record.Summary, needsMetric bool) Verdict {
	reported := summary.Names()
	choices := make([]Choice, len(l))
	for i, o := range l {
		choices[i] = Choose(o.Metric, reported)
	}
	switch {
	case end.Outcome == record.BlewUp, diverged(summary, choices):
		return Verdict{Status: record.Diverged}
	case end.Outcome == record.Stopped:
		return Verdict{Status: record.Pruned}
	case end.Outcome == record.Errored:
		return Verdict{Status: record.Failed, Error: end.Error}
	}
	verdict := Verdict{Status: record.Completed}
	for i, choice := range choices {
		if choice.Name == "" && choice.Candidates == nil && needsMetric {
			return Verdict{Status: record.Failed, Error: neverReported(l[i].Metric, reported)}
		}
		verdict.Doubt = cmp.Or(verdict.Doubt, l[i].doubt(choice, summary))
	}
	return verdict
}

func diverged(summary record.Summary, choices []Choice) bool {
	for _, stats := range summary {
		if scalar.Finite(stats.Last.Value) {
			continue
		}
		isChosen := func(choice Choice) bool { return choice.Name == stats.Name }
		if slices.Contains(losses, stats.Name) || slices.ContainsFunc(choices, isChosen) {
			return true
		}
	}
	return false
}

func neverReported(metric string, reported []string) string {
	metric = cmp.Or(metric, "val_loss or loss")
	if len(reported) == 0 {
		return fmt.Sprintf("never reported %s, or any other metric; print a line such as val_loss=0.25", metric)
	}
	return fmt.Sprintf("never reported %s; it reported %s (set metric to one of these)", metric, words.List(reported))
}

// doubt returns "" unless several series could be the metric, or its one series or its goal is unclear.
func (o Objective) doubt(choice Choice, summary record.Summary) string {
	if choice.Name != "" && o.Goal == "" && GoalOf(choice.Name) == "" {
		return fmt.Sprintf(`nothing says whether more or less of %s is better; set goal = "%s" or "%s"`,
			choice.Name, Minimize, Maximize)
	}
	if choice.Candidates != nil {
		return askForMetric("several series could be "+cmp.Or(o.Metric, "the metric"), choice.Candidates, summary)
	}
	stats, _ := summary.Find(choice.Name)
	return cmp.Or(
		o.doubtTrainingLoss(stats, summary), stats.Doubt, doubtAfterTraining(stats, summary), o.doubtSpeed(stats))
}

// askForMetric words a doubt that naming one of some series would settle.
func askForMetric(problem string, names []string, summary record.Summary) string {
	const mostShown = 12
	if len(names) > mostShown { // the shortest are the likeliest, as mAP is beside that of each class
		names = slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return len(a) - len(b) })
	}
	var text strings.Builder
	text.WriteString(problem + "; set metric to one of them:")
	for _, name := range names[:min(len(names), mostShown)] {
		stats, _ := summary.Find(name)
		fmt.Fprintf(&text, "\n  metric = %s  # %s", scalar.Literal(name), cmp.Or(stats.Line, string(stats.Source)))
	}
	if more := len(names) - mostShown; more > 0 {
		fmt.Fprintf(&text, "\n  and %d more", more)
	}
	return text.String()
}
