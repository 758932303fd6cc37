package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func replayCommand() *cli.Command {
	return &cli.Command{
		Name: "replay", Usage: "train one run of a built-in task again, and check it against the record", ArgsUsage: "RUN", Before: arguments(1, 1),
		Description: examples("sweep replay 17", "sweep replay 17 --save model.json"),
		Flags:       []cli.Flag{&cli.StringFlag{Name: "save", Usage: "write the weights and the preprocessing to this JSON `FILE`"}, dbFlag()},
		Action: func(c *cli.Context) error {
			if holdsOtherThanAModel(c.String("save")) {
				return usage("%s exists and holds no saved model, so it was left as it is; name another file", c.String("save"))
			}
			return reading(replay)(c)
		},
	}
}

// replayTolerance allows for the portable kernels, which round differently from the vector ones.
const replayTolerance = 1e-3

func replay(c *cli.Context, r *store.Reader) error {
	run, err := findRun(c, r)
	if err != nil {
		return err
	}
	if run.Status == sweep.Pending || run.Status == sweep.Running {
		return fmt.Errorf("run %d is %s, so there is no record to check", run.ID, run.Status)
	}
	var runner train.Runner
	problem, err := reload(&runner, run)
	if err != nil {
		return err
	}
	record, err := r.AllSeries(c.Context, run.ID)
	if err != nil {
		return err
	}
	epochs := int(run.Get("steps").(int64))
	curves, model, err := runner.Replay(c.Context, problem, run.Config, run.Seed, epochs)
	if err != nil {
		return err
	}
	verdict, err := check(record, curves)
	if err != nil {
		return fmt.Errorf("run %d differs from its record: %w", run.ID, err)
	}
	fmt.Printf("Run %d matches its record %s, over %s.\n", run.ID, verdict, words.Count(epochs, "epoch"))
	if !c.IsSet("save") {
		return nil
	}
	text, err := json.Marshal(model)
	if err != nil {
		return fmt.Errorf("run %d diverged, so its weights are not finite and cannot be saved", run.ID)
	}
	if err := os.WriteFile(c.String("save"), append(text, '\n'), 0o666); err != nil {
		return err
	}
	say("Wrote %s.", c.String("save"))
	return nil
}

// holdsOtherThanAModel keeps a slip of the hand from overwriting the data or the database.
func holdsOtherThanAModel(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	var earlier train.Model
	return json.NewDecoder(file).Decode(&earlier) != nil || earlier.Layers == nil && earlier.Point == nil
}

// reload reads the run's data again, as the sweep file described it then.
func reload(runner *train.Runner, run *store.Run) (*sweep.Problem, error) {
	spec, err := sweep.Parse(run.Problem.Path, run.Problem.Spec)
	if err != nil {
		return nil, err
	}
	if len(spec.Tasks) == 0 || spec.Command != nil {
		return nil, usage("run %d is a program's, and only built-in tasks can be replayed; `sweep show %[1]d` prints its command", run.ID)
	}
	problems, err := runner.Problems(spec)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(problems, func(p *sweep.Problem) bool { return p.Task == run.Problem.Task })
	if problems[i].Fingerprint != run.Problem.Fingerprint {
		return nil, fmt.Errorf("the values in %s have changed since run %d", problems[i].Data, run.ID)
	}
	return problems[i], nil
}

func check(record []sweep.Series, curves map[string][]float64) (verdict string, err error) {
	largest := 0.0
	for _, series := range record {
		again := curves[series.Name]
		if len(again) != len(series.Values) {
			return "", fmt.Errorf("%s has %d recorded points and %d new ones", series.Name, len(series.Values), len(again))
		}
		for i, recorded := range series.Values {
			if again[i] == recorded || math.IsNaN(again[i]) && math.IsNaN(recorded) {
				continue
			}
			if largest = max(largest, math.Abs(again[i]/recorded-1)); !(largest <= replayTolerance) {
				return "", fmt.Errorf("%s at epoch %d was %v and is now %v", series.Name, series.Steps[i], recorded, again[i])
			}
		}
	}
	if largest > 0 {
		return fmt.Sprintf("to a relative %.1g", largest), nil
	}
	return "to the bit", nil
}
