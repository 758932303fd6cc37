package main

import (
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/store"
)

const maxQueryBytes = 1 << 20

func sqlCommand() *cli.Command {
	return &cli.Command{
		Name: "sql", Usage: "answer a read-only query; - reads it from standard input", ArgsUsage: "QUERY", Before: arguments(1, 1),
		Description: examples(
			`sweep sql "SELECT task, optimizer, min(val_loss) FROM configs GROUP BY 1, 2"`,
			`sweep sql "SELECT step, val_loss FROM history WHERE run_id = 17" --format csv`,
			"sweep sql - < query.sql",
		),
		Flags: []cli.Flag{formatFlag(), dbFlag()},
		Action: reading(func(c *cli.Context, r *store.Reader) (err error) {
			query := c.Args().First()
			if query == "-" {
				query, err = interruptible(c, func() (string, error) {
					text, err := io.ReadAll(io.LimitReader(os.Stdin, maxQueryBytes+1))
					return string(text), err
				})
			}
			if len(query) > maxQueryBytes {
				return usage("the query is longer than the limit of %d MiB", maxQueryBytes>>20)
			}
			w := newWriter(c)
			if err == nil {
				err = r.Query(c.Context, w, query)
			}
			if err != nil {
				return err
			}
			return w.Close()
		}),
	}
}
