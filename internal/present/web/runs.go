package web

import (
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/words"
)

// The runs that a page of a table has.
const (
	pageRuns      = 50
	selectionRuns = 15
)

// A runsPage is the table of runs, with its filter.
type runsPage struct {
	frame
	Menus []menu
	Table *runTable
}

func (p *runsPage) fill(v *visit) error {
	p.Title = "Runs"
	if err := p.fillMenus(v); err != nil {
		return err
	}
	where, err := v.reader.Condition(v.ctx, v.get("where"))
	if err != nil {
		return err
	}
	filter := database.Filter{
		Sweep:     v.get("sweep"),
		Task:      v.get("task"),
		Optimizer: strings.TrimSpace(v.get("optimizer")),
		Status:    v.get("status"),
		Where:     where,
	}
	p.Table, err = v.tableOf(tableRequest{filter: filter, size: pageRuns, sort: "id", columns: usualColumns})
	return err
}

func (p *runsPage) fillMenus(v *visit) error {
	problems, err := v.reader.Problems(v.ctx, database.Filter{})
	var sweeps, tasks []string
	for _, problem := range problems {
		sweeps = append(sweeps, problem.Sweep)
		if v.get("sweep") == "" || v.get("sweep") == problem.Sweep {
			tasks = append(tasks, problem.Task)
		}
	}
	p.Menus = []menu{
		newMenu("sweep", "Sweep", "all", sortedDistinct(sweeps), v.get("sweep")),
		newMenu("task", "Task", "all", sortedDistinct(tasks), v.get("task")),
		newMenu("status", "Status", "all", record.Statuses, v.get("status")),
	}
	if v.get("optimizer") != "" {
		p.Menus = append(p.Menus, newMenu("optimizer", "Optimizer", "all", nil, v.get("optimizer")))
	}
	for i := range p.Menus {
		p.Menus[i].Clears = "page"
	}
	p.Menus[0].Clears = "page task"
	return err
}

// A selectionPart is the table of a sweepPage: the runs of the configs that its brushes select, or all of a sweep.
type selectionPart struct {
	frame
	Selected string // counts the configs, if there are brushes
	Table    *runTable
}

func (p *selectionPart) fill(v *visit) error {
	request := tableRequest{size: selectionRuns, sort: "id", columns: usualColumns}
	request.filter.Sweep = v.get("sweep")
	if v.get("name") != "" {
		b, err := v.chosenBlock()
		if err != nil {
			return err
		}
		request.sort = metricKind + "." + b.Metric
		request.filter, err = p.filterOf(v, b)
		if err != nil {
			return err
		}
	}
	var err error
	p.Table, err = v.tableOf(request)
	return err
}

func (p *selectionPart) filterOf(v *visit, b *analysis.Block) (database.Filter, error) {
	filter := database.Filter{Sweep: v.get("name")}
	identities, err := v.identities()
	brushes := v.brushes(b)
	if err != nil || len(brushes) == 0 && len(identities) == 1 {
		return filter, err
	}
	var configs []int64
	for _, i := range b.Brushed(brushes) {
		configs = append(configs, b.Configs[i].ID)
	}
	if len(brushes) > 0 {
		p.Selected = words.Number(len(configs)) + " of " + words.Count(b.Total, "config")
	}
	filter.Where = database.WithConfigs(configs)
	return filter, nil
}
