package main

import (
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func listCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Usage: "list the sweeps and their progress", Before: arguments(0, 0),
		Description: examples("sweep list", "sweep list --db other.db --format json"),
		Flags:       []cli.Flag{formatFlag(), dbFlag()},
		Action: reading(func(c *cli.Context, r *store.Reader) error {
			sweeps, err := r.Sweeps(c.Context, "")
			if err != nil {
				return err
			}
			var rows [][]any
			for _, s := range sweeps {
				n := s.Counts
				rows = append(rows, []any{
					s.Name, s.Tasks, s.Method, s.Metric, string(s.Status), s.Runs,
					n[sweep.Completed], n[sweep.Diverged], n[sweep.Pruned], n[sweep.Failed], n[sweep.Running], n[sweep.Pending], s.CreatedAt,
				})
			}
			return printRows(c, []string{
				"name", "tasks", "method", "metric", "status", "runs", "completed", "diverged", "pruned", "failed", "running", "pending", "created_at",
			}, rows)
		}),
	}
}
