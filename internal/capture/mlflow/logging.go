package mlflow

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/sweep/sweep/internal/support/secret"
)

// A batch is what one request logs.
type batch struct {
	keys         []string // of the metrics, in the order of their first points
	points       map[string][]wirePoint
	params, tags map[string]string
}

// isSameParam allows for an earlier value that was read back from the database, where a secret is masked.
func isSameParam(earlier string, p pair) bool {
	return earlier == p.Value || earlier == secret.Param(p.Key, fromPython(p.Value))
}

// check returns what a request logs to the run, or refuses all of it.
func (r *run) check(q *request) (batch, error) {
	b := batch{points: map[string][]wirePoint{}, params: map[string]string{}, tags: withPairs(nil, q.Tags...)}
	if slices.ContainsFunc(slices.Concat(q.Params, q.Tags), func(p pair) bool { return p.Key == "" }) {
		return batch{}, invalid("a parameter or tag needs a key")
	}
	if q.RunName != "" {
		b.tags[runNameTag] = q.RunName
	}
	for _, p := range q.Params {
		for _, known := range []map[string]string{r.params, b.params} {
			if earlier, ok := known[p.Key]; ok && !isSameParam(earlier, p) {
				return batch{}, invalid("Changing param values is not allowed: %q was logged as %q, and now as %q",
					p.Key, earlier, p.Value)
			}
		}
		b.params[p.Key] = p.Value
	}
	for _, p := range q.Metrics {
		if p.Key == "" || p.Value == nil {
			return batch{}, invalid("a metric needs a key and a value")
		}
		if b.points[p.Key] == nil {
			b.keys = append(b.keys, p.Key)
		}
		b.points[p.Key] = append(b.points[p.Key], p)
	}
	return b, nil
}

// apply brings the run up to date with a batch, and returns how its metrics changed.
func (r *run) apply(b batch) []change {
	maps.Copy(r.params, b.params)
	maps.Copy(r.tags, b.tags)
	var changes []change
	for _, key := range b.keys {
		if r.metrics[key] == nil {
			r.metrics[key] = &metric{}
		}
		c := r.metrics[key].add(key, b.points[key])
		if len(c.points) > 0 {
			r.latest[key] = r.metrics[key].last()
			changes = append(changes, c)
		}
	}
	return changes
}

func (a *api) log(r *run, q *request) error {
	b, err := r.check(q)
	if err != nil || len(b.keys)+len(b.params)+len(b.tags) == 0 {
		return err
	}
	return a.backend.log(r, b)
}

func (a *api) logBatch(q *request) (object, error) {
	r, err := a.activeRun(q.RunID)
	if err != nil {
		return nil, err
	}
	return object{}, a.log(r, q)
}

func (a *api) logMetric(q *request) (object, error) {
	p := wirePoint{Key: q.Key, Step: q.Step, Timestamp: q.Timestamp, ModelID: q.ModelID}
	if err := json.Unmarshal(q.Value, &p.Value); err != nil {
		return nil, invalid("the value of %q is no number", q.Key)
	}
	q.Metrics = []wirePoint{p}
	return a.logBatch(q)
}

func (a *api) logParameter(q *request) (object, error) {
	q.Params = []pair{q.pair()}
	return a.logBatch(q)
}

func (a *api) setTag(q *request) (object, error) {
	q.Tags = []pair{q.pair()}
	return a.logBatch(q)
}

func (a *api) deleteTag(q *request) (object, error) {
	r, err := a.activeRun(q.RunID)
	if err != nil {
		return nil, err
	}
	if _, ok := r.tags[q.Key]; !ok {
		return nil, notFound("the run %s has no tag %q", r.id, q.Key)
	}
	delete(r.tags, q.Key)
	return object{}, a.backend.deleteTag(r, q.Key)
}
