package analysis

import (
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/store"
)

// An Entry is a ranked config with its runs.
type Entry struct {
	store.Config
	Index  int // in Block.Configs, so its rank less one
	Scores []store.Score
	Std    float64 // over seeds; NaN with one
	Tied   *bool   // within seed noise of the winner; nil with one seed
}

// Runs returns the ids of the config's runs.
func (e Entry) Runs() (ids []int64) {
	for _, score := range e.Scores {
		ids = append(ids, score.Run)
	}
	return ids
}

func (e Entry) values() (values []float64) {
	for _, score := range e.Scores {
		values = append(values, score.Value)
	}
	return values
}

// Finals returns the mean over seeds of each metric's last value.
func (e Entry) Finals() param.Values {
	means := param.Values{}
	for _, score := range e.Scores {
		for name, value := range param.FromJSON(score.Final) {
			if x, ok := value.(float64); ok {
				means[name] = means.Float(name) + x/float64(len(e.Scores))
			}
		}
	}
	return means
}

func (b *Block) entry(ctx context.Context, r *store.Reader, i int) (e Entry, err error) {
	e = Entry{Config: b.Configs[i], Index: i}
	e.Scores, err = r.Scores(ctx, b.ranking(e.Problem), e.ID)
	if e.Std = math.NaN(); len(e.Scores) > 1 {
		e.Std = stat.StdDev(e.values(), nil)
	}
	return e, err
}

// entries returns the configs at these indexes, each tested against the first.
func (b *Block) entries(ctx context.Context, r *store.Reader, indexes []int) (entries []Entry, err error) {
	overlap := b.overlap()
	for _, i := range indexes {
		e, err := b.entry(ctx, r, i)
		if err != nil {
			return nil, err
		}
		if entries = append(entries, e); len(e.Scores) > 1 && len(e.Scores) == len(entries[0].Scores) {
			entries[len(entries)-1].Tied = new(pairedTest(entries[0].values(), e.values(), overlap) >= significance)
		}
	}
	return entries, nil
}

// Leaders returns the n best configs.
func (b *Block) Leaders(ctx context.Context, r *store.Reader, n int) ([]Entry, error) {
	indexes := make([]int, min(n, b.Ranked))
	for i := range indexes {
		indexes[i] = i
	}
	return b.entries(ctx, r, indexes)
}

const significance = 0.05

// overlap is validation rows over training rows where seeds draw the split, and otherwise 0.
func (b *Block) overlap() float64 {
	spec := specOf(b.Problems[0])
	if spec == nil || !b.builtIn() {
		return 0
	}
	return spec.Data.Validation.Share / (1 - spec.Data.Validation.Share - spec.Data.Test.Share)
}

// pairedTest returns the two-sided p-value of the corrected resampled t-test of Nadeau and Bengio (2003).
// Splits that share rows are not independent, so the plain test would find differences that are not there.
func pairedTest(a, b []float64, overlap float64) float64 {
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	mean, variance := stat.MeanVariance(differences, nil)
	if mean == 0 {
		return 1
	}
	n := float64(len(a))
	return 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(math.Abs(mean)/math.Sqrt((1/n+overlap)*max(variance, 1e-300)))
}

// A Table is an answer laid out for people. A cell is a string, a float64, an int, or nil.
type Table struct {
	Columns []string
	Rows    [][]any
	Runs    []int64 // one for each row, or 0
}

// IsNumeric reports whether a column's first cells hold a number.
func (t Table) IsNumeric(column int) bool {
	return slices.ContainsFunc(t.Rows[:min(len(t.Rows), 50)], func(row []any) bool { return output.IsNumber(row[column]) })
}

func (t *Table) add(run int64, cells ...any) {
	t.Rows, t.Runs = append(t.Rows, cells), append(t.Runs, run)
}

// column adds a column to every row, unless it would be empty.
func (t *Table) column(name string, cell func(row int) any) {
	cells := make([]any, len(t.Rows))
	for i := range cells {
		cells[i] = cell(i)
	}
	if slices.ContainsFunc(cells, func(c any) bool { return c != nil }) {
		t.Columns = append(t.Columns, name)
		for i := range t.Rows {
			t.Rows[i] = append(t.Rows[i], cells[i])
		}
	}
}

// measured rounds a result to the digits that people compare. NaN leaves the cell empty.
func measured(x float64, digits int) any {
	if math.IsNaN(x) {
		return nil
	}
	return scalar.Round(x, digits)
}

func shortCell(value any) any {
	if _, ok := value.(float64); ok {
		return scalar.FromText(Short(value))
	}
	return value
}

// scoreColumns adds each entry's value, spread and tie.
func (b *Block) scoreColumns(t *Table, entry func(row int) Entry) {
	t.column(b.Metric, func(row int) any { return measured(entry(row).Value, 5) })
	t.column("std", func(row int) any { return measured(entry(row).Std, 2) })
	t.column("vs best", func(row int) any {
		switch tied := entry(row).Tied; {
		case tied == nil:
			return nil
		case row == 0:
			return "best"
		case *tied:
			return "tied"
		}
		return "worse"
	})
}

// LeaderTable lays out the leaders with just the parameters that vary.
func (b *Block) LeaderTable(leaders []Entry) Table {
	t := Table{Columns: []string{"rank"}}
	var finals []param.Values
	for _, e := range leaders {
		t.add(e.Scores[0].Run, e.Index+1)
		finals = append(finals, e.Finals())
	}
	first := b.Problems[0]
	if slices.ContainsFunc(b.Problems, func(p *store.Problem) bool { return p.Sweep != first.Sweep }) {
		t.column("sweep", func(row int) any { return leaders[row].Problem.Sweep })
	}
	if slices.ContainsFunc(b.Problems, func(p *store.Problem) bool { return p.Version > 1 }) {
		t.column("version", func(row int) any { return leaders[row].Problem.Version })
	}
	shown := b.Varying()
	if len(shown) == 0 || b.where != "" { // a condition may have left just one optimizer and rate
		leading := b.params()[:min(2, len(b.params()))]
		shown = slices.Concat(leading, slices.DeleteFunc(shown, func(p *Param) bool { return slices.Contains(leading, p) }))
	}
	for _, p := range shown {
		t.column(p.Name, func(row int) any { return shortCell(p.Of(leaders[row].Index)) })
	}
	b.scoreColumns(&t, func(row int) Entry { return leaders[row] })
	for _, name := range finals[0].Names() {
		if name != b.Metric && !b.AtBest && (strings.HasPrefix(name, "test_") || name == "val_accuracy" || name == "val_rmse") {
			t.column(name, func(row int) any { return shortCell(finals[row][name]) })
		}
	}
	t.column("runs", func(row int) any { return listRuns(leaders[row].Runs()) })
	return t
}

func listRuns(ids []int64) string {
	if n := len(ids); n > 2 && ids[n-1]-ids[0] == int64(n-1) && slices.IsSorted(ids) {
		return scalar.Text(ids[0]) + "-" + scalar.Text(ids[n-1])
	}
	var texts []string
	for _, id := range ids[:min(len(ids), 4)] {
		texts = append(texts, scalar.Text(id))
	}
	if len(ids) > 4 {
		texts = append(texts, "…")
	}
	return strings.Join(texts, ",")
}
