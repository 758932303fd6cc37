package wandb

import (
	"math"
	"slices"
	"strings"

	shared "github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/words"
)

// The client adds these to every row.
const (
	stepKey = "_step"
	timeKey = "_timestamp"
)

// A history holds the numbers that one run has logged. It is kept because the client tells of define_metric
// seconds after the rows that it applies to.
type history struct {
	rowCount int
	columns  map[string]*column
	// foldKey is the name under which the script logs the number of the fold, if it does.
	foldKey string
}

// A column holds the values logged under one name, and the rows that they were in.
type column struct {
	rows   []int
	values []float64
}

// column returns a name's column, and makes it if need be.
func (h *history) column(name string) *column {
	if h.columns == nil {
		h.columns = map[string]*column{}
	}
	if h.columns[name] == nil {
		h.columns[name] = &column{}
		if h.foldKey == "" && shared.Fold.IsKey(name) {
			h.foldKey = name
		}
	}
	return h.columns[name]
}

func (h *history) add(row map[string]float64) {
	for name, value := range row {
		c := h.column(name)
		c.rows = append(c.rows, h.rowCount)
		c.values = append(c.values, value)
	}
	h.rowCount++
}

// trainerStepKey is the step that Hugging Face's Trainer adds to every row.
const trainerStepKey = "train/global_step"

// setEvaluationsApart renames the held-out values that a Trainer logs without having trained since their last:
// at the same step, or as a new Trainer at step 0. They may be of other data.
func (h *history) setEvaluationsApart(row map[string]float64) map[string]float64 {
	step, isTrainers := row[trainerStepKey]
	if !isTrainers {
		return row
	}
	renamed := make(map[string]float64, len(row))
	for name, value := range row {
		if c := h.columns[name]; c != nil && objective.HeldOut(objective.SplitOf(name)) {
			before, _ := h.latest(trainerStepKey, c.rows[len(c.rows)-1])
			if before > 0 && (step == before || step == 0) {
				name += objective.AfterTraining
			}
		}
		renamed[name] = value
	}
	return renamed
}

// latest returns the value that a name had at a row, if it had been logged by then.
func (h *history) latest(name string, row int) (float64, bool) {
	c := h.columns[name]
	if c == nil {
		return 0, false
	}
	count, _ := slices.BinarySearch(c.rows, row+1)
	if count == 0 {
		return 0, false
	}
	return c.values[count-1], true
}

// maxStep is the last whole number up to which a float64 holds them all.
const maxStep = 1 << 53

// step returns a row's place on an axis. Where the axis has no value that can be a step, wandb's own step stands in.
func (h *history) step(axis string, row int) int64 {
	for _, name := range []string{axis, stepKey} {
		if x, ok := h.latest(name, row); ok && x >= 0 && x <= maxStep {
			return int64(math.Floor(x))
		}
	}
	return int64(row)
}

var counterName = words.Pattern(`(?i)(^|[/.])(epoch|(global_|batch_)?step|batch|iter|iteration|fold)$`)

// isCurve tells metrics from wandb's bookkeeping and from counters.
func isCurve(name string) bool {
	return name != "" && !strings.HasPrefix(name, "_") && !counterName().MatchString(name)
}
