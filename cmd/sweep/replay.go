package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

func replayCommand() *cli.Command {
	return &cli.Command{
		Name:      "replay",
		Usage:     "train one run of a built-in task again, and check it against the record",
		ArgsUsage: "RUN",
		Description: examples(
			"sweep replay 17",
			"sweep replay 17 --save model.json",
			"sweep replay 17 --updates --format csv",
		),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "save", Usage: "write the weights and the preprocessing to this JSON `FILE`"},
			&cli.BoolFlag{Name: "updates", Usage: "print the rate, the loss and the gradient's norm of each update"},
			formatFlag(),
			dbFlag(),
		},
		Before: arguments(1, 1),
		Action: func(c *cli.Context) error {
			if c.IsSet("format") && !c.Bool("updates") {
				return usage("--format needs --updates, whose rows it prints")
			}
			path := c.String("save")
			if !maySaveModelTo(path) {
				return usage("%s exists and holds no saved model, so it was left as it is; name another file", path)
			}
			return reading(replay)(c)
		},
	}
}

// replayTolerance allows for the portable kernels, which round differently from the vector ones.
const replayTolerance = 1e-3

func replay(c *cli.Context, r *database.Reader) error {
	run, err := findRun(c, r)
	if err != nil {
		return err
	}
	replayed, err := replayRun(c, r, run)
	if err != nil {
		return err
	}
	if c.Bool("updates") {
		say("%s", replayed.verdict())
		if err := printUpdates(c, replayed); err != nil {
			return err
		}
	} else {
		fmt.Println(replayed.verdict())
	}

	if !c.IsSet("save") {
		return nil
	}
	model, err := replayed.scoredModel(c)
	if err != nil {
		return err
	}
	return saveModel(c.String("save"), model, run.ID)
}

// A replayedRun has been trained again, and matches its record.
type replayedRun struct {
	run        *database.Run
	runner     *train.Runner
	problem    *engine.Problem
	recorded   []record.Series
	last       *train.Model // after its last epoch
	difference float64      // the largest from the record, relative
}

func (r *replayedRun) verdict() string {
	closeness := "to the bit"
	if r.difference > 0 {
		closeness = fmt.Sprintf("to a relative %.1g", r.difference)
	}
	return fmt.Sprintf("Run %d matches its record %s, over %s.",
		r.run.ID, closeness, words.Count(r.last.Epochs, "epoch"))
}

func replayRun(c *cli.Context, r *database.Reader, run *database.Run) (*replayedRun, error) {
	return new(replayer).replay(c, r, run)
}

// A replayer keeps the data of its last run for the next.
type replayer struct {
	runner    *train.Runner
	problem   *engine.Problem
	problemID int64
}

func (p *replayer) load(run *database.Run) error {
	if p.problem != nil && p.problemID == run.Problem.ID {
		return nil
	}
	runner := &train.Runner{}
	problem, err := reloadProblem(runner, run)
	*p = replayer{runner: runner, problem: problem, problemID: run.Problem.ID}
	return err
}

func (p *replayer) replay(c *cli.Context, r *database.Reader, run *database.Run) (*replayedRun, error) {
	if run.Status == record.Pending || run.Status == record.Running {
		return nil, fmt.Errorf("run %d is %s, so there is no record to check", run.ID, run.Status)
	}
	if err := p.load(run); err != nil {
		return nil, err
	}
	recorded, err := r.AllSeries(c.Context, run.ID)
	if err != nil {
		return nil, err
	}
	epochs := int(run.Get("steps").(int64))
	curves, model, err := p.runner.Replay(c.Context, p.problem, run.Config, run.Seed, epochs)
	if err != nil {
		return nil, err
	}
	difference, err := largestDifference(recorded, curves)
	if err != nil {
		return nil, fmt.Errorf("run %d differs from its record: %w", run.ID, err)
	}
	return &replayedRun{
		run: run, runner: p.runner, problem: p.problem, recorded: recorded, last: model, difference: difference,
	}, nil
}

