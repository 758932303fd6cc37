package printed

import (
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// A rawLine is a line as its stream found it, without styles.
type rawLine struct {
	text string
	// redraw is set for a state of a progress bar, and bar if tqdm drew it.
	redraw bool
	bar    *tqdmBar
}

// A line holds what was understood of one printed line.
type line struct {
	// text is shortened, for messages.
	text   string
	redraw bool
	pairs  []pair
	// gaps holds the measures that the line names without a number.
	gaps []string

	epoch, step, fold, rank count
	// repeat is the number of a seed, run or trial.
	repeat  count
	variant variant
	// progress is the position within a pass over the data, as in "[32/256]" or "batch 7".
	progress progress
	// split is the part of the data that the line last named, such as "val".
	split string
	// passSplit is the split that the progress is about, as in "Test: [3/20]".
	passSplit string
	// stepSplit is the one that stands ahead of the step, as in "val step 3".
	stepSplit string
	// stepIsProgress is set if the step is a count such as "[3/10]".
	stepIsProgress bool
	// prose counts the words that are neither a name nor a counter.
	prose int
	title title
	// labels counts the pairs whose value is a word, as in "optimizer=adam".
	labels int
	// drawn is set if the line shows a bar, even if it is printed only once.
	drawn bool
	// mayBeHeader is set if the line has a word that the header row of a table needs.
	mayBeHeader bool
	// trains is set if the line has figures of the training.
	trains bool
	// endsTraining is set for a line that says that training is over.
	endsTraining bool
	// mentionsBest is set for a line such as "Best model so far".
	mentionsBest bool
}

// A pair is one name and number from a line.
type pair struct {
	name  string
	value float64
	// shape is a hash of the prose before the name. It tells the training loop's reports from remarks about them.
	shape uint64
	// recalled is set if the line has spoken of the best model, so that the value may be an old one.
	recalled bool
	// setting is set if the name is that of a setting, which is a metric only in a report of the training loop.
	setting bool
	figure
}

// A figure is how a value is written.
type figure struct {
	// ambiguous is set if a second figure may be the one that counts.
	ambiguous bool
	// averaged is set for a running mean, and percent for a percentage.
	averaged, percent bool
	unit              unit
}

// A count is a number that a line may or may not give, such as its epoch.
type count struct {
	value float64
	has   bool
}

// keep sets the count, unless the line has given it before.
func (c *count) keep(value float64) {
	const largest = 1 << 53
	if !c.has && value > -largest && value < largest {
		*c = count{value: value, has: true}
	}
}

// A progress says how far a pass over the data has come. The total is 0 where it is not known.
type progress struct {
	done, total float64
	has         bool
}

func (p progress) finished() bool {
	return p.total > 0 && p.done >= p.total
}

func (l *line) setProgress(p progress) {
	l.progress = p
	l.passSplit = l.split
}

func (l *line) numbered() bool {
	return l.epoch.has || l.step.has
}

// isBreak reports whether a line without values is a rule, or a remark such as "Finished epoch 3".
func (l *line) isBreak() bool {
	return !l.redraw && (l.epoch.has || strings.Trim(l.text, "-=*#_ ") == "")
}

func (l *line) isEarlyInEvaluation() bool {
	const nearlyAll = 0.9
	return objective.HeldOut(l.passSplit) && !l.redraw && l.progress.done+1 < nearlyAll*l.progress.total
}

// shorten makes a line fit into a message. The result does not keep a long line in memory.
func shorten(text string) string {
	const longest = 200
	text = strings.Trim(text, " \t\b")
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}

// tidy makes a shortened line safe to store and show.
func tidy(text string) string {
	fields := strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool { return r <= ' ' || r == 0x7f })
	return strings.Clone(strings.Join(fields, " "))
}
