package analysis

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// SortRuns sets a listing's order from a name. A metric puts its best first.
func SortRuns(ctx context.Context, r *store.Reader, listing *store.Listing, name string) (err error) {
	if listing.Sort, err = r.SortKey(ctx, listing.Filter, name); err != nil {
		return err
	}
	metric, isMetric := strings.CutPrefix(listing.Sort, "final.")
	if !isMetric {
		return nil
	}
	problems, err := r.Problems(ctx, listing.Filter)
	listing.Descending, _ = sweep.Maximizes(metric, "") // a name that does not say goes upwards
	if i := slices.IndexFunc(problems, func(p *store.Problem) bool { return p.Metric == metric }); i >= 0 {
		listing.Descending = problems[i].Maximize
	}
	return err
}

// maxShown is the most parameters, and the most metrics, that a list of runs has columns for.
const maxShown = 8

// A RunList is a Table whose columns from Params on are parameters, and from Metrics on are metrics.
type RunList struct {
	Table
	Params, Metrics int
}

// RunTable lists runs with the parameters that differ between them, and their metrics' last values.
func RunTable(ctx context.Context, r *store.Reader, listing store.Listing) (list RunList, err error) {
	var result store.Result
	listing.Columns = "id, sweep, task, seed, status, steps, error, params, final"
	if err := r.Runs(ctx, &result, listing); err != nil {
		return list, err
	}
	list.Columns = []string{"id"}
	var params, finals []param.Values
	for _, row := range result.Rows {
		final, _ := row[8].(string)
		list.add(row[0].(int64), row[0])
		params, finals = append(params, param.FromJSON(row[7].(string))), append(finals, param.FromJSON(final))
	}
	for i, name := range result.Names[:6] {
		if i > 0 {
			list.column(name, func(row int) any { return result.Rows[row][i] })
		}
	}
	list.Params = len(list.Columns)
	list.spread(params, withSorted(listing, "params.", "optimizer", "lr"), true)
	list.Metrics = len(list.Columns)
	list.spread(finals, withSorted(listing, "final.", "loss", "val_loss"), false)
	list.column("error", func(row int) any { return result.Rows[row][6] })
	return list, nil
}

// withSorted adds the name that the list is sorted by, if that has the prefix, so that it is always shown.
func withSorted(listing store.Listing, prefix string, names ...string) []string {
	if name, ok := strings.CutPrefix(listing.Sort, prefix); ok && !slices.Contains(names, name) {
		return append(names, name)
	}
	return names
}

// spread adds a column for each name in the objects, the leading ones first.
func (t *Table) spread(objects []param.Values, leading []string, onlyVarying bool) {
	seen, shown := map[[2]any]any{}, map[string]bool{}
	for _, object := range objects {
		for name, value := range object {
			key := [2]any{name, object["optimizer"]} // defaults differ between optimizers
			if before, ok := seen[key]; !onlyVarying || ok && before != value {
				shown[name] = true
			}
			seen[key] = value
		}
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(shown)), func(name string) bool { return slices.Contains(leading, name) || slices.Contains(t.Columns, name) })
	for _, name := range append(leading, others[:min(len(others), maxShown-len(leading))]...) {
		t.column(name, func(row int) any {
			if objects[row][name] == "null" { // a metric that is not finite
				return nil
			}
			return objects[row][name]
		})
	}
}

// RunFacts lists what is known of a run, as rows of a name and a text.
func RunFacts(r *store.Reader, run *store.Run) (facts [][]any) {
	for i, name := range run.Columns {
		value := run.Values[i]
		switch name {
		case "id", "optimizer", "lr", "batch_size", "epochs", "loss", "val_loss":
			continue // among the parameters and final values
		case "params", "final", "tags":
			for key, literal := range scalar.Fields(run.Text(name)) {
				if value = scalar.FromLiteral(literal); name == "final" {
					value = strings.Replace(output.Brief(value), "null", "not finite", 1)
				}
				facts = append(facts, []any{name + "." + key, scalar.Text(value)})
			}
			continue
		case "command":
			var command []string
			if json.Unmarshal([]byte(run.Text(name)), &command) == nil && command != nil {
				value = words.Shell(command...)
			} else {
				value = nil
			}
		}
		if value != nil && value != math.Inf(1) && value != "" {
			facts = append(facts, []any{name, output.Brief(value)})
		}
	}
	if _, err := os.Stat(r.Folder(run.ID)); err == nil {
		facts = append(facts, []any{"folder", r.Folder(run.ID)})
	}
	return facts
}