// scoredModel returns the model by which the run is ranked: that of its last epoch, or of its best.
func (r *replayedRun) scoredModel(c *cli.Context) (*train.Model, error) {
	objective := r.run.Problem.Objective
	index := slices.IndexFunc(r.recorded, func(series record.Series) bool { return series.Name == objective.Metric })
	if !objective.AtBest || index < 0 {
		return r.last, nil
	}
	points := record.NewAccumulator(objective.Metric)
	points.Add(r.recorded[index])
	epoch := int(objective.Best(points.Stats()).Step)
	say("Run %d had its best %s at epoch %d, so that epoch's model is used.", r.run.ID, objective.Metric, epoch)
	if epoch == r.last.Epochs {
		return r.last, nil
	}
	_, model, err := r.runner.Replay(c.Context, r.problem, r.run.Config, r.run.Seed, epoch)
	return model, err
}

// reloadProblem reads the run's data again, as the sweep file described it then.
func reloadProblem(runner *train.Runner, run *database.Run) (*engine.Problem, error) {
	spec, err := sweepfile.Parse(run.Problem.Path, run.Problem.Spec)
	if err != nil {
		return nil, err
	}
	if len(spec.Tasks) == 0 || spec.Command != nil {
		return nil, usage("run %d is a program's, and only built-in tasks can be replayed; "+
			"`sweep show %[1]d` prints its command", run.ID)
	}
	problems, err := runner.Problems(spec)
	if err != nil && run.Problem.HasOutsideRules {
		return nil, fmt.Errorf("run %d cannot be trained again, since its sweep has an update rule from a Go program",
			run.ID)
	}
	if err != nil {
		return nil, err
	}
	for _, problem := range problems {
		if problem.Task != run.Problem.Task {
			continue
		}
		if problem.Fingerprint != run.Problem.Fingerprint {
			return nil, fmt.Errorf("run %d cannot be trained again: %s. `sweep start` makes new runs",
				run.ID, whatChanged(problem, run.Problem))
		}
		return problem, nil
	}
	return nil, fmt.Errorf("the sweep file of run %d does not name its task, %s", run.ID, run.Problem.Task)
}

// largestDifference returns the largest relative difference between the recorded points and the replayed ones.
// One above the tolerance is an error.
func largestDifference(recorded []record.Series, replayed map[string][]float64) (float64, error) {
	largest := 0.0
	for _, series := range recorded {
		curve := replayed[series.Name]
		if len(curve) != len(series.Values) {
			return 0, fmt.Errorf("%s has %d recorded points and %d new ones",
				series.Name, len(series.Values), len(curve))
		}
		for i, was := range series.Values {
			difference := relativeDifference(was, curve[i])
			if math.IsNaN(difference) || difference > replayTolerance {
				return 0, fmt.Errorf("%s at epoch %d was %v and is now %v", series.Name, series.Steps[i], was, curve[i])
			}
			largest = max(largest, difference)
		}
	}
	return largest, nil
}

func relativeDifference(was, now float64) float64 {
	// Whether a run blows up to infinity or to NaN may depend on a zero that is left out of a sum.
	if was == now || (!scalar.Finite(was) && !scalar.Finite(now)) {
		return 0
	}
	return math.Abs(now/was - 1)
}

// maySaveModelTo keeps a slip of the hand from overwriting the data or the database.
func maySaveModelTo(path string) bool {
	stat, err := os.Stat(path)
	if err != nil || !stat.Mode().IsRegular() || stat.Size() == 0 {
		return true
	}
	earlier, err := loadModel(path)
	return err == nil && (earlier.Layers != nil || earlier.Point != nil)
}

func saveModel(path string, model *train.Model, run int64) error {
	text, err := json.Marshal(model)
	if err != nil {
		return fmt.Errorf("run %d diverged, so its weights are not finite and cannot be saved", run)
	}
	if err := os.WriteFile(path, append(text, '\n'), 0o666); err != nil {
		return err
	}
	say("Wrote %s.", path)
	return nil
}
