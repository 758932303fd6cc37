package answer

import (
	"context"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/param"
)

// A RunList is a table of runs.
type RunList struct {
	Table
	// SortKeys holds, for each column, the Sort of a database.Listing that orders by it.
	SortKeys []string
}

// mostSpread is the most parameters, and the most metrics, that a list of runs has columns for.
const mostSpread = 8

// plainColumns are the columns of the view runs that a list shows as they are, after the id.
var plainColumns = []string{"sweep", "task", "seed", "status", "steps"}

// notFinite is how a metric that is NaN or infinite reads among a run's final values.
const notFinite = "null"

// Runs lists runs with the parameters that differ between them, and their metrics' last values.
func Runs(ctx context.Context, r *database.Reader, listing database.Listing) (RunList, error) {
	list := RunList{Table: Table{Columns: []string{"id"}}, SortKeys: []string{"id"}}
	var runs []database.Run
	var params, finals []param.Values
	listing.Columns = "id, error, params, final, " + strings.Join(plainColumns, ", ")
	err := r.EachRun(ctx, listing, func(run *database.Run) {
		list.addRow(run.ID, run.ID)
		runs = append(runs, database.Run{Columns: run.Columns, Values: slices.Clone(run.Values)})
		params = append(params, param.FromJSON(run.Text("params")))
		finals = append(finals, param.FromJSON(run.Text("final")))
	})
	if err != nil {
		return RunList{}, err
	}
	for _, name := range plainColumns {
		list.addSortable("", name, func(row int) any { return runs[row].Get(name) })
	}
	for _, name := range list.choose(listing, "params.", []string{"optimizer", "lr"}, varyingIn(params)) {
		list.addSortable("params.", name, func(row int) any { return params[row][name] })
	}
	for _, name := range list.choose(listing, "final.", []string{"loss", "val_loss"}, namesIn(finals)) {
		list.addSortable("final.", name, func(row int) any {
			if finals[row][name] == notFinite {
				return nil
			}
			return finals[row][name]
		})
	}
	list.addSortable("", "error", func(row int) any { return runs[row].Get("error") })
	return list, nil
}

func (l *RunList) addSortable(prefix, name string, cell func(row int) any) {
	l.addColumn(name, cell)
	if len(l.Columns) > len(l.SortKeys) {
		l.SortKeys = append(l.SortKeys, prefix+name)
	}
}

// choose picks the parameters or metrics to show: the usual ones, the one that the list is sorted by,
// and as many others as there is room for.
func (l *RunList) choose(listing database.Listing, prefix string, usual, others []string) []string {
	if sorted, ok := strings.CutPrefix(listing.Sort, prefix); ok {
		usual = withLeading(usual, []string{sorted})
	}
	others = slices.DeleteFunc(others, func(name string) bool { return slices.Contains(l.Columns, name) })
	names := withLeading(usual, others)
	return names[:min(len(names), mostSpread)]
}

// varyingIn returns the parameters that differ between configs of one optimizer. Defaults differ between optimizers.
func varyingIn(configs []param.Values) []string {
	type key struct {
		name      string
		optimizer any
	}
	seen := map[key]any{}
	varying := param.Values{}
	for _, config := range configs {
		for name, value := range config {
			k := key{name: name, optimizer: config["optimizer"]}
			if before, ok := seen[k]; ok && before != value {
				varying[name] = value
			}
			seen[k] = value
		}
	}
	return varying.Names()
}
