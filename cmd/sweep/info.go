package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
)

func infoCommand() *cli.Command {
	return &cli.Command{
		Name:        "info",
		Usage:       "list the optimizers, tasks, parameters and SQL views, and the vector instructions in use",
		Description: examples("sweep info", "sweep info --format json", "GODEBUG=cpu.avx512f=off sweep info"),
		Flags:       []cli.Flag{formatFlag()},
		Before:      arguments(0, 0),
		Action:      info,
	}
}

// A topic is one of the tables that info prints.
type topic struct {
	kind         string // of its entries, where all topics share one table
	title        string
	detailsTitle string
	entries      []topicEntry
}

type topicEntry struct {
	name    string
	details string
	help    string // all of a topic's entries have it, or none
}

func (t *topic) add(name, details, help string) {
	t.entries = append(t.entries, topicEntry{name: name, details: details, help: help})
}

func info(c *cli.Context) error {
	views, err := viewTopic()
	if err != nil {
		return err
	}
	topics := []topic{
		choiceTopic("Optimizers", optim.Params[0]),
		choiceTopic("Schedules", optim.Params[1]),
		taskTopic(),
		dataTopic(),
		parameterTopic(),
		methodTopic(),
		views,
		buildTopic(),
	}
	if !forPeople(c) {
		return printTopicsAsOneTable(c, topics)
	}
	p := &page{Context: c}
	for _, t := range topics {
		if err := printTopic(p, t); err != nil {
			return err
		}
	}
	return nil
}

func printTopicsAsOneTable(c *cli.Context, topics []topic) error {
	var rows [][]any
	for _, t := range topics {
		for _, entry := range t.entries {
			rows = append(rows, []any{t.kind, entry.name, entry.details, entry.help})
		}
	}
	return printRows(c, []string{"kind", "name", "details", "help"}, rows)
}

func printTopic(p *page, t topic) error {
	var rows [][]any
	if t.entries[0].help == "" {
		for _, entry := range t.entries {
			rows = append(rows, []any{entry.name, entry.details})
		}
		return p.table(t.title, []string{"name", t.detailsTitle}, rows)
	}
	for _, entry := range t.entries {
		rows = append(rows, []any{entry.name, entry.help, entry.details})
	}
	return p.table(t.title, []string{"name", "meaning", t.detailsTitle}, rows)
}

// choiceTopic lists the words that a parameter takes.
func choiceTopic(title string, def param.Def) topic {
	t := topic{kind: def.Name, title: title, detailsTitle: "defaults"}
	for _, option := range def.Choices {
		t.add(option.Name, defaults(option.Params), option.Help)
	}
	return t
}

func taskTopic() topic {
	t := topic{kind: "task", title: "Tasks", detailsTitle: "defaults"}
	for _, task := range tasks.All {
		details := defaults(task.Params)
		if task.Data != "" {
			details += " data=" + task.Data
		}
		t.add(task.Name, details, task.Help)
	}
	return t
}

func dataTopic() topic {
	t := topic{kind: "data", title: "Built-in data", detailsTitle: "defaults"}
	for _, data := range tasks.Builtins {
		t.add(data.Name, defaults(data.Settings), data.Help)
	}
	return t
}

// parameterTopic lists each parameter once, though several optimizers or tasks may declare it.
func parameterTopic() topic {
	defs := append(param.Flatten(optim.Params), optim.Clip)
	for _, task := range tasks.All {
		defs = slices.Concat(defs, task.Params, task.OptionalParams())
	}
	t := topic{kind: "parameter", title: "Parameters", detailsTitle: "valid values"}
	listed := map[string]bool{}
	for _, def := range defs {
		if !listed[def.Name] {
			t.add(def.Name, def.Valid(), def.Help)
		}
		listed[def.Name] = true
	}
	return t
}

func methodTopic() topic {
	t := topic{kind: "method", title: "Search methods", detailsTitle: "keys"}
	for _, method := range search.Methods() {
		keys := "trials, search_seed"
		if method.Name == "grid" {
			keys = ""
		}
		t.add(method.Name, keys, method.Help)
	}
	return t
}

func viewTopic() (topic, error) {
	t := topic{kind: "view", title: "SQL views", detailsTitle: "columns"}
	views, err := database.Views()
	for _, view := range views {
		t.add(view.Name, strings.Join(view.Columns, " "), "")
	}
	return t, err
}

func buildTopic() topic {
	t := topic{kind: "build", title: "This build", detailsTitle: "value"}
	t.add("version", version(), "")
	t.add("kernels", vec.InUse().String(), "")
	return t
}

// defaults writes the parameters' default values as name=value name=value.
func defaults(defs []param.Def) string {
	values := param.Values{}
	for _, def := range defs {
		values[def.Name] = def.Default
	}
	return pairs(values.JSON())
}
