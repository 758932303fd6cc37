package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

const recipeFolder = "../../examples/frameworks"

// A recipe is a script and its sweep file in recipeFolder, named after the module that the script imports.
type recipe struct {
	module, metric string
	// source is the end of the line that says where the first run's score came from.
	source  string
	workers int
	// tolerance is the rounding of the source, relative to values above 1.
	tolerance float64
}

const float32Rounding = 1e-7

var recipes = []recipe{
	{module: "wandb", metric: "val_loss", source: "wandb", workers: 2},
	{module: "tensorboard", metric: "val_loss", source: "tensorboard", workers: 2, tolerance: float32Rounding},
	{module: "mlflow", metric: "val_loss", source: "mlflow", workers: 2},
	{module: "lightning", metric: "val_loss", source: "lightning", workers: 2},
	{module: "transformers", metric: "val_loss", source: "tensorboard", workers: 1},
	{module: "keras", metric: "val_loss", source: "output", workers: 1, tolerance: 0.5e-4},
	{module: "xgboost", metric: "eval-rmse", source: "output", workers: 2, tolerance: 0.5e-5},
	{module: "lightgbm", metric: "valid_1_rmse", source: "output", workers: 1, tolerance: 0.5e-5},
}

// pythonDesk holds the recipes, and skips the test unless Python has the module.
func pythonDesk(t *testing.T, module string) *desk {
	testkit.Need(t, "python", "-c", "import importlib.util as u; assert u.find_spec('"+module+"')")
	d := newDesk(t)
	testkit.Check(t, os.CopyFS(d.folder, os.DirFS(recipeFolder)))
	d.env = []string{"KERAS_BACKEND=torch", "OMP_NUM_THREADS=1", "HF_HUB_OFFLINE=1", "MLFLOW_DISABLE_TELEMETRY=true"}
	return d
}

var pruneLine = regexp.MustCompile(`(?m)^prune = .*\n`)

func TestRecipesStoreTheLibrarysOwnValues(t *testing.T) {
	for _, r := range recipes {
		t.Run(r.module, func(t *testing.T) {
			t.Parallel()
			d := pythonDesk(t, r.module)
			file := r.module + ".toml"
			output := d.sweep("start", file, "--workers", fmt.Sprint(r.workers))
			reading := regexp.MustCompile(`Ranking by .* ` + r.metric + `\..* (from|of) (its )?` + r.source)
			if !reading.MatchString(output) {
				t.Errorf("%s is not said to come from %s:\n%s", r.metric, r.source, output)
			}
			stored := d.storedCurves(r.metric)
			if text := d.read(file); pruneLine.MatchString(text) {
				d.expect(`SELECT status, steps FROM runs ORDER BY lr LIMIT 1`, "[[pruned 2]]")
				// A script that was stopped may not have saved its curve, so let it finish.
				d.write(file, pruneLine.ReplaceAllString(text, ""))
				d.sweep("start", file, "--workers", "2")
			}
			for _, curve := range append(stored, d.storedCurves(r.metric)...) {
				d.expectSavedCurve(curve, r.tolerance)
			}
		})
	}
}

type storedCurve struct {
	lr     any
	pruned bool
	values []float64
}

func (d *desk) storedCurves(metric string) []storedCurve {
	var curves []storedCurve
	const runs = `SELECT id, coalesce(params ->> 'lr', params ->> 'learning_rate'), status FROM runs`
	const values = `SELECT value FROM metrics WHERE run_id = ? AND name = ? ORDER BY step`
	for _, run := range d.Rows(runs) {
		curve := storedCurve{lr: run[1], pruned: run[2] == "pruned"}
		for _, row := range d.Rows(values, run[0], metric) {
			curve.values = append(curve.values, row[0].(float64))
		}
		curves = append(curves, curve)
	}
	return curves
}

func (d *desk) expectSavedCurve(curve storedCurve, tolerance float64) {
	d.Helper()
	text := d.read(fmt.Sprintf("curves/%v.json", curve.lr))
	if text == "" { // Python writes a whole number with a decimal point
		text = d.read(fmt.Sprintf("curves/%v.0.json", curve.lr))
	}
	var want []float64
	testkit.Check(d, json.Unmarshal([]byte(text), &want))
	if curve.pruned {
		want = want[:len(curve.values)]
	}
	same := len(want) > 0 && len(want) == len(curve.values)
	for i := 0; same && i < len(want); i++ {
		same = math.Abs(curve.values[i]-want[i]) <= tolerance*max(1, want[i])
	}
	if !same {
		d.Errorf("lr = %v: stored %v, but the library has %v", curve.lr, curve.values, want)
	}
}

