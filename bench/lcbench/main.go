// Lcbench measures how many epochs a search needs on LCBench's learning curves, with one worker.
//
//	go run ./bench/lcbench [-seeds 5] [-runs 30] [-prune=false] FOLDER
//
// The folder holds model.onnx: the surrogate of LCBench in YAHPO Gym 1.0.2 (github.com/slds-lmu/yahpo_data).
// A search's result is the best last-epoch accuracy among the runs that it finished, and its cost is every epoch that
// it trained. Regret is 0 at the best of 20,000 random configs and 1 at their median, and is clipped to that range.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/sweep/sweep/bench/measure"
	"github.com/sweep/sweep/sweep"
)

const epochs = 52

// A task is an OpenML task. Its code is the surrogate's, and best and median are those of the random configs.
type task struct {
	name         string
	code         int
	best, median float64
}

var tasks = []task{
	{name: "3945", code: 34, best: 99.6199, median: 90.0408},
	{name: "126026", code: 2, best: 99.5227, median: 93.1764},
	{name: "167104", code: 6, best: 94.5427, median: 82.6154},
	{name: "167168", code: 10, best: 85.8676, median: 44.6715},
	{name: "167190", code: 14, best: 91.0534, median: 73.3303},
	{name: "168330", code: 18, best: 74.5880, median: 54.0909},
	{name: "189862", code: 25, best: 92.8156, median: 76.6021},
	{name: "189906", code: 30, best: 92.6543, median: 54.1059},
}

// inputs names the parameters in the surrogate's order.
var inputs = []string{
	"batch_size", "learning_rate", "momentum", "weight_decay", "num_layers", "max_units", "max_dropout",
}

const sweepFile = `
method = "bayes"
metric = "val_accuracy"
search_seed = %d
budget = { steps = %d }
prune = %t

[params]
batch_size = { min = 16, max = 512, log = true, int = true }
learning_rate = { min = 1e-4, max = 0.1, log = true }
momentum = { min = 0.1, max = 0.99 }
weight_decay = { min = 1e-5, max = 0.1 }
num_layers = { min = 1, max = 5, int = true }
max_units = { min = 64, max = 1024, log = true, int = true }
max_dropout = { min = 0, max = 1 }`

// optuna holds the mean regret of Optuna's best sampler and pruner after some whole runs' worth of epochs, on the
// same tasks. These were measured earlier, and are not run here.
var optuna = []struct {
	runs   int
	regret float64
}{{runs: 10, regret: 0.277}, {runs: 20, regret: 0.116}, {runs: 30, regret: 0.077}}

var (
	seeds = flag.Int("seeds", 5, "searches of each task")
	runs  = flag.Int("runs", 30, "the budget, in whole runs")
	prune = flag.Bool("prune", true, "the value of prune in the sweep file")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	if flag.NArg() != 1 || *seeds < 1 || *runs < 1 {
		return errors.New("usage: lcbench [-seeds N] [-runs N] [-prune=false] FOLDER")
	}
	data, err := os.ReadFile(filepath.Join(flag.Arg(0), "model.onnx"))
	if err != nil {
		return err
	}
	surrogate, err := parseNetwork(data)
	if err != nil {
		return err
	}
	mean := make([]float64, *runs*epochs+1)
	for _, t := range tasks {
		for seed := range *seeds {
			regrets, err := t.regrets(ctx, surrogate, 100*t.code+seed) // no lucky first draw is shared by the tasks
			if err != nil {
				return err
			}
			for spent, regret := range regrets {
				mean[spent] += regret / float64(len(tasks)**seeds)
			}
		}
	}
	report(mean)
	return nil
}

// regrets returns one search's regret after each epoch of the budget.
func (t task) regrets(ctx context.Context, surrogate *network, seed int) ([]float64, error) {
	train := sweep.Func(func(ctx context.Context, run *sweep.Attempt) error {
		for epoch := 1; epoch <= epochs && ctx.Err() == nil; epoch++ {
			row := []float32{float32(epoch)}
			for _, name := range inputs {
				row = append(row, float32(run.Params.Float(name)))
			}
			run.Log(epoch, "val_accuracy", surrogate.accuracy(t.code, row))
		}
		return nil
	})
	budget := *runs * epochs
	rows, err := measure.Sweep(ctx, fmt.Sprintf(sweepFile, seed, budget, *prune), train,
		`SELECT steps, iif(status = 'completed', final ->> 'val_accuracy' + 0.0, NULL) FROM runs ORDER BY id`)
	regrets := slices.Repeat([]float64{1}, budget+1)
	spent := 0
	for _, row := range rows {
		spent += int(row[0].(int64))
		accuracy, completed := row[1].(float64)
		for i := spent; completed && i <= budget; i++ {
			regrets[i] = min(regrets[i], max(0, (t.best-accuracy)/(t.best-t.median)))
		}
	}
	return regrets, err
}

func report(mean []float64) {
	for whole := 5; whole <= *runs; whole += 5 {
		fmt.Printf("mean regret after %2d runs' worth: %.3f\n", whole, mean[whole*epochs])
	}
	for _, peer := range optuna {
		fmt.Printf("Optuna's quoted %.3f after %d runs' worth: ", peer.regret, peer.runs)
		reached := slices.IndexFunc(mean, func(regret float64) bool { return regret <= peer.regret })
		if reached < 0 {
			fmt.Println("not reached")
			continue
		}
		fmt.Printf("reached in %d epochs, %.2f times fewer\n", reached, float64(peer.runs*epochs)/float64(reached))
	}
}
