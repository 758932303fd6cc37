package lightning

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/record"
)

// A stage is a loop of the Trainer.
type stage string

// train and val are the two loops of fit. The others are the Trainer's methods of those names.
const (
	train    stage = "train"
	val      stage = "val"
	validate stage = "validate"
	test     stage = "test"
)

var stages = []stage{train, val, validate, test}

// method returns the Trainer's method that runs the stage.
func (s stage) method() string {
	if s == train || s == val {
		return "fit"
	}
	return string(s)
}

// An entry is a line of the journal: the values that one stage gave at one step.
type entry struct {
	// Call tells apart the calls of fit, validate and test.
	Call   string
	Stage  stage
	Step   int64
	Time   float64
	Values map[string]string
}

// A metric is what one stage logs under one name.
type metric struct {
	curves.Curve
	calls []string
}

// A history is all that one start of a run has logged. The zero value is ready.
type history struct {
	metrics map[string]map[stage]*metric
	// Each call has an axis, which goes on from that of the method's latest call.
	axisOfCall, axisOfMethod map[string]*curves.Axis
}

func (h *history) add(e entry) {
	if h.metrics == nil {
		h.metrics = map[string]map[stage]*metric{}
		h.axisOfCall = map[string]*curves.Axis{}
		h.axisOfMethod = map[string]*curves.Axis{}
	}
	step := h.axis(e).Step(e.Step)
	for name, text := range e.Values {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || curves.IsCounter(name) {
			continue
		}
		m := h.metric(name, e.Stage)
		if !slices.Contains(m.calls, e.Call) {
			m.calls = append(m.calls, e.Call)
		}
		if m.calls[len(m.calls)-1] != e.Call {
			m.Distrust(fmt.Sprintf("several Trainers log %s at the same time", name))
		}
		m.Add(step, value, e.Time)
	}
}

func (h *history) axis(e entry) *curves.Axis {
	if axis, known := h.axisOfCall[e.Call]; known {
		return axis
	}
	var axis curves.Axis
	if latest, known := h.axisOfMethod[e.Stage.method()]; known {
		axis = *latest
	}
	if axis.Passed(e.Step) {
		axis.NewPhase(e.Step)
	}
	h.axisOfCall[e.Call] = &axis
	h.axisOfMethod[e.Stage.method()] = &axis
	return &axis
}

func (h *history) metric(name string, s stage) *metric {
	if h.metrics[name] == nil {
		h.metrics[name] = map[stage]*metric{}
	}
	if h.metrics[name][s] == nil {
		m := &metric{}
		m.Source = record.Lightning
		m.Line = fmt.Sprintf("self.log(%q) in trainer.%s()", name, s.method())
		h.metrics[name][s] = m
	}
	return h.metrics[name][s]
}

// names leaves a name to the first stage that logs it, so that a test never passes for the validation. The others are
// qualified by their stage. Where both loops of fit log a name, neither is the plain one.
func (h *history) names() curves.Names {
	names := curves.Names{}
	for name, byStage := range h.metrics {
		qualify := byStage[train] != nil && byStage[val] != nil
		for _, s := range stages {
			m := byStage[s]
			if m == nil {
				continue
			}
			switch {
			case s == validate && byStage[train] != nil && byStage[val] != nil:
				names.Set("validate/val/"+name, &m.Curve) // validate/loss would be another spelling of val/loss
			case qualify:
				names.Set(string(s)+"/"+name, &m.Curve)
			default:
				names.Set(name, &m.Curve)
			}
			qualify = true
		}
	}
	return names
}

func (h *history) distrust(reason string) {
	for _, curve := range h.names() {
		curve.Distrust(reason)
	}
}
