package web

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// A runPage shows one run.
type runPage struct {
	frame
	Run     *database.Run
	Facts   answer.Table
	Metrics []string
	Figure  template.HTML
	Log     string
}

func (p *runPage) fill(v *visit) error {
	p.Title = "Run " + v.get("id")
	run, err := v.findRun(v.get("id"))
	if err != nil {
		return err
	}
	p.Run = run
	p.Facts, err = answer.Facts(v.ctx, v.reader, run)
	if err != nil {
		return err
	}
	p.Metrics = metricsOf(run)
	p.Log = logEnd(v.reader.Log(run.UID))
	f, err := figure.OfRun(v.ctx, v.reader, run)
	if err != nil {
		return err
	}
	p.Figure = drawn(f)
	return nil
}

func (v *visit) findRun(text string) (*database.Run, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("%w %q", database.ErrNoRun, text)
	}
	return v.reader.Run(v.ctx, id)
}

func metricsOf(run *database.Run) []string { return param.FromJSON(run.Text("final")).Names() }

// logEnd returns the end of a run's output, or "" if it has none.
func logEnd(path string) string {
	const shownBytes = 32 << 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-shownBytes, io.SeekEnd) // a shorter file stays at its start
	text, _ := io.ReadAll(io.LimitReader(file, shownBytes))
	return words.Screen(string(text))
}

// An overlayPage sets the curves of some runs over each other.
type overlayPage struct {
	frame
	Metric  string
	Metrics []string
	Figure  template.HTML
	List    *answer.Table
}

func (p *overlayPage) fill(v *visit) error {
	p.Title = "Curves"
	ids := v.query["run"]
	if len(ids) == 0 || len(ids) > analysis.MaxLines {
		return badRequest("choose from 1 to %d runs in the table of runs", analysis.MaxLines)
	}
	var runs []*database.Run
	var metrics []string
	for _, id := range ids {
		run, err := v.findRun(id)
		if err != nil {
			return err
		}
		runs = append(runs, run)
		metrics = append(metrics, metricsOf(run)...)
	}
	p.Metric = cmp.Or(v.get("metric"), runs[0].Problem.Objective.Metric)
	p.Metrics = distinct(append(metrics, p.Metric))

	chosen := database.Filter{Where: "id IN (" + strings.Join(ids, ",") + ")"} // findRun took only numbers
	list, err := answer.Runs(v.ctx, v.reader, database.Listing{Filter: chosen})
	if err != nil {
		return err
	}
	p.List = &list.Table
	return p.fillFigure(v, runs)
}

func (p *overlayPage) fillFigure(v *visit, runs []*database.Run) error {
	var curves []analysis.Curve
	for _, run := range runs {
		curve, err := analysis.CurveOf(v.ctx, v.reader, p.Metric, run.ID)
		if err != nil {
			return err
		}
		curve.Name = fmt.Sprint("run ", run.ID)
		curve.Detail = string(run.Status)
		for _, name := range []string{"optimizer", "lr"} {
			if value := run.Config[name]; value != nil {
				curve.Name += " " + answer.Short(value)
				curve.Detail += " " + name + "=" + answer.Short(value)
			}
		}
		curves = append(curves, curve)
	}
	problem := runs[0].Problem
	maximize := analysis.Maximizes(p.Metric, problem)
	f, err := figure.Curves(p.Metric+" of the chosen runs", p.Metric, problem.StepName(), maximize, curves)
	if err != nil {
		return err
	}
	p.Figure = drawn(f)
	return nil
}
