package main

import (
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/store"
)

func printCurve(*cli.Context, *store.Reader, *store.Run) error { return nil }
