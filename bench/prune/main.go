// Prune measures what prune = true saves and loses on built-in tasks.
//
//	go run ./bench/prune [-seeds 5] grid|bayes
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"

	"github.com/sweep/sweep/bench/measure"
	"github.com/sweep/sweep/sweep"
)

// A problem's ranges have a count, which only a grid keeps.
type problem struct{ name, text string }

const epochs = 30

var problems = []problem{
	{name: "rate and size", text: `
		task = "mlp-regression"
		data.rows = 500
		params.optimizer = "adam"
		params.lr = { min = 1e-4, max = 1, log = true %[1]s }
		params.hidden = { min = 4, max = 32, log = true %[2]s }`},
	{name: "warm-up and cosine", text: `
		task = "mlp-regression"
		data.rows = 500
		params.optimizer = "adamw"
		params.hidden = 16
		params.schedule = "cosine"
		params.warmup = 100
		params.lr = { min = 1e-4, max = 1, log = true %[1]s }
		params.weight_decay = { min = 1e-4, max = 1, log = true %[2]s }`},
	{name: "optimizers that diverge", text: `
		task = "linear"
		data.rows = 500
		params.optimizer = ["sgd", "momentum", "adam", "rmsprop"]
		params.lr = { min = 1e-4, max = 10, log = true %[1]s }`},
	{name: "overfitting", text: `
		task = "logistic"
		params.optimizer = "adam"
		params.lr = { min = 1e-4, max = 1, log = true %[1]s }
		params.batch_size = { min = 8, max = 128, log = true %[2]s }`},
}

var seeds = flag.Int("seeds", 5, "sweeps of each problem")

func main() {
	flag.Parse()
	compare := map[string]func(problem){"grid": compareGrids, "bayes": compareBayes}[flag.Arg(0)]
	if compare == nil {
		log.Fatal("usage: prune [-seeds N] grid|bayes")
	}
	for _, p := range problems {
		compare(p)
	}
}

// search returns the epochs that a sweep trained, and its best result.
func search(seed int, text string) (trained, best float64) {
	head := fmt.Sprintf("epochs = %d\nseeds = [%d]\nsearch_seed = %[2]d\n", epochs, seed)
	rows, err := measure.Sweep(context.Background(), head+text, sweep.Builtin{},
		`SELECT total(steps), min(iif(status = 'completed', val_loss, 9e999)) FROM runs`)
	if err != nil {
		log.Fatal(err)
	}
	return rows[0][0].(float64), rows[0][1].(float64)
}

func compareGrids(p problem) {
	const tolerance = 1.02
	text := fmt.Sprintf(p.text, ", count = 13", ", count = 4")
	var share, worst float64
	near := 0
	for seed := range *seeds {
		all, wholeBest := search(seed, text)
		trained, best := search(seed, "prune = true"+text)
		share += trained / all / float64(*seeds)
		worst = max(worst, best/wholeBest-1)
		if best <= tolerance*wholeBest {
			near++
		}
	}
	fmt.Printf("%-24s %2.0f%% of the epochs; winner within 2%% in %d of %d, at worst %.1f%% behind\n",
		p.name, 100*share, near, *seeds, 100*worst)
}

func compareBayes(p problem) {
	text := "\nmethod = 'bayes'" + fmt.Sprintf(p.text, "", "")
	meanBest := func(runs int, prune bool) float64 {
		meanLog := 0.0
		for seed := range *seeds {
			_, best := search(seed, fmt.Sprintf("budget.steps = %d\nprune = %t", runs*epochs, prune)+text)
			meanLog += math.Log(best) / float64(*seeds)
		}
		return math.Exp(meanLog)
	}
	fmt.Printf("%-24s val_loss after 10 runs' worth: pruned %.4g, unpruned %.4g; unpruned after 15: %.4g, 20: %.4g\n",
		p.name, meanBest(10, true), meanBest(10, false), meanBest(15, false), meanBest(20, false))
}
