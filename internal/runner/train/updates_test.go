package train_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
)

// updatesOf trains the one config of a sweep file to its end.
func updatesOf(t *testing.T, text string) []train.Update {
	t.Helper()
	runner, problem, config := loadOnlyConfig(t, "sweep.toml", text)
	var updates []train.Update
	testkit.Check(t, runner.ReplayUpdates(t.Context(), problem, config, 0, math.MaxInt, func(u train.Update) error {
		updates = append(updates, u)
		return nil
	}))
	return updates
}

// hundredRows has 80 rows to train on.
const hundredRows = "task = 'linear'\n[data]\nrows = 100\n[params]\n"

func TestEveryBatchSizeGetsExactlyItsUpdates(t *testing.T) {
	for batchSize, epochs := range map[string]int{"1": 2, "7": 9, "16": 20, "'full'": 100} {
		updates := updatesOf(t, hundredRows+"updates = 100\nlr = 0.1\nschedule = 'linear'\nbatch_size = "+batchSize)
		last := updates[len(updates)-1]
		if last.Update != 100 || last.Epoch != epochs || math.Abs(last.Rate-0.001) > 1e-9 {
			t.Errorf("batch_size = %s ends with %+v", batchSize, last)
		}
	}
}

func TestAnEpochsLossIsTheMeanOfItsUpdates(t *testing.T) {
	const text = hundredRows + "updates = 7\nbatch_size = 16"
	updates := updatesOf(t, text)
	losses := replayOnlyConfig(t, "sweep.toml", text, 2)["loss"]
	for epoch, part := range [][]train.Update{updates[:5], updates[5:]} {
		mean := 0.0
		for _, update := range part {
			mean += update.Loss / float64(len(part))
		}
		if math.Abs(mean/losses[epoch]-1) > 1e-6 {
			t.Errorf("epoch %d has the loss %v, and its updates %v", epoch+1, losses[epoch], mean)
		}
	}
}

func TestWholeEpochsOfUpdatesTrainAsEpochsDo(t *testing.T) {
	const text = hundredRows + "schedule = 'cosine'\nbatch_size = 7\n"
	const points = `SELECT step, loss, val_loss FROM history`
	want := start(t, text+"epochs = 3", 1).Rows(points)
	expectSame(t, "histories", want, start(t, text+"updates = 36", 1).Rows(points))
}

func TestASurfacesUpdateHasTheLossAndGradientBeforeIt(t *testing.T) {
	updates := updatesOf(t, "task = 'quadratic'\n[params]\nupdates = 2\noptimizer = 'sgd'\nlr = 0.25")
	want := train.Update{Update: 1, Epoch: 1, Rate: 0.25, Loss: 10.5, GradNorm: math.Sqrt(65)}
	if len(updates) != 2 || updates[0] != want {
		t.Errorf("got %+v", updates)
	}
}

func TestAnObserversErrorEndsAReplay(t *testing.T) {
	runner, problem, config := loadOnlyConfig(t, "sweep.toml", hundredRows)
	full := errors.New("the disk is full")
	calls := 0
	err := runner.ReplayUpdates(t.Context(), problem, config, 0, 5, func(train.Update) error {
		calls++
		return full
	})
	if !errors.Is(err, full) || calls != 1 {
		t.Errorf("%v after %d calls", err, calls)
	}
}

func TestUpdatesThatCannotWorkAreRefused(t *testing.T) {
	for params, want := range map[string]string{
		"updates = 5\nepochs = 2":                                "keep one",
		"updates = 2e6\nbatch_size = [1, 'full']":                "2,000,000 epochs",
		"updates = 500\nbatch_size = [1, 8]\n[prune]\nfirst = 1": "give one batch_size",

		"optimizer = ['sgd', 'adam']\n[when.optimizer.sgd]\nupdates = 5": "of [params] have no updates",
		"lr = [0.1, 0.2]\n[[configs]]\nlr = 1\nupdates = 5":              "of [params] have no updates",
		"[[configs]]\nupdates = 5\n[[configs]]\nlr = 1":                  "only some of the [[configs]]",
	} {
		spec, err := sweepfile.Parse("sweep.toml", hundredRows+params)
		testkit.Check(t, err)
		_, err = new(train.Runner).Problems(spec)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", params, err)
		}
	}
}
