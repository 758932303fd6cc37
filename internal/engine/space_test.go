package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/examples"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// spaces accepts built-in tasks without reading their data, and any other file as a function's.
type spaces struct{ engine.Func }

func (r spaces) Problems(spec *sweepfile.Spec) ([]*engine.Problem, error) {
	if len(spec.Tasks) == 0 || spec.Command != nil {
		return r.Func.Problems(spec)
	}
	return train.Spaces(spec)
}

// configsOf returns up to 5,000 configs of the file's first task.
func configsOf(text string) (configs []param.Values, err error) {
	spec, err := sweepfile.Parse("f.toml", text)
	if err != nil {
		return nil, err
	}
	s, err := engine.New(spec, spaces{})
	if err != nil {
		return nil, err
	}
	for config, err := range s.Configs(s.Problems[0]) {
		if err != nil {
			return nil, err
		}
		configs = append(configs, param.FromJSON(config.Params))
		if len(configs) == 5000 {
			break
		}
	}
	return configs, nil
}

func valuesOf(configs []param.Values, names ...string) string {
	var texts []string
	for _, config := range configs {
		for i, name := range names {
			if config[name] != nil {
				texts = append(texts, map[bool]string{true: " ", false: "/"}[i == 0]+scalar.Text(config[name]))
			}
		}
	}
	return strings.TrimSpace(strings.Join(texts, ""))
}

