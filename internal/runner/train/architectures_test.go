package train

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

// everyRule has runs that learn, that overflow to infinity and NaN, and whose weights decay through the denormals.
var everyRule = fmt.Sprintf(`
	params.optimizer = ["%s"]
	params.lr = [0.01, 0.3, 1e30]
	params.weight_decay = [0, 3.3]
	params.schedule = ["constant", "cosine"]
	`, strings.Join(optim.Params[0].Words(), `", "`))

// everyData has each built-in data set, with rules whose coefficients change in each way.
const everyData = `
	epochs = 2
	params.optimizer = ["nadam", "radam"]
	params.schedule = ["linear", "step"]
	params.warmup = 7
	params.lr = { min = 1e-3, max = 0.1, log = true, count = 2 }
	`

func architectureSweeps() []string {
	const smallModel = "epochs = 3\ndata = { builtin = 'synthetic', rows = 90, features = 5, test = 0.1 }\n"
	sweeps := []string{
		"task = 'logistic'\nmetric = 'val_auc'\nparams.class_weight = 'balanced'" + everyData,
		"task = 'softmax'" + everyData,
		"task = 'mlp'\nparams.activation = ['tanh', 'gelu']\nparams.dropout = 0.2\nparams.hidden = 7\n" +
			smallModel + "params.clip = 0.1\nparams.schedule = 'wsd'\nparams.lr = [0.01, 1e30]",
		"task = 'linear'\ndata.builtin = 'synthetic'" + everyData,
		"task = 'linear'\ndata.builtin = 'sparse'" + everyData,
		"task = 'linear'\ndata.builtin = 'friedman'" + everyData,
		"task = 'quadratic'\nparams.noise = 0.1" + everyData,
	}
	for _, task := range tasks.All {
		settings := smallModel + "params.batch_size = 13"
		switch {
		case task.Surface != nil:
			settings = "epochs = 200"
		case strings.HasPrefix(task.Name, "mlp"):
			settings += "\nparams.hidden = 7\nparams.layers = 2"
		}
		sweeps = append(sweeps, fmt.Sprintf("task = %q\n%s%s", task.Name, settings, everyRule))
	}
	return sweeps
}

func TestHistoriesAreTheSameToTheBitOnARM64(t *testing.T) {
	if vec.InUse() == vec.Portable {
		t.Skip("the portable kernels round differently")
	}
	testkit.SameOnARM64(t, func() testkit.Results {
		results := testkit.Results{}
		for i, text := range architectureSweeps() {
			task, groups := loadGroups(t, text)
			for _, g := range groups {
				name := fmt.Sprintf("sweep %d (%s), %+v", i, task.Name, g.key)
				vec.WithoutDenormals(func() {
					results[name] = historyAndWeights(t, task, g.runs)
					results[name+", alone"] = historyAndWeights(t, task, g.runs[:1])
				})
			}
		}
		return results
	})
}

// loadGroups returns the one task of a sweep file, and its configs in groups that can train together.
func loadGroups(t *testing.T, text string) (*loadedTask, []*group[param.Values]) {
	t.Helper()
	spec, err := sweepfile.Parse("test.toml", text)
	testkit.Check(t, err)
	var runner Runner
	s, err := engine.New(spec, &runner)
	testkit.Check(t, err)
	var configs []param.Values
	for config, err := range s.Configs(s.Problems[0]) {
		testkit.Check(t, err)
		configs = append(configs, param.FromJSON(config.Params))
	}
	keyOf := func(config param.Values) groupKey { return newGroupKey(config, 0) }
	return runner.loaded[s.Problems[0]], groupRuns(configs, keyOf)
}

// historyAndWeights trains a pack to its end, even past divergence.
func historyAndWeights(t *testing.T, task *loadedTask, configs []param.Values) []float64 {
	t.Helper()
	var numbers []float64
	record := func(metrics [][]float64, err error) {
		testkit.Check(t, err)
		for _, byLane := range metrics {
			numbers = append(numbers, byLane[:len(configs)]...)
		}
	}
	p := newPack(task, new(splitCache), 0, configs)
	for p.epoch < p.epochs {
		record(p.trainEpoch(t.Context()))
	}
	record(p.model.Test(t.Context()))
	for lane := range configs {
		for _, weight := range p.model.Layout().Extract(p.model.Weights(), lane) {
			numbers = append(numbers, float64(weight))
		}
	}
	return numbers
}
