package mlflow

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

const fieldPattern = `(?:(metrics?|params?|tags?|attributes?)\.)?("[^"]+"|` + "`[^`]+`" + `|[\w./-]+)`

var (
	conditionPattern = words.Pattern(`(?i)^\s*` + fieldPattern + `\s*(<=|>=|!=|=|<|>)\s*('[^']*'|"[^"]*"|[-+\w.]+)\s*(?:and\s|$)`)
	orderPattern     = words.Pattern(`(?i)^\s*` + fieldPattern + `(?:\s+(asc|desc))?\s*$`)
)

// field returns a metric or time as a number, anything else as text, and nil if the run has none.
func (r *runState) field(kind, name string) any {
	name = strings.Trim(name, "\"`")
	var texts map[string]string
	switch strings.TrimSuffix(strings.ToLower(kind), "s") {
	case "metric":
		if latest := r.tally.Find(name); latest != nil {
			return latest.Stats().Last.Value
		}
	case "param":
		texts = r.params
	case "tag":
		texts = r.tags
	default:
		if moment, ok := r.info()[name].(int64); ok {
			return float64(moment)
		}
		return r.info()[name]
	}
	if text, ok := texts[name]; ok {
		return text
	}
	return nil
}

// parseFilter reads comparisons joined by "and".
func parseFilter(filter string) (func(*runState) bool, error) {
	var conditions [][]string
	for rest := strings.TrimSpace(filter); rest != ""; rest = rest[len(conditions[len(conditions)-1][0]):] {
		if conditions = append(conditions, conditionPattern().FindStringSubmatch(rest)); conditions[len(conditions)-1] == nil {
			return nil, invalid("sweep searches by =, !=, <, <=, > and >= joined by \"and\", and cannot read %q; `sweep sql` can do more", rest)
		}
	}
	return func(r *runState) bool {
		return !slices.ContainsFunc(conditions, func(c []string) bool {
			value, wanted := r.field(c[1], c[2]), any(strings.Trim(c[4], `'"`))
			if x, ok := value.(float64); ok && math.IsNaN(x) {
				return c[3] != "!="
			} else if ok {
				wanted = scalar.FromText(wanted.(string))
			} else if strings.HasPrefix(strings.ToLower(c[1]), "param") {
				wanted = pythonText(fromPython(wanted.(string))) // 1.0 is stored as 1
			}
			holding := [][]string{{"<", "<=", "!="}, {"=", "<=", ">="}, {">", ">=", "!="}}[1+scalar.Compare(value, wanted)]
			return value == nil || !slices.Contains(holding, c[3])
		})
	}, nil
}

// A hit is a run that matches, with the fields that it is sorted by.
type hit struct {
	id   int64
	keys []any
}

// search returns the ids of the matching runs: the newest first, unless asked otherwise. Runs without a field come last.
func (a *api) search(q *request) ([]int64, error) {
	matches, err := parseFilter(q.Filter)
	if err != nil {
		return nil, err
	}
	var orders [][]string
	for _, order := range q.OrderBy {
		if orders = append(orders, orderPattern().FindStringSubmatch(order)); orders[len(orders)-1] == nil {
			return nil, invalid("cannot order by %q", order)
		}
	}
	var hits []hit
	keep := func(r *runState) {
		if !matches(r) {
			return
		}
		h := hit{id: r.id}
		for _, order := range orders {
			key := r.field(order[1], order[2])
			x, _ := key.(float64)
			h.keys = append(h.keys, pick.If(math.IsNaN(x), nil, key))
		}
		hits = append(hits, h)
	}
	for _, text := range q.ExperimentIDs {
		if e, unknown := a.findExperiment(text, ""); unknown == nil && err == nil { // MLflow too finds nothing in an unknown experiment
			err = a.backend.eachRun(e.id, keep)
		}
	}
	slices.SortFunc(hits, func(g, h hit) int {
		for i, order := range orders {
			x, y := g.keys[i], h.keys[i]
			if x != y && (x == nil || y == nil) {
				return pick.If(x == nil, 1, -1)
			} else if x != y {
				return pick.If(strings.EqualFold(order[3], "desc"), -1, 1) * scalar.Compare(x, y)
			}
		}
		return cmp.Compare(h.id, g.id)
	})
	ids := make([]int64, len(hits))
	for i, h := range hits {
		ids[i] = h.id
	}
	return ids, err
}

// found is the latest search, from which its further pages are cut.
type found struct {
	query string
	ids   []int64
}

func (a *api) searchRuns(q *request) (object, error) {
	if query := fmt.Sprintf("%q %q %q", q.ExperimentIDs, q.Filter, q.OrderBy); q.PageToken == "" || query != a.found.query {
		ids, err := a.search(q)
		if err != nil {
			return nil, err
		}
		a.found = found{query, ids}
	}
	ids := a.found.ids
	from, _ := strconv.Atoi(q.PageToken)
	from = min(max(from, 0), len(ids))
	to := from + min(cmp.Or(max(int(q.MaxResults), 0), 1000), len(ids)-from)
	page := []object{}
	for _, id := range ids[from:to] {
		r, err := a.backend.run(id)
		if _, deleted := errors.AsType[*apiError](err); deleted {
			continue
		} else if err != nil {
			return nil, err
		}
		page = append(page, r.json())
	}
	if to < len(ids) {
		return object{"runs": page, "next_page_token": strconv.Itoa(to)}, nil
	}
	return object{"runs": page}, nil
}
