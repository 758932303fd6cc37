package main

import (
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func listCommand() *cli.Command {
	return &cli.Command{
		Name:        "list",
		Usage:       "list the sweeps and their progress",
		Description: examples("sweep list", "sweep list --db other.db --format json"),
		Flags:       []cli.Flag{formatFlag(), dbFlag()},
		Before:      arguments(0, 0),
		Action:      reading(listSweeps),
	}
}

func listSweeps(c *cli.Context, r *store.Reader) error {
	sweeps, err := r.Sweeps(c.Context, "")
	if err != nil {
		return err
	}
	columns := []string{
		"name", "tasks", "method", "metric", "status", "runs",
		"completed", "diverged", "pruned",
		"failed", "running", "pending",
		"created_at",
	}
	var rows [][]any
	for _, s := range sweeps {
		rows = append(rows, []any{
			s.Name, s.Tasks, s.Method, s.Metric, string(s.Status), s.Runs,
			s.Counts[sweep.Completed], s.Counts[sweep.Diverged], s.Counts[sweep.Pruned],
			s.Counts[sweep.Failed], s.Counts[sweep.Running], s.Counts[sweep.Pending],
			s.CreatedAt,
		})
	}
	return printRows(c, columns, rows)
}
