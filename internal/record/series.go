// Package record holds the plain data that passes from runners to the database: points, events and outcomes.
package record

import (
	"math"
	"slices"
	"time"
)

// A Series holds points of one metric of one run. A later value for a step replaces an earlier one.
type Series struct {
	Name   string
	Steps  []int64
	Values []float64
	// Times holds the Unix time of each point, in seconds. An unknown one is NaN, and all are if it is nil.
	Times []float64

	// Replaces is set if all earlier points of the metric are void. Without points, the metric is then gone.
	Replaces bool
	Provenance
}

// Provenance says where a series came from. Each report of a series gives all of it anew.
type Provenance struct {
	Source Source
	// Line is the printed line, or the file, behind the last point.
	Line string
	// Doubt, if not empty, says why the values cannot be trusted. No winner is named by such a series.
	Doubt string
	// Unit is that of printed values, such as "ms" or "%". Runs that differ in it cannot be compared.
	Unit string
	// Folds holds the first step of each fold, if the series runs through several. The run's score is then their mean.
	Folds []int64
}

func (p *Provenance) equals(other Provenance) bool {
	return p.Source == other.Source && p.Line == other.Line && p.Doubt == other.Doubt && p.Unit == other.Unit &&
		slices.Equal(p.Folds, other.Folds)
}

// A Source is one way in which a run's points reach us. Built-in tasks and Go functions have none.
type Source string

// Output is what a program prints. The others are exact: they give names, steps and full precision.
const (
	Output      Source = "output"
	TensorBoard Source = "tensorboard"
	Lightning   Source = "lightning"
	Wandb       Source = "wandb"
	MLflow      Source = "mlflow"
)

// Sources lists them from the least trusted to the most.
var Sources = []Source{Output, TensorBoard, Lightning, Wandb, MLflow}

// UpTo returns the series' points before the first one that is past a step.
func (s Series) UpTo(step int64) Series {
	n := slices.IndexFunc(s.Steps, func(at int64) bool { return at > step })
	if n < 0 {
		return s
	}
	s.Steps = s.Steps[:n]
	s.Values = s.Values[:n]
	if s.Times != nil {
		s.Times = s.Times[:n]
	}
	return s
}

// Append returns a new series with the points of both, and all else of the later one.
func (s Series) Append(later Series) Series {
	if s.Times != nil || later.Times != nil {
		later.Times = slices.Concat(s.TimesOrUnknown(), later.TimesOrUnknown())
	}
	later.Steps = slices.Concat(s.Steps, later.Steps)
	later.Values = slices.Concat(s.Values, later.Values)
	return later
}

// TimesOrUnknown is Times, with a NaN for each point if that is nil.
func (s Series) TimesOrUnknown() []float64 {
	if s.Times != nil {
		return s.Times
	}
	return slices.Repeat([]float64{math.NaN()}, len(s.Steps))
}

// UnixSeconds returns a time as Series.Times holds it.
func UnixSeconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

// PointNow returns a series of one point, with the present time.
func PointNow(step int, name string, value float64) Series {
	return Series{
		Name:   name,
		Steps:  []int64{int64(step)},
		Values: []float64{value},
		Times:  []float64{UnixSeconds(time.Now())},
	}
}
