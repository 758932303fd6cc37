package mlflow

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

const runNameTag = "mlflow.runName"

func (r *runState) info() object {
	info := object{
		"run_id": idText(r.id), "run_uuid": idText(r.id), "run_name": cmp.Or(r.tags[runNameTag], "run "+idText(r.id)),
		"experiment_id": idText(r.experiment), "status": r.status, "start_time": r.start.UnixMilli(),
		"artifact_uri": "mlflow-artifacts:/" + idText(r.id), "lifecycle_stage": "active",
	}
	if !r.end.IsZero() {
		info["end_time"] = r.end.UnixMilli()
	}
	return info
}

func (r *runState) json() object {
	list := func(values map[string]string) (pairs []keyValue) {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			pairs = append(pairs, keyValue{key, values[key]})
		}
		return pairs
	}
	var metrics []point
	for _, m := range r.tally.Summary() {
		metrics = append(metrics, point{m.Name, number(m.Last.Value), integer(m.Last.Step), integer(r.start.UnixMilli())})
	}
	return object{"info": r.info(), "data": object{"metrics": metrics, "params": list(r.params), "tags": list(r.tags)}}
}

// absorb brings the runState up to date with a batch.
func (r *runState) absorb(batch Batch) {
	for _, series := range batch.Series {
		r.tally.Add(series)
	}
	for name, value := range batch.Params {
		r.params[name] = pythonText(value)
	}
	maps.Copy(r.tags, batch.Tags)
}

func (a *api) findRun(text string) (*runState, error) {
	id, err := parseID("run", text)
	if err != nil {
		return nil, err
	}
	return a.backend.run(id)
}

func (a *api) createRun(q *request) (object, error) {
	e, err := a.findExperiment(cmp.Or(q.ExperimentID, "0"), "")
	if err == nil && e.id == 0 {
		e.id, err = a.backend.addExperiment(e.name)
	}
	if err != nil {
		return nil, err
	}
	id, err := a.backend.addRun(e.id)
	if err != nil {
		return nil, err
	}
	q.RunID = idText(id)
	if _, err := a.logBatch(q); err != nil {
		return nil, err
	}
	return a.getRun(q)
}

func (a *api) getRun(q *request) (object, error) {
	r, err := a.findRun(q.RunID)
	if err != nil {
		return nil, err
	}
	return object{"run": r.json()}, nil
}

func (a *api) updateRun(q *request) (object, error) {
	if !slices.Contains([]string{"", "RUNNING", "SCHEDULED", "FINISHED", "FAILED", "KILLED"}, q.Status) {
		return nil, invalid("unknown status %q", q.Status)
	}
	_, err := a.logBatch(q)
	if id, _ := parseID("run", q.RunID); err == nil && q.Status != "" {
		err = a.backend.setStatus(id, q.Status)
	}
	if err != nil {
		return nil, err
	}
	r, err := a.findRun(q.RunID)
	if err != nil {
		return nil, err
	}
	return object{"run_info": r.info()}, nil
}

func (a *api) logMetric(q *request) (object, error) {
	q.Metrics = []point{{Key: q.Key, Step: q.Step}}
	if err := json.Unmarshal(q.Value, &q.Metrics[0].Value); err != nil {
		return nil, invalid("the value of %q is no number", q.Key)
	}
	return a.logBatch(q)
}

func (q *request) pair() []keyValue {
	pair := keyValue{Key: q.Key}
	if json.Unmarshal(q.Value, &pair.Value) != nil {
		pair.Value = string(q.Value)
	}
	return []keyValue{pair}
}

func (a *api) logParameter(q *request) (object, error) { q.Params = q.pair(); return a.logBatch(q) }
func (a *api) setTag(q *request) (object, error)       { q.Tags = q.pair(); return a.logBatch(q) }

func (a *api) logBatch(q *request) (object, error) {
	r, err := a.findRun(q.RunID)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(q.Metrics, func(p point) bool { return p.Key == "" }) ||
		slices.ContainsFunc(slices.Concat(q.Params, q.Tags), func(p keyValue) bool { return p.Key == "" }) {
		return nil, invalid("a metric, parameter or tag needs a key")
	}
	batch := Batch{Series: seriesOf(q.Metrics, &r.tally), Params: param.Values{}, Tags: map[string]string{}}
	for _, p := range q.Params {
		batch.Params[p.Key] = fromPython(p.Value)
	}
	for _, tag := range q.Tags {
		batch.Tags[tag.Key] = tag.Value
	}
	if q.RunName != "" {
		batch.Tags[runNameTag] = q.RunName
	}
	if len(batch.Series)+len(batch.Params)+len(batch.Tags) == 0 {
		return object{}, nil
	}
	return object{}, a.backend.log(r.id, batch)
}

// notANumber matches what Python would not print for one: a version such as 3.10, or a hash such as 1234e56.
var notANumber = words.Pattern(`^[1-9]\d*\.[1-9]0$|^\d{2,}[eE]\d+$|^\d[eE]\d{3,}$`)

// fromPython reads a parameter, which clients send as text, so that SQL can compare it as a number.
func fromPython(text string) any {
	if text == "True" || text == "False" {
		return text == "True"
	}
	return pick.If(notANumber().MatchString(text), any(text), scalar.FromText(text))
}

func pythonText(value any) string {
	if truth, ok := value.(bool); ok {
		return pick.If(truth, "True", "False")
	}
	return scalar.Text(value)
}

// seriesOf groups points by metric. A script that gives no step logs every value at step 0, so those are counted on.
func seriesOf(points []point, earlier *record.Summarizer) (all []record.Series) {
	places, numbered := map[string]int{}, map[string]bool{}
	for _, p := range points {
		numbered[p.Key] = numbered[p.Key] || p.Step != 0
	}
	for _, p := range points {
		place, ok := places[p.Key]
		if !ok {
			place, places[p.Key], all = len(all), len(all), append(all, record.Series{Name: p.Key, Provenance: record.Provenance{Source: record.MLflow}})
		}
		series, step := &all[place], int64(p.Step)
		if !numbered[p.Key] {
			step = int64(len(series.Steps))
			if latest := earlier.Find(p.Key); latest != nil {
				step += latest.LastStep() + 1
			}
		}
		series.Steps, series.Values = append(series.Steps, step), append(series.Values, float64(p.Value))
	}
	return all
}

func (a *api) getHistory(q *request) (object, error) {
	r, err := a.findRun(q.RunID)
	if err != nil {
		return nil, err
	}
	series, err := a.backend.history(r.id, q.MetricKey)
	points := make([]point, len(series.Steps))
	for i, step := range series.Steps {
		points[i] = point{q.MetricKey, number(series.Values[i]), integer(step), integer(r.start.UnixMilli())}
	}
	return object{"metrics": points}, err
}
