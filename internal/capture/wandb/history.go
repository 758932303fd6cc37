package wandb

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"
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
}

// A column holds the values logged under one name, and the rows that they were in.
type column struct {
	rows   []int
	values []float64
}

func (h *history) add(row map[string]float64) {
	if h.columns == nil {
		h.columns = map[string]*column{}
	}
	for name, value := range row {
		c := h.columns[name]
		if c == nil {
			c = &column{}
			h.columns[name] = c
		}
		c.rows = append(c.rows, h.rowCount)
		c.values = append(c.values, value)
	}
	h.rowCount++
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

var counterName = regexp.MustCompile(`(?i)(^|[/.])(epoch|(global_|batch_)?step|batch|iter|iteration|fold)$`)

// isCurve tells metrics from wandb's bookkeeping and from counters.
func isCurve(name string) bool {
	return name != "" && !strings.HasPrefix(name, "_") && !counterName.MatchString(name)
}

// axes holds the step metric that define_metric has given to a name, or to a prefix with a star after it.
type axes map[string]string

// The numbers of the fields in the client's record of a define_metric.
const (
	definedName      = "1"
	definedGlob      = "2"
	definedAxis      = "4"
	definedAxisIndex = "5" // the position of the axis's own record, from 1
)

// readDefinitions takes the list that the client keeps in the config.
func (a axes) readDefinitions(list any) {
	definitions, _ := list.([]any)
	field := func(index int64, number string) string {
		if index < 0 || index >= int64(len(definitions)) {
			return ""
		}
		definition, _ := definitions[index].(object)
		if position, ok := definition[number].(json.Number); ok {
			return position.String()
		}
		text, _ := definition[number].(string)
		return strings.ReplaceAll(text, `\.`, ".")
	}
	for i := range int64(len(definitions)) {
		axis := field(i, definedAxis)
		if position, err := json.Number(field(i, definedAxisIndex)).Int64(); err == nil {
			axis = field(position-1, definedName)
		}
		a.define(field(i, definedName)+field(i, definedGlob), axis)
	}
}

func (a axes) define(name, axis string) {
	if axis != "" && axis != name {
		a[name] = axis
	}
}

func (a axes) isAxis(name string) bool {
	for _, axis := range a {
		if axis == name {
			return true
		}
	}
	return false
}

// libraryAxes are the step metrics that Lightning, Hugging Face and Keras define, with the names that they cover.
// Knowing them from the first row saves moving the points later.
var libraryAxes = map[string]string{
	"trainer/global_step": "*",
	"train/global_step":   "*",
	"epoch/epoch":         "epoch/*",
	"batch/batch_step":    "batch/*",
}

// expect defines a library's axis when it is first logged, unless the script has said otherwise.
func (a axes) expect(row map[string]float64) {
	for axis, names := range libraryAxes {
		if _, ok := row[axis]; ok && a[names] == "" {
			a.define(names, axis)
		}
	}
}

// of returns the name whose values are a metric's steps.
func (a axes) of(name string) string {
	if axis, ok := a[name]; ok {
		return axis
	}
	for length := len(name); length >= 0; length-- {
		if axis, ok := a[name[:length]+"*"]; ok {
			return axis
		}
	}
	return stepKey
}
