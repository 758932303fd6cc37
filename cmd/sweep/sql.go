package main

import (
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
)

const (
	maxQueryMiB   = 1
	maxQueryBytes = maxQueryMiB << 20
)

func sqlCommand() *cli.Command {
	return &cli.Command{
		Name:      "sql",
		Usage:     "answer a read-only query; - reads it from standard input",
		ArgsUsage: "QUERY",
		Description: examples(
			`sweep sql "SELECT task, optimizer, min(val_loss) FROM configs GROUP BY 1, 2"`,
			`sweep sql "SELECT step, val_loss FROM history WHERE run_id = 17" --format csv`,
			"sweep sql - < query.sql",
		),
		Flags:  []cli.Flag{formatFlag(), dbFlag()},
		Before: arguments(1, 1),
		Action: reading(answerSQL),
	}
}

func answerSQL(c *cli.Context, r *database.Reader) error {
	query, err := readSQL(c)
	if err != nil {
		return err
	}
	if len(query) > maxQueryBytes {
		return usage("the query is longer than the limit of %d MiB", maxQueryMiB)
	}
	w := newWriter(c)
	if err := r.Query(c.Context, w, query); err != nil {
		return err
	}
	return w.Close()
}

// readSQL returns the argument, or for "-" standard input up to one byte over the limit.
func readSQL(c *cli.Context) (string, error) {
	if c.Args().First() != "-" {
		return c.Args().First(), nil
	}
	return interruptible(c, func() (string, error) {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, maxQueryBytes+1))
		return string(text), err
	})
}
