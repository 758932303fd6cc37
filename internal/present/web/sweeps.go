package web

import (
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
)

// A sweepsPage lists the sweeps, newest first.
type sweepsPage struct {
	frame
	Sweeps []database.Sweep
}

func (p *sweepsPage) fill(v *visit) error {
	p.Title = "Sweeps"
	sweeps, err := v.reader.Sweeps(v.ctx, "")
	slices.Reverse(sweeps)
	p.Sweeps = sweeps
	return err
}

// A share is the runs of a sweep that have one status.
type share struct {
	Status record.Status
	Runs   int
}

func sharesOf(s database.Sweep) []share {
	var shares []share
	for _, status := range []record.Status{
		record.Completed, record.Pruned, record.Diverged, record.Failed, record.Running, record.Pending,
	} {
		if s.Counts[status] > 0 {
			shares = append(shares, share{Status: status, Runs: s.Counts[status]})
		}
	}
	return shares
}
