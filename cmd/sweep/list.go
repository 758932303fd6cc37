package main

import (
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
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

func listSweeps(c *cli.Context, r *database.Reader) error {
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
			s.Counts[record.Completed], s.Counts[record.Diverged], s.Counts[record.Pruned],
			s.Counts[record.Failed], s.Counts[record.Running], s.Counts[record.Pending],
			s.CreatedAt,
		})
	}
	return printRows(c, columns, rows)
}
