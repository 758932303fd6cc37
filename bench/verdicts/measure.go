package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/sweepfile"
)

// What is measured.
const (
	equalCalledWorse  = "equal configs called worse"
	betterCalledWorse = "truly better configs called worse"
	doubleCalledTied  = "configs with twice the loss called tied"
	longerHelped      = "training for longer helped"
	stoppingHelped    = "stopping at the peak helped"
	wideningHelped    = "widening the range helped"
	loweringHelped    = "lowering a rate that diverges helped"
	checkingHelped    = "checking a doubtful edge helped (no advice)"
)

const (
	equalConfigs = 40
	// A set of equal configs is ranked for every so many sweeps.
	sweepsPerEqualSet = 5
	firstSweepSeed    = 1_000_000 // far from those of the truth
)

// A study measures one problem.
type study struct {
	folder  string
	problem problem
	truth   truth
	rng     *rand.Rand
	tally   tally
}

func measure(folder string, p problem, sweeps, freshSeeds int) (tally, error) {
	t, err := findTruth(folder, p, freshSeeds)
	if err != nil {
		return nil, err
	}
	s := study{folder: folder, problem: p, truth: t, rng: rand.New(rand.NewPCG(1, 2)), tally: tally{}}
	for range sweeps / sweepsPerEqualSet {
		if err := s.rankEqualConfigs(); err != nil {
			return nil, err
		}
	}
	for range sweeps {
		if err := s.sweep(lowestRate, highestSoundRate); err != nil {
			return nil, err
		}
		if err := s.sweep(lowestDivergingRate, highestRate); err != nil {
			return nil, err
		}
	}
	return s.tally, nil
}

func (s *study) oneOf(choices ...int) int { return choices[s.rng.IntN(len(choices))] }

// rankEqualConfigs ranks configs whose results are all drawn from those of one real config.
func (s *study) rankEqualConfigs() error {
	seeds := s.oneOf(2, 3, 5, 10)
	text := fmt.Sprintf("seeds = %d\nparams.copy = { min = 1, max = %d, count = %[2]d }", seeds, equalConfigs)
	draw := engine.Func(func(_ context.Context, run *engine.Attempt) error {
		run.Log(1, "val_loss", s.truth.finals[s.rng.IntN(len(s.truth.finals))])
		return nil
	})
	return withSweep(s.folder, text, draw, func(b *analysis.Block, r *database.Reader) error {
		leaders, err := b.Leaders(context.Background(), r, equalConfigs)
		if err != nil {
			return err
		}
		for _, e := range leaders[1:] {
			s.tally.count(equalCalledWorse, e.Verdict == analysis.Worse)
		}
		return nil
	})
}

// sweep runs a small sweep as a user might write it, between two rates, and checks what is said of it.
func (s *study) sweep(lowest, highest int) error {
	var seeds []string
	for range s.oneOf(1, 3, 3, 5) {
		seeds = append(seeds, fmt.Sprint(firstSweepSeed+s.rng.IntN(firstSweepSeed)))
	}
	keys := fmt.Sprintf("%s\nseeds = [%s]\nepochs = %d\nparams.optimizer = '%s'\n", s.problem.keys,
		strings.Join(seeds, ", "), s.oneOf(5, 10, 20, 40, mostEpochs/2), optimizers[s.rng.IntN(len(optimizers))])
	// Widening adds one rate, which must be in the lattice too.
	steps := s.oneOf(2, 3, 4)
	from := lowest + 1 + s.rng.IntN(highest-lowest-steps-1)
	return withSweep(s.folder, keys+rateAxis(from, from+steps), &train.Runner{},
		func(b *analysis.Block, r *database.Reader) error {
			if err := s.checkVerdicts(b, r); err != nil {
				return err
			}
			return s.followAdvice(keys, b, r)
		})
}

// winnersValue is +Inf if there is no winner.
func (s *study) winnersValue(b *analysis.Block) float64 {
	if b.Ranked == 0 {
		return math.Inf(1)
	}
	return s.trueValue(b, analysis.Winner)
}

func (s *study) trueValue(b *analysis.Block, i int) float64 {
	return s.truth.at(b.Values(i), b.Values(i).Float("epochs"))
}

func (s *study) checkVerdicts(b *analysis.Block, r *database.Reader) error {
	if b.Ranked == 0 || b.Seeds == 1 {
		return nil
	}
	leaders, err := b.Leaders(context.Background(), r, b.Ranked)
	if err != nil {
		return err
	}
	winner := s.trueValue(b, analysis.Winner)
	for _, e := range leaders[1:] {
		switch value := s.trueValue(b, e.Index); {
		case value <= winner:
			s.tally.count(betterCalledWorse, e.Verdict == analysis.Worse)
		case value >= 2*winner:
			s.tally.count(doubleCalledTied, e.Verdict == analysis.Tied)
		}
	}
	return nil
}

// followAdvice makes each change that is advised. It has helped only if the winner's true value is then lower.
func (s *study) followAdvice(keys string, b *analysis.Block, r *database.Reader) error {
	advice, err := b.Advice(context.Background(), r)
	if err != nil {
		return err
	}
	winner := b.Values(analysis.Winner)
	before := s.winnersValue(b)
	for _, piece := range advice {
		switch a := piece.(type) {
		case analysis.StillImproving:
			s.tally.count(longerHelped, s.truth.at(winner, a.Epochs) < before)
		case analysis.Overfitted:
			s.tally.count(stoppingHelped, s.truth.at(winner, a.Step) < before)
		case analysis.AtEdge:
			err = s.widen(keys, a, before)
		case analysis.MostDiverged:
			err = s.lower(keys, a, before)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *study) widen(keys string, edge analysis.AtEdge, before float64) error {
	what := wideningHelped
	if edge.Doubtful {
		what = checkingHelped
	}
	return s.sweepAgain(what, keys+"params.lr = "+sweepfile.AxisText(edge.Wider), before)
}

func (s *study) lower(keys string, advice analysis.MostDiverged, before float64) error {
	if advice.Lower.Range == nil { // it advises no change
		return nil
	}
	return s.sweepAgain(loweringHelped, keys+"params.lr = "+sweepfile.AxisText(advice.Lower), before)
}

func (s *study) sweepAgain(what, text string, before float64) error {
	return withSweep(s.folder, text, &train.Runner{}, func(b *analysis.Block, _ *database.Reader) error {
		s.tally.count(what, s.winnersValue(b) < before)
		return nil
	})
}
