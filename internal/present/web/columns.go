package web

import (
	"maps"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/param"
)

// The kinds of column. All but the first are columns of the view runs that hold JSON.
const (
	plainKind  = "plain"
	paramKind  = "params"
	metricKind = "final"
	tagKind    = "tags"
)

// plainColumns are those of the view runs that a table can show as they are.
var plainColumns = []string{
	"id", "status", "sweep", "task", "data", "version", "seed", "purpose", "steps", "seconds", "started_at", "ended_at",
	"host", "git_commit", "error",
}

// A column has a key such as status, params.lr, final.val_loss or tags.note.
type column struct {
	Key, Kind string
	Label     string // what a filter calls it

	name string
}

// columnsOf leaves out repeats, and keys that name nothing.
func columnsOf(keys []string) []column {
	var columns []column
	// This is the kind of column that a name alone means.
	taken := map[string]string{"lr": paramKind, "epochs": paramKind, "loss": metricKind, "val_loss": metricKind}
	for _, name := range plainColumns {
		taken[name] = plainKind
	}
	for _, key := range lists.Distinct(keys) {
		kind, name, _ := strings.Cut(key, ".")
		if slices.Contains(plainColumns, key) {
			kind = plainKind
			name = key
		} else if kind != paramKind && kind != metricKind && kind != tagKind {
			continue
		}
		c := column{Key: key, Kind: kind, Label: name, name: name}
		if taken[name] == "" {
			taken[name] = kind
		} else if taken[name] != kind {
			c.Label = key
		}
		columns = append(columns, c)
	}
	return columns
}

// The most columns of each kind that a list has unless the user chooses them.
const (
	usualParams  = 10
	usualMetrics = 6
	usualTags    = 4
)

// usualColumns are the metrics that rank the rows, what differs between them, and some more metrics and tags.
func usualColumns(rows []runRow, problems []*database.Problem) []string {
	configs := valuesOf(rows, paramKind)
	params := answer.Tuned(configs)
	if len(params) == 0 {
		params = namesOf(rows, paramKind)
	}
	return columnsAround(keysOf(paramKind, params, usualParams), rows, problems)
}

// differingColumns leaves out no parameter that differs.
func differingColumns(rows []runRow, problems []*database.Problem) []string {
	params := answer.Differing(valuesOf(rows, paramKind))
	return columnsAround(keysOf(paramKind, params, len(params)), rows, problems)
}

func columnsAround(params []string, rows []runRow, problems []*database.Problem) []string {
	var ranking []string
	for _, problem := range slices.Backward(problems) {
		isOfProblem := func(row runRow) bool { return row.values[plainKind]["sweep"] == problem.Sweep }
		if slices.ContainsFunc(rows, isOfProblem) {
			ranking = append(ranking, problem.Objectives.Metrics()...)
		}
	}
	keys := []string{"status"}
	differing := answer.Differing(valuesOf(rows, plainKind))
	for _, name := range []string{"sweep", "task", "data", "seed"} {
		if slices.Contains(differing, name) {
			keys = append(keys, name)
		}
	}
	metrics := lists.LeadingFirst(append(ranking, "val_loss", "loss"), namesOf(rows, metricKind))
	metrics = withoutCopies(metrics, ranking, valuesOf(rows, metricKind))
	leading := min(len(metrics), 1)
	keys = slices.Concat(keys,
		keysOf(metricKind, metrics, leading),
		params,
		keysOf(metricKind, metrics[leading:], usualMetrics-leading),
		keysOf(tagKind, namesOf(rows, tagKind), usualTags),
		[]string{"steps"})
	if slices.ContainsFunc(rows, func(row runRow) bool { return row.values[plainKind]["error"] != nil }) {
		keys = append(keys, "error")
	}
	return keys
}

func valuesOf(rows []runRow, kind string) []param.Values {
	var values []param.Values
	for _, row := range rows {
		values = append(values, row.values[kind])
	}
	return values
}

func namesOf(rows []runRow, kind string) []string {
	all := param.Values{}
	for _, row := range rows {
		maps.Copy(all, row.values[kind])
	}
	return all.Names()
}

// keysOf returns those of at most n names.
func keysOf(kind string, names []string, n int) []string {
	var keys []string
	for _, name := range names[:min(len(names), n)] {
		keys = append(keys, kind+"."+name)
	}
	return keys
}

// A columnsPart offers every column that a table could have.
type columnsPart struct {
	frame
	Groups []columnGroup
}

type columnGroup struct {
	Label   string
	Choices []columnChoice
}

type columnChoice struct {
	Key, Name string
	IsChosen  bool
	Place     int // in the table; one that is not chosen would come last
}

func (p *columnsPart) fill(v *visit) error {
	names, err := v.reader.Names(v.ctx, database.Filter{Sweep: v.get("sweep")})
	chosen := v.query["col"]
	add := func(label, prefix string, names []string) {
		group := columnGroup{Label: label}
		for _, name := range names {
			choice := columnChoice{Key: prefix + name, Name: name, Place: len(chosen)}
			if place := slices.Index(chosen, choice.Key); place >= 0 {
				choice.IsChosen = true
				choice.Place = place
			}
			group.Choices = append(group.Choices, choice)
		}
		p.Groups = append(p.Groups, group)
	}
	add("Metrics", metricKind+".", names.Metrics)
	add("Parameters", paramKind+".", names.Params)
	add("Tags", tagKind+".", names.Tags)
	add("Run", "", plainColumns[1:])
	return err
}