func TestGrids(t *testing.T) {
	const task = "task = 'linear'\n"
	for _, c := range []struct{ text, names, want string }{
		{"params.x = { min = 0.1, max = 0.3, step = 0.1 }", "x", "0.1 0.2 0.3"},
		{"params.x = { min = -0.3, max = 0.25, step = 0.1 }", "x", "-0.3 -0.2 -0.1 0 0.1 0.2 0.25"},
		{"params.x = { min = 1e-4, max = 1, log = true, count = 5 }", "x", "0.0001 0.001 0.01 0.1 1"},
		{"params.x = { min = 0.9, max = 0.999, log = '1-x', count = 3 }", "x", "0.9 0.99 0.999"},
		{"params.x = { min = 1, max = 4, log = true, int = true, count = 20 }", "x", "1 2 3 4"},
		{
			"params.x = ['Adam', '1e-3', 1e-3, 2.0, 2, true, 9007199254740993]",
			"x", "Adam 1e-3 0.001 2 true 9007199254740993",
		},
		{"params.a = [1, 2]\nwhen.a.2.b = ['p', 'q']\nwhen.b.q.c = [7, 8]", "a b c", "1 2/p 2/q/7 2/q/8"},
		{
			task + "[params]\noptimizer = ['sgd', 'momentum']\nmomentum = [0.1, 0.2, 0.3]",
			"optimizer momentum", "sgd momentum/0.1 momentum/0.2 momentum/0.3",
		},
		{
			task + "[params]\nschedule = ['constant', 'step']\ndecay = [0.1, 0.2]",
			"schedule decay", "constant step/0.1 step/0.2",
		},
		{
			task + "params = { optimizer = ['sgd', 'adam'], lr = [1, 2] }\nwhen.optimizer.ADAM.lr = 3",
			"optimizer lr", "sgd/1 sgd/2 adam/3",
		},
		{
			task + "params.batch_size = [8, 'full']\nwhen.batch_size.full.optimizer = 'sgd'",
			"batch_size optimizer lr", "8/adam/0.001 full/sgd/0.01",
		},
		{
			"\uFEFFTask = 'Linear'\r\nepochs = '5'\r\n[Params]\r\n" +
				"optimizer = ['Adam', 'adam']\r\nLR = ['1e-3', 0.001]",
			"optimizer lr epochs", "adam/0.001/5",
		},
	} {
		configs, err := configsOf(c.text)
		if got := valuesOf(configs, strings.Fields(c.names)...); err != nil || got != c.want {
			t.Errorf("%s\n got %s, %v\nwant %s", c.text, got, err, c.want)
		}
	}
}

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	const params = "task = 'linear'\n[params]\n"
	for _, c := range []struct{ text, want string }{
		{"task = 'linear'\n\nepoch = 3", `f.toml:3: unknown key "epoch"; did you mean "epochs"?`},
		{"task = 'logistc'", `f.toml:1: unknown task "logistc"; did you mean "logistic"?`},
		{"task = []", "f.toml:1: task is an empty list"},
		{"task = linear", "f.toml:1: not valid TOML"},
		{"method = 'bayesian'", `did you mean "bayes"?`},
		{"method = 'random'", "f.toml:1: the method random needs trials"},
		{"trials = 5", "f.toml:1: a grid runs every combination"},
		{"seeds = 0", "seeds must be a whole number from 1 to 10,000"},
		{"metric = 'q1'", `f.toml:1: the metric "q1" needs a goal`},
		{"command = 'python train.py'", `["python", "train.py"]`},
		{"[data]\nfile = 'a.csv'", "f.toml:2: a file needs a target"},
		{"[prune]\neta = 1", "f.toml:2: eta must be"},
		{params + "optimizer = ['sgd', 'adamm']", `f.toml:3: unknown optimizer "adamm"; did you mean "adam"?`},
		{params + "learning_rate = 0.1", `f.toml:3: unknown parameter "learning_rate"; did you mean "lr"?`},
		{params + "momentum = 0.5", "f.toml:3: no optimizer, schedule or task of this sweep takes momentum"},
		{params + "seeds = 3", "f.toml:3: seeds is not a parameter; move it"},
		{params + "lr = 1\nbeta1 = [0.9, 1]", "f.toml:4: beta1 must be a number at least 0 and below 1, not 1"},
		{params + "batch_size = 1.5", "f.toml:3: batch_size must be a whole number"},
		{params + "lr = []", "f.toml:3: lr is an empty list"},
		{params + "lr = nan", "f.toml:3: lr must be finite"},
		{params + "lr = { min = 1, max = 2 }", "f.toml:3: in a grid, the range of lr needs a count or a step"},
		{params + "lr = { min = 0, max = 1, log = true }", "min must be above 0"},
		{params + "[params.lr]\nmin = 1\nmaxx = 2", `f.toml:5: unknown key "maxx"; did you mean "max"?`},
		{params + "[when.optimizer.sgd]\nlr = 1", "f.toml:4: no config has optimizer = sgd and takes lr"},
		{
			params + "[when.optimiser.adam]\nlr = 1",
			`f.toml:3: unknown parameter "optimiser"; did you mean "optimizer"?`,
		},
		{"params.a = [1, 2]\nwhen.a.1.a = 3", "set their own keys"},
		{strings.Repeat("#\n", sweepfile.MaxFileBytes), "larger than the limit of 1 MiB"},
		{
			"[params]\n" + strings.Join(hugeAxes(), "\n"),
			"f.toml:1: the sweep has 1e+20 runs, more than the limit of 5,000,000",
		},
		{"params.x = { min = 0, max = 1, step = 1e-300 }", "more than the limit"},
		{"params.x = { min = 0, max = 1, count = 1e15 }\n", "count must be a whole number from 1 to 5,000,000"},
	} {
		_, err := configsOf(c.text)
		if _, isInput := errors.AsType[input.Error](err); !isInput || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"command = ['a']\n[params]\nseeds = 3":                   "f.toml:3: seeds is passed to the program",
		"command = ['a', '--lr={rate}']\nparams.lr = 1":          "f.toml:1: {rate} is no parameter",
		"command = ['a']\nparams.size = { min = 16, max = 128 }": "add int = true",
		"params.lr = { min = 1e-5, max = 1, count = 5 }":         "log = true",
		"command = ['a', '{lr}', 'f{x}']\nparams.lr = 1":         "",
		examples.Grid: "",
	} {
		spec, err := sweepfile.Parse("f.toml", text)
		testkit.Check(t, err)
		if got := strings.Join(spec.Warnings(), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func hugeAxes() (lines []string) {
	for i := range 4 {
		lines = append(lines, fmt.Sprintf("x%d = { min = 0, max = 1, count = 100000 }", i))
	}
	return lines
}

func TestRangesHoldTheirEndsAndRise(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(1e-9, 0.4).Draw(t, "min")
		high := scalar.Round(low+rapid.Float64Range(1e-3, 0.5).Draw(t, "width"), 6)
		low = scalar.Round(low, 6)
		count := rapid.IntRange(2, 300).Draw(t, "count")
		scale := rapid.SampledFrom([]string{"false", "true", "'1-x'"}).Draw(t, "log")
		const text = "params.y = [1, 2]\nparams.x = { min = %v, max = %v, count = %d, log = %s }"
		configs, err := configsOf(fmt.Sprintf(text, low, high, count, scale))
		if err != nil || len(configs) != 2*count || configs[0]["x"] != low || configs[count-1]["x"] != high {
			t.Fatalf("%v, %v", configs, err)
		}
		for i := 1; i < count; i++ {
			if x := configs[i].Float("x"); x <= configs[i-1].Float("x") || x != scalar.Round(x, 12) {
				t.Fatalf("point %d is %v", i, x)
			}
		}
	})
}

