package web

import (
	"errors"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/words"
)

// mostChosen is the most runs that can be compared.
const mostChosen = 100

// An overlayPage compares some runs: their curves over each other, and all that differs between them.
type overlayPage struct {
	frame
	Missing string // names the chosen runs that are gone
	Gallery *gallery
	Table   *runTable
}

func (p *overlayPage) fill(v *visit) error {
	p.Title = "Compare"
	runs, err := v.chosenRuns()
	if err != nil {
		return err
	}
	var ids []int64
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	found := textsOf(ids)
	exists := func(id string) bool { return slices.Contains(found, id) }
	p.Missing = words.List(slices.DeleteFunc(lists.Distinct(v.query["run"]), exists))

	g, err := v.galleryOf(runs)
	if err != nil {
		return err
	}
	p.Gallery = &g
	filter := database.Filter{Where: database.WithRuns(ids)}
	for _, run := range runs {
		filter.Problems = append(filter.Problems, run.Problem.ID)
	}
	p.Table, err = v.tableOf(tableRequest{filter: filter, size: mostChosen, sort: "id", columns: differingColumns})
	if err != nil {
		return err
	}
	keys := figure.RunKeys(runs)
	for i, row := range p.Table.Rows {
		p.Table.Rows[i].Colour = keys[slices.Index(ids, row.ID)].Colour()
	}
	return nil
}

// chosenRuns returns those of the runs in the address that exist. There is at least one.
func (v *visit) chosenRuns() ([]*database.Run, error) {
	ids := lists.Distinct(v.query["run"])
	if len(ids) == 0 || len(ids) > mostChosen {
		return nil, badRequest("choose from 1 to %d runs in the table of runs", mostChosen)
	}
	runs, err := v.findRuns(ids)
	if err == nil && len(runs) == 0 {
		_, err = v.findRun(ids[0])
	}
	return runs, err
}

// findRuns leaves out those that do not exist, since a run may be removed after it was chosen.
func (v *visit) findRuns(ids []string) ([]*database.Run, error) {
	var runs []*database.Run
	for _, id := range ids {
		run, err := v.findRun(id)
		if errors.Is(err, database.ErrNoRun) {
			continue
		}
		if err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}
