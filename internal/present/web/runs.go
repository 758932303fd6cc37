package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

const pageRuns = 50

type heading struct{ Name, Link, Sorted string }

func runsView(v *visit) (map[string]any, error) {
	page, _ := strconv.Atoi(v.get("page"))
	page = min(max(page, 1), 1<<30)
	filter := store.Filter{Sweep: v.get("sweep"), Task: v.get("task"), Optimizer: strings.TrimSpace(v.get("optimizer")), Status: v.get("status"), Where: v.get("where")}
	problems, err := v.reader.Problems(v, store.Filter{})
	var sweeps, tasks []string
	for _, p := range problems {
		sweeps, tasks = append(sweeps, p.Sweep), append(tasks, p.Task)
	}
	data := map[string]any{
		"Title": "Runs", "Sweeps": slices.Compact(slices.Sorted(slices.Values(sweeps))), "Tasks": slices.Compact(slices.Sorted(slices.Values(tasks))),
		"Statuses": sweep.Statuses,
	}
	if err != nil {
		return data, err
	}
	// One run more tells whether there is a next page. Counting all that match would read them all again.
	list, err := analysis.RunTable(v, v.reader, store.Listing{
		Filter: filter, Sort: v.get("sort"), Descending: v.get("desc") != "", Limit: pageRuns + 1, Offset: (page - 1) * pageRuns,
	})
	if err != nil {
		return data, err
	}
	if len(list.Rows) > pageRuns {
		data["Next"], list.Rows = v.with("page", page+1), list.Rows[:pageRuns]
	}
	if page > 1 {
		data["Previous"] = v.with("page", page-1)
	}
	data["List"], data["Headings"], data["From"], data["To"] = list, v.headings(list), (page-1)*pageRuns+1, (page-1)*pageRuns+len(list.Rows)
	return data, nil
}

func (v *visit) headings(list analysis.RunList) (headings []heading) {
	for i, name := range list.Columns {
		key := name
		if i >= list.Params && i < list.Metrics {
			key = "params." + name
		} else if i >= list.Metrics && (name != "error" || i < len(list.Columns)-1) {
			key = "final." + name
		}
		h, descending := heading{Name: name}, ""
		if key == cmp.Or(v.get("sort"), "id") {
			if h.Sorted = "descending"; v.get("desc") == "" {
				h.Sorted, descending = "ascending", "1"
			}
		}
		h.Link = v.with("sort", key, "desc", descending, "page", "")
		headings = append(headings, h)
	}
	return headings
}

func (v *visit) findRun(text string) (*store.Run, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("%w %q", store.ErrNoRun, text)
	}
	return v.reader.Run(v, id)
}

func runView(v *visit) (map[string]any, error) {
	data := map[string]any{"Title": "Run " + v.get("id")}
	run, err := v.findRun(v.get("id"))
	if err != nil {
		return data, err
	}
	data["Run"], data["Facts"], data["Log"] = run, analysis.RunFacts(v.reader, run), logEnd(v.reader.Log(run.ID))
	data["Metrics"] = param.FromJSON(run.Text("final")).Names()
	f, err := figure.OfRun(v, v.reader, run)
	if err == nil {
		data["Figure"] = drawn(f)
	}
	return data, err
}

func logEnd(path string) string {
	const shown = 32 << 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-shown, io.SeekEnd) // a shorter file stays at its start
	text, _ := io.ReadAll(io.LimitReader(file, shown))
	return words.Screen(string(text))
}

func overlayView(v *visit) (map[string]any, error) {
	data, ids := map[string]any{"Title": "Curves"}, v.url.Query()["run"]
	if len(ids) == 0 || len(ids) > analysis.MaxLines {
		return data, sweep.InputError{Err: fmt.Errorf("choose from 1 to %d runs in the table of runs", analysis.MaxLines)}
	}
	var curves []analysis.Curve
	var first *store.Run
	var metrics []string
	for _, id := range ids {
		run, err := v.findRun(id)
		if err != nil {
			return data, err
		}
		first, metrics = cmp.Or(first, run), append(metrics, param.FromJSON(run.Text("final")).Names()...)
		curve, err := analysis.CurveOf(v, v.reader, cmp.Or(v.get("metric"), first.Problem.Metric), run.ID)
		if err != nil {
			return data, err
		}
		curve.Name, curve.Detail = "run "+id, string(run.Status)
		for _, name := range []string{"optimizer", "lr"} {
			if value := run.Config[name]; value != nil {
				curve.Name, curve.Detail = curve.Name+" "+analysis.Short(value), curve.Detail+" "+name+"="+analysis.Short(value)
			}
		}
		curves = append(curves, curve)
	}
	metric := cmp.Or(v.get("metric"), first.Problem.Metric)
	maximize, _ := sweep.Maximizes(metric, "")
	data["Metric"], data["Metrics"] = metric, slices.Compact(slices.Sorted(slices.Values(append(metrics, metric))))
	list, listErr := analysis.RunTable(v, v.reader, store.Listing{Filter: store.Filter{Where: "id IN (" + strings.Join(ids, ",") + ")"}})
	data["List"] = list.Table
	f, err := figure.Curves(metric+" of the chosen runs", metric, first.Problem.StepName(), maximize, curves)
	if err == nil {
		data["Figure"] = drawn(f)
	}
	return data, errors.Join(err, listErr)
}
