package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func infoCommand() *cli.Command {
	return &cli.Command{
		Name: "info", Usage: "list the optimizers, tasks, parameters and SQL views, and the vector instructions in use", Before: arguments(0, 0),
		Description: examples("sweep info", "sweep info --format json", "GODEBUG=cpu.avx512f=off sweep info"),
		Flags:       []cli.Flag{formatFlag()},
		Action:      info,
	}
}

// A topic's rows hold a name, details and help.
type topic struct {
	kind, title, details string
	rows                 [][]any
}

func info(c *cli.Context) error {
	views, err := store.Views(c.Context)
	if err != nil {
		return err
	}
	sql := topic{kind: "view", title: "SQL views", details: "columns"}
	for _, view := range views {
		sql.rows = append(sql.rows, []any{view.Name, strings.Join(view.Columns, " "), ""})
	}
	topics := append(declaredTopics(), sql, topic{"build", "This build", "value", [][]any{
		{"version", version(), ""},
		{"kernels", vec.InUse().String(), ""},
	}})
	var rows [][]any
	p := page{Context: c}
	for _, t := range topics {
		if !forPeople(c) {
			for _, row := range t.rows {
				rows = append(rows, append([]any{t.kind}, row...))
			}
		} else if err := printTopic(&p, t); err != nil {
			return err
		}
	}
	if forPeople(c) {
		return nil
	}
	return printRows(c, []string{"kind", "name", "details", "help"}, rows)
}

func printTopic(p *page, t topic) error {
	var rows [][]any
	for _, row := range t.rows {
		if row[2] == "" {
			rows = append(rows, row[:2])
		} else {
			rows = append(rows, []any{row[0], row[2], row[1]})
		}
	}
	if len(rows[0]) == 2 {
		return p.table(t.title, []string{"name", t.details}, rows)
	}
	return p.table(t.title, []string{"name", "meaning", t.details}, rows)
}

func declaredTopics() []topic {
	choices := func(def param.Def) (rows [][]any) {
		for _, choice := range def.Choices {
			rows = append(rows, []any{choice.Name, defaults(choice.Params), choice.Help})
		}
		return rows
	}
	var taskRows, dataRows, paramRows, methodRows [][]any
	defs := param.Flatten(optim.Params)
	for _, task := range tasks.All {
		details := defaults(task.Params)
		if defs = append(defs, task.Params...); task.Data != "" {
			details += " data=" + task.Data
		}
		taskRows = append(taskRows, []any{task.Name, details, task.Help})
	}
	for _, data := range tasks.Builtins {
		dataRows = append(dataRows, []any{data.Name, defaults(data.Settings), data.Help})
	}
	for i, def := range defs {
		if slices.IndexFunc(defs, func(d param.Def) bool { return d.Name == def.Name }) == i {
			paramRows = append(paramRows, []any{def.Name, def.Valid(), def.Help})
		}
	}
	for _, method := range sweep.Methods {
		methodRows = append(methodRows, []any{method.Name, pick.If(method.Name == "grid", "", "trials, search_seed"), method.Help})
	}
	return []topic{
		{"optimizer", "Optimizers", "defaults", choices(optim.Params[0])},
		{"schedule", "Schedules", "defaults", choices(optim.Params[1])},
		{"task", "Tasks", "defaults", taskRows},
		{"data", "Built-in data", "defaults", dataRows},
		{"parameter", "Parameters", "valid values", paramRows},
		{"method", "Search methods", "keys", methodRows},
	}
}

func defaults(defs []param.Def) string {
	values := param.Values{}
	for _, def := range defs {
		values[def.Name] = def.Default
	}
	return pairs(values.JSON())
}