// The Trainer's other ways of reporting must give the same curve, whatever it evaluates after training.
func TestTransformersWithoutTensorBoard(t *testing.T) {
	const fourDigits = 0.5e-3
	for reportTo, tolerance := range map[string]float64{"none": fourDigits, "wandb": 0} {
		t.Run(reportTo, func(t *testing.T) {
			t.Parallel()
			d := pythonDesk(t, "transformers")
			d.write("s.toml", strings.Replace(d.read("transformers.toml"), "tensorboard", reportTo, 1))
			d.sweep("start", "s.toml")
			d.expectSavedCurve(d.storedCurves("val_loss")[0], tolerance)
		})
	}
}

func TestTheManualShowsEachRecipe(t *testing.T) {
	page, err := os.ReadFile("../../docs/frameworks.md")
	testkit.Check(t, err)
	for _, r := range recipes {
		file, err := os.ReadFile(filepath.Join(recipeFolder, r.module+".toml"))
		testkit.Check(t, err)
		if !strings.Contains(string(page), "```toml\n"+string(file)+"```") {
			t.Errorf("the page lacks %s.toml", r.module)
		}
	}
}

func TestTrackLeavesAWandbWithAnAccountAlone(t *testing.T) {
	// The script logs offline and reports its setting, so that no case can reach W&B.
	const script = `import os, wandb
print("redirected:", "WANDB_BASE_URL" in os.environ)
wandb.init(mode=None if "WANDB_BASE_URL" in os.environ else "offline")
wandb.log({"val_loss": 0.123456789})
wandb.finish()
`
	const account = "WANDB_API_KEY=1111111111111111111111111111111111111111"
	for name, c := range map[string]struct {
		env, flags []string
		captured   bool
	}{
		"no account":      {captured: true},
		"account":         {env: []string{account}},
		"account, asked":  {env: []string{account}, flags: []string{"--capture", "wandb"}, captured: true},
		"capture without": {flags: []string{"--capture", "output"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := pythonDesk(t, "wandb")
			d.write("log.py", script)
			d.env = append(d.env, "HOME="+d.folder, "WANDB_API_KEY=", "WANDB_ERROR_REPORTING=false")
			d.env = append(d.env, c.env...)
			output := d.sweep(append(append([]string{"track"}, c.flags...), "--", "python", "log.py")...)
			if strings.Contains(output, "nothing is sent to W&B") != c.captured {
				t.Errorf("it printed:\n%s", output)
			}
			if c.captured {
				d.expect(`SELECT value FROM metrics WHERE name = 'val_loss'`, "[[0.123456789]]")
				return
			}
			d.expectContains(output, "redirected: False")
			d.expect(`SELECT name FROM metrics`, "[]") // wandb's own closing summary is no report
		})
	}
}

func TestADisabledWandbStillHoldsTheParameters(t *testing.T) {
	d := pythonDesk(t, "wandb")
	d.write("off.py", `import wandb
wandb.init(mode="disabled", config={"lr": 0.1, "opt": {"beta": 0.9, "eps": 2}})
wandb.config.update({"lr": 0.7})
print("val_loss:", wandb.config.lr + wandb.config.opt["beta"] + wandb.config.opt["eps"])
`)
	d.write("s.toml", `command = ["python", "off.py"]
params = { lr = 0.25, "opt.beta" = 0.5 }`)
	d.expectContains(d.sweep("start", "s.toml"), `mode="disabled"`)
	d.expect(`SELECT val_loss FROM runs`, "[[2.75]]")
}

func TestCopiesThatNameNoRankCountByTheirMean(t *testing.T) {
	testkit.Need(t, "python", "-c", "")
	d := newDesk(t, "copy.py", `import sys
print("epoch=1 val_loss=" + sys.argv[1])
`)
	d.sweep("track", "--", "sh", "-c", "RANK=0 python copy.py 0.25; RANK=1 python copy.py 0.75")
	d.sweep("track", "--", "sh", "-c", "RANK=1 python copy.py 0.75; RANK=0 python copy.py 0.25")
	d.expect(`SELECT val_loss FROM runs`, "[[0.5] [0.5]]")
}
