package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// A runTable is one page of runs, with the columns and in the order that the address asks for.
type runTable struct {
	Headings []heading
	Rows     []runRow
	Pager    pager
	Chooser  string // the address of a part
	IsCustom bool   // the user chose the columns
}

// tableNames are those in an address that a table heeds.
var tableNames = []string{"col", "sort", "desc", "page"}

type heading struct {
	column
	Change    string // empty if the runs cannot be sorted by it
	Sorted    string // "ascending", "descending" or ""
	IsNumeric bool
}

type runRow struct {
	ID     int64
	Colour string // of its curves, where it has any
	Cells  []cell

	values map[string]param.Values // by the kind of column
}

// A cell shows all of a value, so that a copy of it matches in a filter. A number's later digits are set faintly.
type cell struct {
	Text, Faint, End    string
	IsNumeric, IsStatus bool
}

// A tableRequest says which runs a table lists, and what it shows unless the address says otherwise.
type tableRequest struct {
	filter  database.Filter
	size    int
	sort    string
	columns func(rows []runRow, problems []*database.Problem) []string
}

func (v *visit) tableOf(request tableRequest) (*runTable, error) {
	problems, err := v.reader.Problems(v.ctx, request.filter)
	if err != nil {
		return nil, err
	}
	total, err := v.reader.CountRuns(v.ctx, request.filter)
	if err != nil {
		return nil, err
	}
	t := &runTable{Pager: v.pager("page", total, request.size), IsCustom: v.query.Has("col")}
	listing := database.Listing{Filter: request.filter, Limit: request.size, Offset: t.Pager.offset}
	listing.Sort = cmp.Or(v.get("sort"), request.sort)
	listing.Descending = v.get("desc") == "1" || v.get("desc") == "" && v.bestIsHighest(listing.Sort, problems)
	t.Rows, err = v.rowsOf(listing)
	if err != nil {
		return nil, err
	}

	keys := v.query["col"]
	if keys == nil {
		keys = request.columns(t.Rows, problems)
		if strings.Contains(listing.Sort, ".") && !slices.Contains(keys, listing.Sort) {
			keys = append(keys, listing.Sort)
		}
	}
	columns := columnsOf(append([]string{"id"}, keys...))
	for _, c := range columns {
		t.addColumn(v.headingOf(c, listing, problems))
	}
	t.Chooser = link("/part/columns", "sweep", request.filter.Sweep, "col", keys)
	return t, nil
}

// bestIsHighest reports whether a column's best runs come first when it is sorted downwards.
func (v *visit) bestIsHighest(key string, problems []*database.Problem) bool {
	metric, isMetric := strings.CutPrefix(key, metricKind+".")
	if goal := v.get("goal"); isMetric && goal != "" && metric == cmp.Or(v.get("metric"), firstMetric(problems)) {
		return goal == "maximize"
	}
	return isMetric && analysis.Maximizes(metric, problems...)
}

func firstMetric(problems []*database.Problem) string {
	if len(problems) == 0 {
		return ""
	}
	return problems[len(problems)-1].Objective.Metric
}

// headingOf sorts by a column with its best first, or the other way round if it is sorted by already.
func (v *visit) headingOf(c column, listing database.Listing, problems []*database.Problem) heading {
	h := heading{column: c}
	descending := v.bestIsHighest(c.Key, problems)
	if c.Key == listing.Sort {
		descending = !listing.Descending
		h.Sorted = map[bool]string{false: "ascending", true: "descending"}[listing.Descending]
	}
	if c.Kind != plainKind || slices.Contains(database.SortColumns, c.Key) {
		h.Change = change("sort", c.Key, "desc", map[bool]string{false: "0", true: "1"}[descending], "page", "")
	}
	return h
}

func (t *runTable) addColumn(h heading) {
	for i := range t.Rows {
		row := &t.Rows[i]
		c := cellOf(row.values[h.Kind][h.name])
		c.IsStatus = h.Key == "status"
		h.IsNumeric = h.IsNumeric || c.IsNumeric
		row.Cells = append(row.Cells, c)
	}
	t.Headings = append(t.Headings, h)
}

// longFraction divides a number after its fourth significant digit, if many more follow.
var longFraction = words.Pattern(`^(-?0\.0*\d{4}|-?\d+\.\d{3})(\d{5,})(e[-+]?\d+)?$`)

const longestCell = 2000

func cellOf(value any) cell {
	if value == nil {
		return cell{}
	}
	c := cell{Text: words.Line(words.Shorten(scalar.Text(value), longestCell)), IsNumeric: output.IsNumber(value)}
	if parts := longFraction().FindStringSubmatch(c.Text); c.IsNumeric && parts != nil {
		c.Text = parts[1]
		c.Faint = parts[2]
		c.End = parts[3]
	}
	return c
}

func (v *visit) rowsOf(listing database.Listing) ([]runRow, error) {
	var rows []runRow
	listing.Columns = "params, final, tags, " + strings.Join(plainColumns, ", ")
	err := v.reader.EachRun(v.ctx, listing, func(run *database.Run) {
		row := runRow{ID: run.ID, values: map[string]param.Values{plainKind: {}}}
		for _, name := range plainColumns {
			row.values[plainKind][name] = run.Get(name)
		}
		for _, kind := range []string{paramKind, metricKind, tagKind} {
			row.values[kind] = param.FromJSON(run.Text(kind))
		}
		rows = append(rows, row)
	})
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if err := v.completeMetrics(row); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// completeMetrics reads the series of a run that has not ended, or has a value that JSON cannot hold.
func (v *visit) completeMetrics(row runRow) error {
	metrics := row.values[metricKind]
	isComplete := len(metrics) > 0
	for _, value := range metrics {
		isComplete = isComplete && value != scalar.Null
	}
	if isComplete {
		return nil
	}
	summary, err := v.reader.Summary(v.ctx, row.ID)
	for _, stats := range summary {
		metrics[stats.Name] = stats.Last.Value
	}
	return err
}
