package main

import (
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

func TestASweepFileContinuesAnImportedStudy(t *testing.T) {
	d := newDesk(t, "train.sh", "echo val_loss=0.01")
	d.copyIn(capturedStudy, "study.db")
	d.sweep("import", "study.db", "--study", "bowl")
	d.sweep("rm", "--status", "failed", "--yes")
	d.sweep("init", "--from", "study.db", "--study", "bowl")
	file := strings.NewReplacer(
		`"python", "train.py"`, `"sh", "train.sh"`, `"value"`, `"val_loss"`, "trials = 28", "trials = 9",
	).Replace(d.read("study.toml"))

	d.write("study.toml", strings.Replace(file, "minimize", "maximize", 1))
	d.expectContains(d.exits(exitBadInput, d.launchSweep("start", "study.toml")), `set goal = "minimize"`)

	d.write("study.toml", file)
	d.expectContains(d.sweep("start", "study.toml"), "9 runs, 2 to do")
	d.expect(`SELECT status, count(*), count(nullif(val_loss, 9e999)) FROM runs GROUP BY 1`,
		"[[completed 7 7] [diverged 1 0] [pruned 1 0]]")
	d.expectContains(d.sweep("import", "study.db", "--study", "bowl"), "Imported 1 run; already here: 7")
	d.expect(`SELECT DISTINCT version, name FROM runs JOIN metrics ON run_id = id`, "[[1 val_loss]]")
}

func TestBayesLearnsFromImportedTrials(t *testing.T) {
	testkit.Need(t, "python", "-c", "import optuna")
	d := newDesk(t, "s.toml", `name = "bowl"
command = ["awk", "BEGIN { print \"loss=\" ({x} - 37) * ({x} - 37) }"]
method = "bayes"
trials = 15
metric = "loss"
params.x = { min = -100, max = 100 }`)
	d.exits(0, d.launch("python", "-c", `import optuna
sampler = optuna.samplers.RandomSampler(0)
study = optuna.create_study(study_name="bowl", storage="sqlite:///study.db", sampler=sampler)
study.optimize(lambda trial: (trial.suggest_float("x", -100, 100) - 37) ** 2, n_trials=14)`))
	d.sweep("import", "study.db")
	d.sweep("start", "s.toml")
	d.expect(`SELECT count(*), max(abs(params ->> 'x' - 37)) < 1 FROM runs WHERE id > 14`, "[[1 1]]")
}
