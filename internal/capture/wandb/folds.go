package wandb

import (
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/record"
)

// loggedFolds holds the folds that a phase runs through, where the script logs the fold's number as it does a metric.
type loggedFolds struct {
	firstSteps []int64
	current    float64
	// inRow is set if the phase's first point had the number in its own row, so that the others should too.
	inRow bool
	// outside is set once a point has belonged to no fold, and repeated once a fold has come again.
	outside, repeated bool
}

// note takes the row and the step of the phase's next point.
func (f *loggedFolds) note(h *history, row int, step int64) {
	fold, known := h.latest(h.foldKey, row)
	if !known {
		f.outside = true
		return
	}
	_, inRow := slices.BinarySearch(h.columns[h.foldKey].rows, row)
	switch {
	case f.firstSteps == nil:
		f.inRow = inRow
		f.firstSteps = []int64{step}
	case fold > f.current:
		f.firstSteps = append(f.firstSteps, step)
	case fold < f.current:
		f.repeated = true
	}
	f.outside = f.outside || f.inRow && !inRow
	f.current = fold
}

// judgeLoggedFolds gives a curve the folds that were logged within its run, or a doubt if they are unclear.
func (c *curve) judgeLoggedFolds(provenance *record.Provenance) {
	for _, p := range c.phases {
		f := p.folds
		several := len(f.firstSteps) > 1
		// If the number is logged after each fold, the first fold's points have none, and the last has no points.
		lags := f.outside && !f.inRow && f.firstSteps != nil
		switch {
		case f.repeated, lags, several && (f.outside || len(c.phases) > 1):
			provenance.Doubt = fmt.Sprintf("%s does not go through the folds one by one; log %s with each of its "+
				"values, or log the mean under another name", c.name, p.history.foldKey)
		case several:
			provenance.Folds = slices.Clone(f.firstSteps)
		}
	}
}
