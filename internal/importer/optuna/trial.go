package optuna

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// numberTag holds the number that Optuna shows for a trial.
const numberTag = "trial"

// outcomes lacks RUNNING and WAITING, which are the states of a trial that has not ended.
var outcomes = map[string]record.Outcome{
	"COMPLETE": record.Finished,
	"PRUNED":   record.Stopped,
	"FAIL":     record.Errored,
}

type trial struct {
	study          *Study
	number         int64
	outcome        record.Outcome
	started, ended string
	params         param.Values
	values         map[int]float64 // by objective
	intermediate   record.Series
	attributes     map[string]string
}

func (r *reader) addTrial(found row) error {
	t := &trial{
		study: r.studies[found.int(1)], number: found.int(2), outcome: outcomes[found.text(3)],
		started: found.text(4), ended: found.text(5),
		params: param.Values{}, values: map[int]float64{}, attributes: map[string]string{},
	}
	r.trials[found.int(0)] = t
	t.study.trials = append(t.study.trials, t)
	return nil
}

func (r *reader) addParam(found row) error {
	t := r.trials[found.int(0)]
	name := found.text(1)
	d, err := t.study.params.add(name, found.text(3))
	if err == nil {
		t.params[name], err = d.value(found.float(2))
	}
	if err != nil {
		return t.study.errorf("cannot be read: the parameter %s of trial %d %w", name, t.number, err)
	}
	return nil
}

func (r *reader) addValue(found row) error {
	r.trials[found.int(0)].values[int(found.int(1))] = found.value(2)
	return nil
}

func (r *reader) addIntermediate(found row) error {
	series := &r.trials[found.int(0)].intermediate
	series.Steps = append(series.Steps, found.int(1))
	series.Values = append(series.Values, found.value(2))
	return nil
}

func (r *reader) addTrialAttribute(found row) error {
	r.trials[found.int(0)].attributes[found.text(1)] = attributeText(found.text(2))
	return nil
}

// Unended counts the trials that are running or waiting. They are no part of Sweep.
func (s *Study) Unended() int {
	count := 0
	for _, t := range s.trials {
		if t.outcome == "" {
			count++
		}
	}
	return count
}

// key tells the study from others of its name by when it began.
func (s *Study) key() string {
	began := ""
	if first := slices.IndexFunc(s.trials, func(t *trial) bool { return t.started != "" }); first >= 0 {
		began = s.trials[first].started
	}
	return fmt.Sprintf("%s %q %s", Method, s.Name, began)
}

// Sweep returns the trials that have ended, as a sweep of the name.
func (s *Study) Sweep(name string) database.ForeignSweep {
	sweep := database.ForeignSweep{
		Key: s.key(), Name: name, Method: Method, Objectives: s.Objectives, Spec: s.SweepFile(name),
	}
	for _, t := range s.trials {
		if t.outcome != "" {
			sweep.Runs = append(sweep.Runs, t.run(sweep.Key))
		}
	}
	return sweep
}

func (t *trial) run(studyKey string) database.ForeignRun {
	tags := map[string]string{numberTag: fmt.Sprint(t.number)}
	maps.Copy(tags, t.study.attributes)
	maps.Copy(tags, t.attributes)
	run := database.ForeignRun{
		Key:     fmt.Sprint(studyKey, " ", t.number),
		Params:  t.params,
		Tags:    tags,
		Started: parseTime(t.started),
		End:     record.End{Outcome: t.outcome, Time: parseTime(t.ended)},
	}
	if !run.Started.IsZero() && !run.End.Time.IsZero() {
		run.End.Seconds = run.End.Time.Sub(run.Started).Seconds()
	}
	if t.outcome == record.Errored {
		run.End.Error = "the trial failed in Optuna"
	}
	for i := range t.study.Objectives {
		if series := t.series(i); len(series.Steps) > 0 {
			run.Series = append(run.Series, series)
		}
	}
	return run
}

// series ends with the trial's value, so that this is the run's score. The intermediate values come before it.
func (t *trial) series(objective int) record.Series {
	var series record.Series
	if objective == 0 {
		series = t.intermediate
	}
	series.Name = t.study.Objectives[objective].Metric
	value, hasValue := t.values[objective]
	last := len(series.Steps) - 1
	switch {
	case !hasValue:
		return series
	case last < 0:
		return series.Append(record.Series{Name: series.Name, Steps: []int64{0}, Values: []float64{value}})
	case series.Values[last] == value || math.IsNaN(value):
		return series
	}
	next := series.Steps[last] + 1
	return series.Append(record.Series{Name: series.Name, Steps: []int64{next}, Values: []float64{value}})
}

// parseTime returns the zero time for anything else. Optuna writes the local time, and not its zone.
func parseTime(text string) time.Time {
	parsed, _ := time.ParseInLocation(time.DateTime, text, time.Local)
	return parsed
}
