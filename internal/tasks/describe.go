package tasks

import (
	"fmt"

	"github.com/sweep/sweep/internal/support/words"
)

// Describe says in a few lines what is used, what is left out, and how the rows are split.
func (d *Data) Describe() []string {
	columns := words.Count(len(d.Table.Features), "column")
	lines := []string{fmt.Sprintf("%s: %s; %s from %s", d.Name, d.describeRows(), d.describeTarget(), columns)}
	list := func(title string, items []string) {
		if len(items) > 0 {
			lines = append(lines, "  "+title+": "+words.List(items))
		}
	}

	var categorical, withGaps []string
	for i, feature := range d.Table.Features {
		if feature.Categories != nil {
			categorical = append(categorical, feature.Name)
		}
		if d.firstGaps[i] < d.Table.Ends[0] {
			withGaps = append(withGaps, feature.Name)
		}
	}
	list("as categories", categorical)
	list("merged", d.merges)
	list(`with an input for "missing"`, withGaps)
	list("left out", d.Table.Notes)
	if len(d.Table.Notes) > 0 {
		lines = append(lines, "  features, ignore and categorical under [data] change which columns are used")
	}
	beware := func(leak string) {
		lines = append(lines, "  beware: "+leak+"; list under ignore what is not known when you predict")
	}
	if sum := d.Table.SumOfInputs(); sum != "" {
		beware(d.Table.Target.Name + " = " + sum)
	} else if names := d.telltales(); names != nil {
		beware(fmt.Sprintf("every row's %s follows from one column alone (%s)", d.Table.Target.Name, words.List(names)))
	}
	lines = append(lines, d.describeSplit()...)
	if d.ranking.recorded {
		lines = append(lines, fmt.Sprintf("  auc and average_precision are for finding %s = %s (%.3g%% of the rows)",
			d.Table.Target.Name, d.Labels[d.ranking.positive], 100*d.ranking.share))
	}
	return lines
}

func (d *Data) describeRows() string {
	trainCount := len(d.targets) - len(d.test) - d.validationCount
	text := fmt.Sprintf("%s to train on, %s to validate",
		words.Count(trainCount, "row"), words.Number(d.validationCount))
	if len(d.test) > 0 {
		text += ", " + words.Number(len(d.test)) + " to test"
	}
	return text
}

func (d *Data) describeTarget() string {
	if d.Classes == nil {
		return d.Table.Target.Name
	}
	return fmt.Sprintf("%s (%d classes)", d.Table.Target.Name, len(d.Classes))
}

func (d *Data) describeSplit() []string {
	var lines []string
	for _, reason := range d.arrangement.Reasons {
		lines = append(lines, "  split: "+reason)
	}
	if !d.arrangement.IsFree() {
		lines = append(lines, "  group and time under [data] name other columns, and false turns either off")
	}
	return lines
}
