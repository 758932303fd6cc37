package printed

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// This file keeps what is printed before training from passing for its result: a setting such as iou=0.7, or the
// score of the untrained model.

// settingsLabels is the number of pairs such as optimizer=adam from which on a line is a list of settings.
const settingsLabels = 6

// dropSettings removes settings from a line that comes before the training loop.
func (r *Reader) dropSettings(l *line) {
	isMeasure := func(p pair) bool { return r.scanner.vocabulary.lookUp(p.name).measure }
	if l.labels >= settingsLabels {
		l.pairs = slices.DeleteFunc(l.pairs, func(p pair) bool { return !isMeasure(p) })
	}
	isSetting := func(p pair) bool { return p.setting }
	standsAlone := !strings.Contains(l.text, " ") // as in "params=1234"
	if standsAlone || l.progress.has || !slices.ContainsFunc(l.pairs, isSetting) {
		return
	}
	if !slices.ContainsFunc(l.pairs, isMeasure) {
		l.pairs = slices.DeleteFunc(l.pairs, isSetting)
	}
}

// checkEarly sets a score aside that was printed once, ahead of the training loop. If the sweep asks for it by name,
// it stays, in doubt.
func (c *curve) checkEarly() {
	r := c.reader
	if r.options.Pattern != nil || !c.isAheadOfLoop() || !objective.IsQuality(c.name) {
		return
	}
	if r.metricFor(c.name) != "" {
		c.setDoubt(rivalry(c.name+" is printed only before training", c.last.text))
		return
	}
	if before := r.curve(c.name + objective.BeforeTraining); before != nil {
		before.emit(c.step, c.last.value, c.last.text)
		c.withdraw()
	}
}

// isAheadOfLoop reports whether a curve has one value, which came before any of the training loop.
func (c *curve) isAheadOfLoop() bool {
	if !c.measure || c.steps != 1 || c.at.clock != nil || c.last.trainings > 0 {
		return false
	}
	first := slices.IndexFunc(c.reader.curves, (*curve).isOfLoop)
	return first >= 0 && c.reader.curves[first].ordinal > c.ordinal
}

func (c *curve) isOfLoop() bool {
	return c.measure && c.steps >= establishedSteps && (c.trains || c.reader.run.latest.clock != nil)
}
