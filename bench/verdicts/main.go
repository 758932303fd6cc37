// Command verdicts measures how often verdicts and advice are right, against the mean of seeds that they did not see.
//
//	go run ./bench/verdicts [-tuning] [-sweeps N] [-seeds N]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"sync"
)

// A problem is a task, with the keys of a sweep file that give it its data and its shape.
type problem struct{ name, keys string }

// The thresholds in package analysis were chosen on these problems.
var tuning = []problem{
	{name: "linear, synthetic", keys: "task = 'linear'\ndata = { builtin = 'synthetic', rows = 300 }"},
	{name: "logistic, breast-cancer", keys: "task = 'logistic'"},
	{
		name: "mlp-regression, friedman",
		keys: "task = 'mlp-regression'\nparams.hidden = 8\ndata = { builtin = 'friedman', rows = 200 }",
	},
	{
		name: "mlp, synthetic",
		keys: "task = 'mlp'\nparams.hidden = 12\n" +
			"data = { builtin = 'synthetic', rows = 200, features = 20, noise = 0.6 }",
	},
	{
		name: "softmax, synthetic",
		keys: "task = 'softmax'\ndata = { builtin = 'synthetic', rows = 300, features = 12, classes = 3 }",
	},
	{
		name: "logistic, synthetic",
		keys: "task = 'logistic'\ndata = { builtin = 'synthetic', rows = 250, features = 40, noise = 0.5 }",
	},
	{name: "mlp, breast-cancer", keys: "task = 'mlp'\nparams.hidden = 6\ndata.builtin = 'breast-cancer'"},
	{name: "linear, friedman", keys: "task = 'linear'\ndata = { builtin = 'friedman', rows = 400 }"},
	{
		name: "mlp-regression, synthetic",
		keys: "task = 'mlp-regression'\nparams.hidden = 8\ndata = { builtin = 'synthetic', rows = 200, features = 10 }",
	},
}

// These had no part in choosing them.
var heldOut = []problem{
	{
		name: "linear, 120 rows of 50 features",
		keys: "task = 'linear'\ndata = { builtin = 'synthetic', rows = 120, features = 50, noise = 0.5 }",
	},
	{
		name: "logistic, 400 rows of 25 features",
		keys: "task = 'logistic'\ndata = { builtin = 'synthetic', rows = 400, features = 25, noise = 0.3 }",
	},
	{
		name: "softmax, 200 rows of 4 classes",
		keys: "task = 'softmax'\ndata = { builtin = 'synthetic', rows = 200, features = 30, classes = 4 }",
	},
	{
		name: "mlp, 300 rows of 3 classes",
		keys: "task = 'mlp'\nparams.hidden = 16\n" +
			"data = { builtin = 'synthetic', rows = 300, features = 15, classes = 3, noise = 0.4 }",
	},
	{
		name: "mlp-regression, 150 rows of friedman",
		keys: "task = 'mlp-regression'\nparams.hidden = 24\ndata = { builtin = 'friedman', rows = 150 }",
	},
}

// A rate counts how often something happened.
type rate struct{ times, of int }

func (r rate) share() float64 { return float64(r.times) / float64(r.of) }

// A tally holds a rate for each thing that is measured.
type tally map[string]rate

func (t tally) count(what string, happened bool) {
	r := t[what]
	r.of++
	if happened {
		r.times++
	}
	t[what] = r
}

func (t tally) add(other tally) {
	for what, r := range other {
		t[what] = rate{times: t[what].times + r.times, of: t[what].of + r.of}
	}
}

func (t tally) print(title string) {
	fmt.Println(title)
	for _, what := range slices.Sorted(maps.Keys(t)) {
		fmt.Printf("  %-44s %5.1f%%  %d of %d\n", what, 100*t[what].share(), t[what].times, t[what].of)
	}
}

func run(problems []problem, sweeps, freshSeeds int) error {
	folder, err := os.MkdirTemp("", "verdicts")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	tallies := make([]tally, len(problems))
	failures := make([]error, len(problems))
	var group sync.WaitGroup
	for i, p := range problems {
		group.Go(func() { tallies[i], failures[i] = measure(folder, p, sweeps, freshSeeds) })
	}
	group.Wait()
	if err := errors.Join(failures...); err != nil {
		return err
	}
	total := tally{}
	for i, counted := range tallies {
		counted.print(problems[i].name)
		total.add(counted)
	}
	total.print("all problems")
	return nil
}

func main() {
	useTuning := flag.Bool("tuning", false, "use the problems on which the thresholds were chosen")
	sweeps := flag.Int("sweeps", 300, "small sweeps for each problem")
	freshSeeds := flag.Int("seeds", 200, "other seeds, whose mean is the truth")
	flag.Parse()
	problems := heldOut
	if *useTuning {
		problems = tuning
	}
	if err := run(problems, *sweeps, *freshSeeds); err != nil {
		log.Fatal(err)
	}
}
