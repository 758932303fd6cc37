package objective

import (
	"fmt"
	"slices"
)

// Unnamed is the name of a number that a program prints alone, in a sweep that names no metric.
const Unnamed = "value"

// A Choice is the series that a metric stands for.
type Choice struct {
	// Name is empty if no series fits, or if several do.
	Name string
	// Candidates holds the series that fit, if there are several.
	Candidates []string
	// Final is set if no series that is yet to be reported could change the choice.
	Final bool
}

func (c Choice) found() bool {
	return c.Name != "" || len(c.Candidates) > 0
}

var (
	// summaryWords mark a figure about a series, such as its spread or its best value so far.
	summaryWords = []string{
		"best", "std", "stdv", "stddev", "sd", "deviation", "var", "min", "max", "lowest", "highest",
	}
	// wholeWords mark the series that stands for its parts.
	wholeWords = []string{"total", "mean", "avg", "overall", "all", "epoch"}
	// trailingWords may follow the word that says what is measured, as in val_loss_epoch and acc_top1.
	trailingWords = []string{
		"top", "step", "dataloader", "idx", "mean", "avg", "total", "epoch", "score", "data", "set",
	}
	// bookkeepingWords mark what is reported about held-out data without being a score.
	bookkeepingWords = []string{
		"time", "runtime", "second", "seconds", "size", "samples", "examples", "steps", "batches", "interval",
		"every", "n", "num", "len", "count", "freq", "split",
		"rows", "images", "labels", "ratio", "fraction", "lr",
	}
)

// Choose finds the series that a metric stands for, among those reported. "" asks for the default metric.
func Choose(metric string, reported []string) Choice {
	wanted := metric
	if metric == "" {
		wanted = "val_loss"
	}
	if slices.Contains(reported, wanted) {
		return Choice{Name: wanted, Final: true}
	}
	var names []parsedName
	for _, name := range slices.Compact(slices.Sorted(slices.Values(reported))) {
		names = append(names, parseName(name))
	}
	if metric == "" {
		return chooseDefault(withoutRepeats(names))
	}
	return chooseNamed(metric, names)
}

// chooseNamed tries ever looser readings of the metric, and stops at the first that any series fits.
func chooseNamed(metric string, names []parsedName) Choice {
	key := Key(metric)
	wanted := parseName(metric)
	readings := []func(parsedName) bool{
		func(n parsedName) bool { return Key(n.text) == key },
		func(n parsedName) bool { return n.split == wanted.split && slices.Equal(n.words, wanted.words) },
		func(n parsedName) bool { return Alias(n.text) == key },
		func(n parsedName) bool { return n.endsIn(wanted) },
	}
	for _, fits := range readings {
		choice := chooseAmong(names, fits)
		if choice.found() {
			return choice
		}
	}
	return Choice{}
}

// chooseDefault prefers the validation loss, then other held-out losses and scores, and only then the training loss.
func chooseDefault(names []parsedName) Choice {
	// Where training figures are marked as such, a score such as coco/bbox_mAP is an evaluator's.
	marked := slices.ContainsFunc(names, func(n parsedName) bool { return n.split == "train" })
	heldOutKinds := []func(parsedName) bool{
		func(n parsedName) bool { return Alias(n.text) == "val_loss" },
		func(n parsedName) bool { return n.split == "val" && n.isLoss() && !n.hasAny(summaryWords) },
		func(n parsedName) bool { return HeldOut(n.split) && n.isLoss() && !n.hasAny(summaryWords) },
		func(n parsedName) bool { return n.split == "val" && n.isScore() && !n.hasAny(summaryWords) },
		func(n parsedName) bool { return HeldOut(n.split) && n.isScore() },
		func(n parsedName) bool { return marked && n.split == "" && n.isEvaluatorScore() },
	}
	for _, fits := range heldOutKinds {
		choice := chooseAmong(names, fits)
		if choice.found() {
			return choice
		}
	}
	if slices.ContainsFunc(names, parsedName.mayBeHeldOutScore) {
		candidates := filter(names, func(n parsedName) bool {
			return n.mayBeHeldOutScore() || n.isEvaluation() || n.isLoss()
		})
		return Choice{Candidates: texts(candidates)}
	}
	otherKinds := []func(parsedName) bool{
		parsedName.isEvaluation,
		parsedName.isMeanLoss,
		func(n parsedName) bool { return n.text == "loss" },
		func(n parsedName) bool { return Alias(n.text) == "loss" },
		parsedName.isLoss,
		func(n parsedName) bool { return n.split == "" && n.isScore() },
		func(n parsedName) bool { return n.text == Unnamed },
	}
	for _, fits := range otherKinds {
		choice := chooseAmong(names, fits)
		if choice.found() {
			return choice
		}
	}
	return Choice{}
}

// chooseAmong picks the only series that fits, or else the total, mean or top-1 of several about the same data.
func chooseAmong(names []parsedName, fits func(parsedName) bool) Choice {
	names = filter(names, fits)
	if originals := withoutRepeats(names); len(originals) > 0 {
		names = originals
	}
	names = withoutVariants(withoutAliases(names))
	plain := filter(names, func(n parsedName) bool { return !n.hasAny(summaryWords) })
	if len(plain) > 0 && oneSplit(names) {
		names = plain
	}
	whole := filter(names, parsedName.isWhole)
	switch {
	case len(names) == 1:
		return Choice{Name: names[0].text}
	case len(whole) == 1 && oneSplit(names) && oneMeasure(names):
		return Choice{Name: whole[0].text}
	case len(plain) > 1: // nobody means a best value or a spread, where there are these to choose from
		return Choice{Candidates: texts(plain)}
	}
	return Choice{Candidates: texts(names)}
}

func withoutRepeats(names []parsedName) []parsedName {
	return filter(names, func(n parsedName) bool { return !n.isRepeat() })
}

// withoutAliases leaves out loss and val_loss where they only repeat another of the names.
func withoutAliases(names []parsedName) []parsedName {
	repeated := map[string]bool{}
	for _, name := range names {
		repeated[Alias(name.text)] = true
	}
	return filter(names, func(n parsedName) bool { return !repeated[n.text] })
}

// withoutVariants leaves out names that only add numbers to another, as mAP_50 does to mAP.
func withoutVariants(names []parsedName) []parsedName {
	present := map[string]bool{}
	for _, name := range names {
		present[fmt.Sprint(name.split, name.words)] = true
	}
	return filter(names, func(n parsedName) bool {
		for end := len(n.words) - 1; end > 0 && isNumber(n.words[end]); end-- {
			if present[fmt.Sprint(n.split, n.words[:end])] {
				return false
			}
		}
		return true
	})
}

// oneSplit reports whether all names that say which data they are about say the same.
func oneSplit(names []parsedName) bool {
	names = filter(names, func(n parsedName) bool { return n.split != "" || !n.hasAny(summaryWords) })
	return !slices.ContainsFunc(names, func(n parsedName) bool { return n.split != names[0].split })
}

func oneMeasure(names []parsedName) bool {
	return !slices.ContainsFunc(names, func(n parsedName) bool { return n.measure() != names[0].measure() })
}

// These end the name of a series that holds what was printed ahead of training, or an evaluation once it was over.
const (
	BeforeTraining = "_before_training"
	AfterTraining  = "_after_training"
)

func filter(names []parsedName, keep func(parsedName) bool) []parsedName {
	return slices.DeleteFunc(slices.Clone(names), func(n parsedName) bool { return !keep(n) })
}

func texts(names []parsedName) []string {
	var all []string
	for _, name := range names {
		all = append(all, name.text)
	}
	return all
}
