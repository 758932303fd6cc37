package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// Every sweep takes its configs from one lattice, whose rates are half a decade apart.
var optimizers = []string{"sgd", "momentum", "rmsprop", "adam"}

const (
	lowestRate       = -10 // in half decades
	highestSoundRate = 1
	// Half of the sweeps take their rates from here, so that many of them diverge.
	lowestDivergingRate = -4
	highestRate         = 8

	mostEpochs = 160
)

// rateAxis is the line of a sweep file for the rates between two of the lattice.
func rateAxis(from, to int) string {
	return fmt.Sprintf("params.lr = { min = %v, max = %v, log = true, count = %d }\n",
		math.Pow(10, float64(from)/2), math.Pow(10, float64(to)/2), to-from+1)
}

// withSweep runs the text of a sweep file in a new database, and passes its block to a function.
func withSweep(folder, text string, runner engine.Runner, use func(*analysis.Block, *database.Reader) error) error {
	ctx := context.Background()
	own, err := os.MkdirTemp(folder, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(own)
	path := filepath.Join(own, "sweep.db")
	if err := start(ctx, path, text, runner); err != nil {
		return err
	}
	r, err := database.Read(ctx, path)
	if err != nil {
		return err
	}
	defer r.Close()
	blocks, err := analysis.Blocks(ctx, r, analysis.Query{})
	if err != nil {
		return err
	}
	return use(blocks[0], r)
}

func start(ctx context.Context, path, text string, runner engine.Runner) error {
	spec, err := sweepfile.Parse("bench.toml", text)
	if err != nil {
		return err
	}
	s, err := engine.New(spec, runner)
	if err != nil {
		return err
	}
	db, err := database.Open(ctx, path)
	if err != nil {
		return err
	}
	return errors.Join(s.Start(ctx, db, engine.Options{Workers: 1}), db.Close())
}

// A cell is a config of the lattice.
type cell struct {
	optimizer string
	rate      int
}

func cellOf(config param.Values) cell {
	return cell{optimizer: fmt.Sprint(config["optimizer"]), rate: halfDecades(config.Float("lr"))}
}

func halfDecades(rate float64) int { return int(math.Round(2 * math.Log10(rate))) }

// A truth is what a problem's configs do on the seeds from 0 up.
type truth struct {
	// curves holds the mean val_loss by epoch. At a constant rate, a longer training passes through every shorter one.
	curves map[cell][]float64
	// finals holds the winner's last val_loss for each seed.
	finals []float64
}

// at returns +Inf if a seed has diverged by then.
func (t truth) at(config param.Values, epochs float64) float64 {
	curve := t.curves[cellOf(config)]
	if int(epochs) > len(curve) {
		return math.Inf(1)
	}
	return curve[int(epochs)-1]
}

func findTruth(folder string, p problem, seeds int) (truth, error) {
	text := fmt.Sprintf("%s\nseeds = %d\nepochs = %d\nparams.optimizer = ['%s']\n%s",
		p.keys, seeds, mostEpochs, strings.Join(optimizers, "', '"), rateAxis(lowestRate, highestRate))
	t := truth{curves: map[cell][]float64{}}
	err := withSweep(folder, text, &train.Runner{}, func(b *analysis.Block, r *database.Reader) error {
		ctx := context.Background()
		for i := range b.Configs {
			runs, err := b.RunsOf(ctx, r, i)
			if err != nil {
				return err
			}
			t.curves[cellOf(b.Values(i))], err = meanCurve(ctx, r, runs)
			if err != nil {
				return err
			}
		}
		leaders, err := b.Leaders(ctx, r, 1)
		if err != nil {
			return err
		}
		for _, score := range leaders[0].Scores {
			t.finals = append(t.finals, score.Value)
		}
		return nil
	})
	return t, err
}

// meanCurve ends where the first run does.
func meanCurve(ctx context.Context, r *database.Reader, runs []int64) ([]float64, error) {
	mean := make([]float64, mostEpochs)
	for _, run := range runs {
		series, err := r.Page(ctx, run, "val_loss", 1, mostEpochs)
		if err != nil {
			return nil, err
		}
		mean = mean[:min(len(mean), len(series.Values))]
		for i := range mean {
			mean[i] += series.Values[i] / float64(len(runs))
		}
	}
	return mean, nil
}
