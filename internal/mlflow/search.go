package mlflow

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/param"
)

const fieldPattern = `(?:(metrics?|params?|tags?|attributes?)\.)?("[^"]+"|` + "`[^`]+`" + `|[\w./-]+)`

var (
	conditionPattern = regexp.MustCompile(`(?i)^\s*` + fieldPattern + `\s*(<=|>=|!=|=|<|>)\s*('[^']*'|"[^"]*"|[-+\w.]+)\s*(?:and\s|$)`)
	orderPattern     = regexp.MustCompile(`(?i)^\s*` + fieldPattern + `(?:\s+(asc|desc))?\s*$`)
)

// field returns a metric or time as a number, anything else as text, and nil if the run has none.
func (r *record) field(kind, name string) any {
	name = strings.Trim(name, "\"`")
	var texts map[string]string
	switch strings.TrimSuffix(strings.ToLower(kind), "s") {
	case "metric":
		if latest := r.tally.Find(name); latest != nil {
			return latest.Value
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
func parseFilter(filter string) (func(*record) bool, error) {
	var conditions [][]string
	for rest := strings.TrimSpace(filter); rest != ""; rest = rest[len(conditions[len(conditions)-1][0]):] {
		if conditions = append(conditions, conditionPattern.FindStringSubmatch(rest)); conditions[len(conditions)-1] == nil {
			return nil, invalid("sweep searches by =, !=, <, <=, > and >= joined by \"and\", and cannot read %q; `sweep sql` can do more", rest)
		}
	}
	return func(r *record) bool {
		return !slices.ContainsFunc(conditions, func(c []string) bool {
			value, wanted := r.field(c[1], c[2]), any(strings.Trim(c[4], `'"`))
			if x, ok := value.(float64); ok && math.IsNaN(x) {
				return c[3] != "!="
			} else if ok {
				wanted = param.FromText(wanted.(string))
			} else if strings.HasPrefix(strings.ToLower(c[1]), "param") {
				wanted = pythonText(fromPython(wanted.(string))) // 1.0 is stored as 1
			}
			holding := [][]string{{"<", "<=", "!="}, {"=", "<=", ">="}, {">", ">=", "!="}}[1+param.Compare(value, wanted)]
			return value == nil || !slices.Contains(holding, c[3])
		})
	}, nil
}

// sortRuns puts the newest first, unless asked otherwise. Runs without the field come last.
func sortRuns(runs []*record, orders []string) error {
	slices.SortFunc(runs, func(a, b *record) int { return cmp.Compare(b.id, a.id) })
	for _, order := range slices.Backward(orders) {
		match := orderPattern.FindStringSubmatch(order)
		if match == nil {
			return invalid("cannot order by %q", order)
		}
		direction := pick.If(strings.EqualFold(match[3], "desc"), -1, 1)
		missing := func(value any) int { return pick.If(value == nil || param.Text(value) == "NaN", 1, 0) }
		slices.SortStableFunc(runs, func(a, b *record) int {
			x, y := a.field(match[1], match[2]), b.field(match[1], match[2])
			return cmp.Or(missing(x)-missing(y), direction*param.Compare(x, y))
		})
	}
	return nil
}

func (a *api) searchRuns(q *request) (object, error) {
	matches, err := parseFilter(q.Filter)
	if err != nil {
		return nil, err
	}
	var runs []*record
	for _, text := range q.ExperimentIDs {
		e, err := a.findExperiment(text, "")
		if err != nil {
			continue // MLflow too finds nothing in an unknown experiment
		}
		ids, err := a.backend.runsOf(e.id)
		for i := 0; i < len(ids) && err == nil; i++ {
			var r *record
			if r, err = a.backend.run(ids[i]); err == nil && matches(r) {
				runs = append(runs, r)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if err := sortRuns(runs, q.OrderBy); err != nil {
		return nil, err
	}
	from, _ := strconv.Atoi(q.PageToken)
	from = min(max(from, 0), len(runs))
	to := from + min(cmp.Or(max(int(q.MaxResults), 0), 1000), len(runs)-from)
	page := []object{}
	for _, r := range runs[from:to] {
		page = append(page, r.json())
	}
	if to < len(runs) {
		return object{"runs": page, "next_page_token": strconv.Itoa(to)}, nil
	}
	return object{"runs": page}, nil
}
