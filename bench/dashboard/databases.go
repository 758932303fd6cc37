package main

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// The names of the databases, and of their sweeps.
const (
	manyRuns  = "many"
	longRun   = "long"
	fiftyRuns = "fifty"
)

const overlaidRuns = 50

// makeDatabases makes those that the views need and the folder lacks, and returns the path of each.
func makeDatabases(ctx context.Context, folder string, views []view) (map[string]string, error) {
	makers := map[string]func(path string) error{
		manyRuns:  func(path string) error { return search(ctx, path) },
		longRun:   func(path string) error { return track(ctx, path, longRun, 1, 10_000_000) },
		fiftyRuns: func(path string) error { return track(ctx, path, fiftyRuns, overlaidRuns, 100_000) },
	}
	paths := map[string]string{}
	for _, v := range views {
		name := v.database
		paths[name] = filepath.Join(folder, name+".db")
		if _, err := os.Stat(paths[name]); err == nil {
			continue
		}
		if err := makers[name](paths[name]); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

const randomSearch = `task = "logistic"
epochs = 10
method = "random"
trials = 100000
[params]
optimizer = ["adam", "adamw", "nadam", "lion"]
lr = { min = 1e-4, max = 1, log = true }
beta1 = { min = 0.5, max = 0.99, count = 10 }
weight_decay = [0, 1e-5, 1e-4, 1e-3, 1e-2]`

func search(ctx context.Context, path string) error {
	file := filepath.Join(filepath.Dir(path), manyRuns+".toml")
	if err := os.WriteFile(file, []byte(randomSearch), 0o666); err != nil {
		return err
	}
	const command = "github.com/sweep/sweep/cmd/sweep"
	output, err := exec.CommandContext(ctx, "go", "run", command, "start", file, "--db", path).CombinedOutput()
	if err != nil {
		return errors.Join(err, errors.New(string(output)))
	}
	return nil
}

func track(ctx context.Context, path, name string, runs, points int) (err error) {
	db, err := database.Open(ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	sweep, err := db.Track(name, nil)
	if err != nil {
		return err
	}
	for i := range runs {
		run, err := db.TrackRun(sweep, param.Values{"lr": float64(i+1) / 1000}, nil)
		if err != nil {
			return err
		}
		const batch = 50_000
		for from := 0; from < points; from += batch {
			if err := db.Write(record.Event{Run: run.ID, Series: reports(i, from, from+batch)}); err != nil {
				return err
			}
		}
		if err := db.Write(record.Event{Run: run.ID, End: new(record.EndOf(nil))}); err != nil {
			return err
		}
	}
	return nil
}

// reports returns a noisy loss at each step, with one spike and one NaN, and a val_loss at every thousandth.
func reports(run, from, to int) []record.Series {
	random := rand.New(rand.NewPCG(uint64(run), uint64(from)))
	loss := record.Series{Name: "loss"}
	valLoss := record.Series{Name: "val_loss"}
	for step := from; step < to; step++ {
		trend := 0.3 + 0.01*float64(run) + math.Exp(-float64(step)/20_000)
		add := func(series *record.Series, value float64) {
			series.Steps = append(series.Steps, int64(step))
			series.Values = append(series.Values, value)
			series.Times = append(series.Times, record.UnixSeconds(time.Now()))
		}
		switch step - run {
		case 61_234:
			add(&loss, 9.87)
		case 80_001:
			add(&loss, math.NaN())
		default:
			add(&loss, trend+0.05*random.Float64())
		}
		if step%1000 == 0 {
			add(&valLoss, trend+0.1)
		}
	}
	return []record.Series{loss, valLoss}
}
