// Command regret prints, for each search seed, the regret of a search method on a test function and its seconds.
//
//	regret branin|hartmann6 METHOD TRIALS FIRST_SEED SEEDS
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// Each function takes a point of the unit cube, and has the minimum 0.
var functions = map[string]struct {
	dimensions int
	regret     func(x []float64) float64
}{"branin": {2, branin}, "hartmann6": {6, hartmann6}}

func branin(x []float64) float64 {
	a := 15*x[0] - 5
	b := 15 * x[1]
	bowl := b - 5.1/(4*math.Pi*math.Pi)*a*a + 5/math.Pi*a - 6
	return bowl*bowl + 10*(1-1/(8*math.Pi))*math.Cos(a) + 10 - 0.397887
}

func hartmann6(x []float64) float64 {
	steepness := [4][6]float64{
		{10, 3, 17, 3.5, 1.7, 8},
		{0.05, 10, 17, 0.1, 8, 14},
		{3, 3.5, 1.7, 10, 17, 8},
		{17, 8, 0.05, 10, 0.1, 14},
	}
	centres := [4][6]float64{
		{1312, 1696, 5569, 124, 8283, 5886},
		{2329, 4135, 8307, 3736, 1004, 9991},
		{2348, 1451, 3522, 2883, 3047, 6650},
		{4047, 8828, 8732, 5743, 1091, 381},
	}
	regret := 3.32237
	for well, depth := range []float64{1, 1.2, 3, 3.2} {
		distance := 0.0
		for i, centre := range centres[well] {
			distance += steepness[well][i] * (x[i] - centre/1e4) * (x[i] - centre/1e4)
		}
		regret -= depth * math.Exp(-distance)
	}
	return regret
}

func study(folder, name, method, trials string, seed int) (best float64, err error) {
	f := functions[name]
	text := fmt.Sprintf("method = %q\ntrials = %s\nsearch_seed = %d\n[params]\n", method, trials, seed)
	for i := range f.dimensions {
		text += fmt.Sprintf("x%d = { min = 0, max = 1 }\n", i)
	}
	spec, err := sweep.Parse(fmt.Sprint(name, seed), text)
	if err != nil {
		return 0, err
	}
	best = math.Inf(1)
	s, err := sweep.New(spec, sweep.Func(func(_ context.Context, run *sweep.Attempt) error {
		x := make([]float64, f.dimensions)
		for i := range x {
			x[i] = run.Params.Float(fmt.Sprint("x", i))
		}
		best = min(best, f.regret(x))
		run.Log(1, "loss", f.regret(x))
		return nil
	}))
	if err != nil {
		return 0, err
	}
	db, err := store.Open(context.Background(), filepath.Join(folder, "sweep.db"))
	if err != nil {
		return 0, err
	}
	err = s.Start(context.Background(), db, sweep.Options{})
	return best, errors.Join(err, db.Close())
}

func run(args []string) error {
	if len(args) != 5 {
		return errors.New("usage: regret branin|hartmann6 METHOD TRIALS FIRST_SEED SEEDS")
	}
	first, _ := strconv.Atoi(args[3])
	seeds, _ := strconv.Atoi(args[4])
	folder, err := os.MkdirTemp("", "regret")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	for seed := first; seed < first+seeds; seed++ {
		began := time.Now()
		best, err := study(folder, args[0], args[1], args[2], seed)
		if err != nil {
			return err
		}
		fmt.Println(best, time.Since(began).Seconds())
	}
	return nil
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
