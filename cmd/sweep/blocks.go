package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/words"
)

// This file chooses the blocks that a command answers for.

// passing returns the blocks that pass a check, and says why the others are left out. It is an error if none does.
func passing(blocks []*analysis.Block, check func(*analysis.Block) error) ([]*analysis.Block, error) {
	var passed []*analysis.Block
	var reasons []error
	for _, b := range blocks {
		if err := check(b); err != nil {
			reasons = append(reasons, err)
		} else {
			passed = append(passed, b)
		}
	}
	if passed == nil {
		return nil, reasons[0]
	}
	for _, reason := range reasons {
		advise("Left out: " + reason.Error())
	}
	return passed, nil
}

// rankedBlocks returns the blocks that the flags select and that have a winner. There is at least one.
func rankedBlocks(c *cli.Context, r *database.Reader) ([]*analysis.Block, error) {
	blocks, err := analysis.Blocks(c.Context, r, queryOf(c))
	if err != nil {
		return nil, err
	}
	return analysis.Answerable(blocks)
}

// onePerSubject keeps one block of each task and data set, and says so where there are more.
func onePerSubject(c *cli.Context, r *database.Reader, blocks []*analysis.Block) ([]*analysis.Block, error) {
	chosen, err := analysis.OnePerSubject(c.Context, r, blocks)
	configs := map[string]int{}
	for _, b := range blocks {
		configs[b.Subject()] += b.Total
	}
	for _, b := range chosen {
		if others := configs[b.Subject()] - b.Total; others > 0 {
			advise(fmt.Sprintf("Left out: %s of %s with other seeds or another metric, which `sweep best` ranks apart.",
				words.Count(others, "config"), b.Subject()))
		}
	}
	return chosen, err
}