func TestDrawsShareTrialsEquallyAndKeepEarlierOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		method := rapid.SampledFrom([]string{"random", "sobol"}).Draw(t, "method")
		trials := rapid.IntRange(1, 30).Draw(t, "trials")
		text := fmt.Sprintf(`task = "linear"
			method = %q
			search_seed = %d
			trials = %%d
			[params]
			optimizer = ["sgd", "adam", "nag"]
			schedule = ["step", "linear"]
			lr = { min = 1e-4, max = 1, log = true }`, method, rapid.Uint32().Draw(t, "seed"))
		few, _ := configsOf(fmt.Sprintf(text, trials))
		more, err := configsOf(fmt.Sprintf(text, 3*trials))
		if err != nil {
			t.Fatal(err)
		}
		keepsEarlier := valuesOf(few, "optimizer", "lr") == valuesOf(more[:trials], "optimizer", "lr")
		if !keepsEarlier || strings.Count(valuesOf(more, "optimizer"), "nag") != trials {
			t.Fatalf("%v\n%v", few, more)
		}
	})
}

func TestSobolFillsEveryStratum(t *testing.T) {
	text := "method = 'sobol'\ntrials = 64\n[params]\n"
	for i := range 20 {
		text += fmt.Sprintf("x%d = { min = 0, max = 1 }\n", i)
	}
	configs, err := configsOf(text)
	testkit.Check(t, err)
	strata := func(of func(param.Values) int) (cells []int) {
		for _, config := range configs {
			cells = append(cells, of(config))
		}
		return slices.Compact(slices.Sorted(slices.Values(cells)))
	}
	for name := range configs[0] {
		if cells := strata(func(c param.Values) int { return int(64 * c.Float(name)) }); len(cells) != 64 {
			t.Errorf("%s fills %d of 64 strata", name, len(cells))
		}
	}
	square := func(c param.Values) int { return 8*int(8*c.Float("x0")) + int(8*c.Float("x1")) }
	if cells := strata(square); len(cells) != 64 {
		t.Errorf("x0 and x1 fill %d of 64 squares", len(cells))
	}
	if other, _ := configsOf("search_seed = 1\n" + text); other[0]["x0"] == configs[0]["x0"] {
		t.Error("the seed makes no difference")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(examples.Grid)
	f.Add("method='bayes'\ntrials=9\ncommand=['a']\ntimeout=1\npattern='(a)'\n" +
		"params={a=[1,'b'],c={min=1,max=9,log=true,int=true}}\nwhen.a.b.d=[true]\n[prune]\n[slurm]\ncpus=1")
	f.Add("task='mlp'\nseeds=[1]\n[data]\nfile='a'\ntarget=1\ntest=0.1\n" +
		"[params.beta1]\nmin=0\nmax=0.9\nlog='1-x'\ncount=3")
	f.Fuzz(func(t *testing.T, text string) {
		configs, err := configsOf(text)
		if _, isInput := errors.AsType[input.Error](err); !isInput && len(configs) == 0 {
			t.Fatalf("no configs, and %v", err)
		}
		for _, config := range configs {
			for name, value := range config { // a number that is not finite reads back as a word
				isNotFinite := value == "NaN" || value == "+Inf" || value == "-Inf"
				if isNotFinite && !strings.Contains(text, strings.Trim(value.(string), "+-")) {
					t.Fatalf("%s is %v", name, value)
				}
			}
		}
	})
}
