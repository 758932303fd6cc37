package sweep

import (
	"context"
	"errors"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/race"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/store"
)

// A Confirmation is a task's winner on fresh seeds.
type Confirmation struct {
	Task   string
	Params param.Values
	Metric string
	// Value is the mean over Seeds runs that took no part in choosing the winner. Low and High bound its 95% interval.
	Value, Low, High float64
	Seeds            int
	// AsGood holds the configs that the race could not tell from the winner.
	AsGood []param.Values
}

// Confirm races the leaders of a finished sweep on fresh seeds, with at most the spec's ConfirmRuns extra runs, and
// returns each task's winner. Like Start, it makes only the runs that are missing.
func (s *Sweep) Confirm(ctx context.Context, db *store.DB, options Options) ([]Confirmation, error) {
	if !s.isMade() {
		return nil, errNotMade
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.carryOut(ctx, db, options, s.sweep.Confirm); err != nil {
		return nil, err
	}
	r, err := database.Read(ctx, s.path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	blocks, err := analysis.Blocks(ctx, r, s.query())
	if err != nil {
		return nil, err
	}
	blocks, err = analysis.Answerable(blocks)
	if err != nil {
		return nil, err
	}
	var confirmations []Confirmation
	for _, b := range blocks {
		standings, err := b.Standings(ctx, r, 1)
		if err != nil {
			return nil, err
		}
		if standings.Confirmation == nil {
			continue
		}
		if standings.Estimate() == nil {
			return nil, errors.New("no winner is confirmed for " + b.Subject() + ": the leaders failed on fresh seeds")
		}
		confirmations = append(confirmations, confirmationOf(standings))
	}
	return confirmations, nil
}

func confirmationOf(s analysis.Standings) Confirmation {
	estimate := s.Estimate()
	c := Confirmation{
		Task: s.Block.Task, Params: param.FromJSON(s.Leaders[0].Params), Metric: s.Block.Metric,
		Value: estimate.Mean, Low: estimate.Low, High: estimate.High, Seeds: estimate.Seeds,
	}
	for _, i := range s.Judged(race.AsGood) {
		c.AsGood = append(c.AsGood, param.FromJSON(s.Block.Configs[i].Params))
	}
	return c
}
