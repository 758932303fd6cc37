package web

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/record"
)

const (
	pageRuns = 50
	lastPage = 1 << 30 // keeps the offset from overflowing
)

// A runsPage is one page of the table of runs.
type runsPage struct {
	frame
	// These are the choices of the filter.
	Sweeps   []string
	Tasks    []string
	Statuses []string

	List           *answer.RunList
	Headings       []heading
	From, To       int    // the numbers of the first and last row
	Previous, Next string // addresses
}

type heading struct {
	Name   string
	Link   string
	Sorted string // "ascending", "descending" or ""
}

func (p *runsPage) fill(v *visit) error {
	p.Title = "Runs"
	if err := p.fillChoices(v); err != nil {
		return err
	}
	number, _ := strconv.Atoi(v.get("page")) // anything else means the first
	number = min(max(number, 1), lastPage)
	listing := database.Listing{
		Filter: database.Filter{
			Sweep:     v.get("sweep"),
			Task:      v.get("task"),
			Optimizer: strings.TrimSpace(v.get("optimizer")),
			Status:    v.get("status"),
			Where:     v.get("where"),
		},
		Sort:       v.get("sort"),
		Descending: v.get("desc") != "",
		// One run more tells whether there is a next page. Counting all that match would read them all again.
		Limit:  pageRuns + 1,
		Offset: (number - 1) * pageRuns,
	}
	list, err := answer.Runs(v.ctx, v.reader, listing)
	if err != nil {
		return err
	}
	if len(list.Rows) > pageRuns {
		list.Rows = list.Rows[:pageRuns]
		p.Next = v.with("page", number+1)
	}
	if number > 1 {
		p.Previous = v.with("page", number-1)
	}
	p.List = &list
	p.From = listing.Offset + 1
	p.To = listing.Offset + len(list.Rows)
	for i, name := range list.Columns {
		p.Headings = append(p.Headings, v.heading(name, list.SortKeys[i]))
	}
	return nil
}

func (p *runsPage) fillChoices(v *visit) error {
	problems, err := v.reader.Problems(v.ctx, database.Filter{})
	for _, problem := range problems {
		p.Sweeps = append(p.Sweeps, problem.Sweep)
		p.Tasks = append(p.Tasks, problem.Task)
	}
	p.Sweeps = distinct(p.Sweeps)
	p.Tasks = distinct(p.Tasks)
	p.Statuses = record.Statuses
	return err
}

// heading links to the list sorted upwards by a column, or downwards if it already is.
func (v *visit) heading(name, sortKey string) heading {
	h := heading{Name: name, Link: v.with("sort", sortKey, "desc", "", "page", "")}
	switch {
	case sortKey != cmp.Or(v.get("sort"), "id"):
	case v.get("desc") != "":
		h.Sorted = "descending"
	default:
		h.Sorted = "ascending"
		h.Link = v.with("sort", sortKey, "desc", "1", "page", "")
	}
	return h
}
