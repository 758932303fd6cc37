package wandb

import (
	"encoding/json"
	"strings"
)

// axes holds what a run has said with define_metric. An axis is a step metric: a name whose values are steps.
type axes struct {
	byName map[string]string // a name may also be a prefix with a star after it
	isAxis map[string]bool
}

func newAxes() axes {
	return axes{byName: map[string]string{}, isAxis: map[string]bool{}}
}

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
		a.byName[name] = axis
		a.isAxis[axis] = true
	}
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
		if _, ok := row[axis]; ok && a.byName[names] == "" {
			a.define(names, axis)
		}
	}
}

// of returns the name whose values are a metric's steps.
func (a axes) of(name string) string {
	if axis, ok := a.byName[name]; ok {
		return axis
	}
	for length := len(name); length >= 0; length-- {
		if axis, ok := a.byName[name[:length]+"*"]; ok {
			return axis
		}
	}
	return stepKey
}
