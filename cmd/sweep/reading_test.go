package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// The libraries need not be installed for these: the files are what they printed.
func TestCapturedOutputOfLibraries(t *testing.T) {
	for _, c := range []struct{ file, metric, want string }{
		{file: "keras-second-fit", want: "0.2866"},
		{file: "keras-evaluate", metric: "loss", want: "0.5467"},
		{file: "lightning-tqdm", want: "0.357"},
		{file: "lightning-wrapped", want: "0.21"},
		{file: "transformers-test", want: "0.09461"},
		{file: "transformers-fractional", want: "0.09461"},
		{file: "pytorch-mnist", want: "0.2061"},
		{file: "pytorch-mnist", metric: "accuracy", want: "91"},
		{file: "logging", want: "1.044"},
		{file: "torchrun", want: "0.4656"},
		{file: "lightgbm-two-sets", metric: "valid_1_binary_logloss", want: "0.206"},
		{file: "lightgbm-early-stopping", metric: "valid_1_binary_logloss", want: "0.186"},
		{file: "xgboost", metric: "eval-logloss", want: "0.05805"},
	} {
		t.Run(c.file+" "+c.metric, func(t *testing.T) {
			path, err := filepath.Abs("../../internal/capture/printed/testdata/" + c.file + ".txt")
			testkit.Check(t, err)
			file := fmt.Sprintf("command = ['cat', '%s']\n", path)
			if c.metric != "" {
				file += fmt.Sprintf("metric = %q\n", c.metric)
			}
			d := newDesk(t, "s.toml", file)
			d.expectContains(d.sweep("start", "s.toml"), "Run 1 scored "+c.want+",")
		})
	}
}

// curvesScript prints the values that its argument lists, one an epoch, and counts its starts.
const curvesScript = `echo >> starts
epoch=0
for value in $1; do
  epoch=$((epoch + 1))
  echo "epoch=$epoch val_loss=$value val_acc=$value cost of $epoch was <$value>"
done
`

func curvesDesk(t *testing.T) *desk { return newDesk(t, "curves.sh", curvesScript) }

// startCurves starts a sweep of curvesScript with further keys.
func (d *desk) startCurves(keys ...string) string {
	d.Helper()
	d.write("s.toml", "command = ['sh', 'curves.sh', '{curve}']\n"+strings.Join(keys, "\n"))
	return d.sweep("start", "s.toml", "--workers", "1")
}

func (d *desk) expectStarts(want int) {
	d.Helper()
	if got := len(d.read("starts")); got != want {
		d.Errorf("the program was started %d times, want %d", got, want)
	}
}

const (
	twoCurves   = `params.curve = ["0.5 0.4 0.3", "0.9 0.8 0.7"]`
	costPattern = `pattern = 'of (?P<epoch>\d+) was <(?P<cost_loss>.*)>'`
	pruneAtTwo  = `prune = { first = 2, eta = 2 }`
)

func TestANewMetricOrPatternRanksAnewWithoutRunning(t *testing.T) {
	d := curvesDesk(t)
	d.expectContains(d.startCurves(twoCurves), "1  0.5 0.4 0.3")
	d.expectContains(d.startCurves(twoCurves, `metric = "val_acc"`), "1  0.9 0.8 0.7")
	d.expectContains(d.startCurves(twoCurves, costPattern), "lowest final cost_loss")
	d.expect(`SELECT final FROM runs`, `[[{"cost_loss":0.3}] [{"cost_loss":0.7}]]`)
	d.startCurves(twoCurves)
	d.expect(`SELECT val_loss, final ->> 'cost_loss' FROM runs`, `[[0.3 <nil>] [0.7 <nil>]]`)
	d.expectStarts(2)
}

func TestPrunedRunsRunAgainUnderANewMetricOrPattern(t *testing.T) {
	const statuses = `SELECT status, steps FROM runs`
	d := curvesDesk(t)
	d.startCurves(twoCurves, pruneAtTwo)
	d.startCurves(twoCurves, pruneAtTwo)
	d.expect(statuses, "[[completed 3] [pruned 2]]")
	d.expectStarts(2)
	d.startCurves(twoCurves, pruneAtTwo, costPattern)
	d.expect(statuses, "[[completed 3] [pruned 2]]")
	d.expectStarts(3)
	d.startCurves(twoCurves, pruneAtTwo, `metric = "val_acc"`)
	d.expect(statuses, "[[completed 3] [completed 3]]")
	d.expectStarts(4)
}

func TestALogThatWasCutIsNotReadAgain(t *testing.T) {
	const flood = `yes "$(printf '%4000s' .)" | head -n 9000` // 36 MB
	d := newDesk(t, "curves.sh", flood+"\n"+curvesScript+flood+"\n")
	const curve = `params.curve = "0.5 0.4"`
	d.startCurves(curve)
	d.expectContains(d.startCurves(curve, `metric = "val_acc"`), "highest final val_acc")
	d.expectStarts(1)
	d.expectContains(d.startCurves(curve, costPattern), "was not kept in full")
	d.expectStarts(2)
	d.expect(`SELECT final FROM runs`, `[[{"cost_loss":0.4}]]`)
}

func TestAtBestRanksAndPrunes(t *testing.T) {
	const curves = `params.curve = ["0.5 0.4 0.3", "0.1 0.8 0.9"]`
	d := curvesDesk(t)
	d.expectContains(d.startCurves(curves, pruneAtTwo), "1  0.5 0.4 0.3")
	d.expect(`SELECT status FROM runs`, "[[completed] [pruned]]")
	output := d.startCurves(curves, pruneAtTwo, `at = "best"`)
	d.expectContains(output, "lowest ever val_loss")
	d.expectContains(output, "1  0.1 0.8 0.9")
	d.expectContains(d.sweep("best"), "1  0.1 0.8 0.9")
	d.expect(`SELECT status FROM runs`, "[[completed] [completed]]")
}

func TestBayesFollowsAt(t *testing.T) {
	// The best value is lowest at x = 0.2, and the last at x = 0.8.
	const script = `awk -v x="$1" 'BEGIN {
  print "epoch=1 val_loss=" (x - 0.2) ^ 2
  print "epoch=2 val_loss=" 1 + (x - 0.8) ^ 2
}'`
	for at, optimum := range map[string]float64{"best": 0.2, "final": 0.8} {
		d := newDesk(t, "t.sh", script, "s.toml", `command = ["sh", "t.sh", "{x}"]
method = "bayes"
trials = 20
params.x = { min = 0.0, max = 1.0 }
at = "`+at+`"`)
		d.sweep("start", "s.toml", "--workers", "1")
		const query = `SELECT min(abs(params ->> 'x' - ?)) FROM runs`
		distance := d.Value(query, optimum).(float64)
		if distance > 0.003 { // chance would come within about 0.025
			t.Errorf("at = %s: the nearest run is %g from the optimum", at, distance)
		}
	}
}

func TestPruningThatCannotActIsMentioned(t *testing.T) {
	const warning = "Pruning can never act"
	d := curvesDesk(t)
	d.expectContains(d.startCurves(`params.curve = ["0.5", "0.9"]`, pruneAtTwo), warning)
	if output := curvesDesk(t).startCurves(twoCurves, pruneAtTwo); strings.Contains(output, warning) {
		t.Error(output)
	}
}

func TestAResumedSweepPrunesByTheSameValues(t *testing.T) {
	const script = `for epoch in 1 2 3; do
  echo "epoch=$epoch step=1 loss=${1% *}"
  echo "epoch=$epoch step=2 loss=${1#* }"
done`
	const prune = `prune = { first = 1, eta = 3 }`
	const all = `params.curve = ["0.9 0.3", "0.2 0.35", "0.95 0.1"]`
	calm := newDesk(t, "curves.sh", script)
	calm.startCurves(all, prune)
	calm.expect(`SELECT status FROM runs`, "[[completed] [pruned] [completed]]")
	resumed := newDesk(t, "curves.sh", script)
	resumed.startCurves(`params.curve = ["0.9 0.3", "0.2 0.35"]`, prune)
	resumed.startCurves(all, prune)
	resumed.expectSameAs(calm)
}

// eventsDesk has a program that prints other values than it logs, and under other names.
func eventsDesk(t *testing.T, keys string) *desk {
	d := pythonDesk(t, "tensorboard")
	d.write("t.py", `from tensorboard.summary import Writer
print("epoch=1 loss=9 val_loss=9 val_accuracy=9")
writer = Writer("logs")
for tag in ("train/loss", "eval/loss", "Accuracy/val"):
    writer.add_scalar(tag, 0.5, 1)
writer.close()
`)
	d.write("s.toml", "command = ['python', 't.py']\n"+keys)
	return d
}

func TestAnExactSourceReplacesPrintedValuesUnlessCaptureLeavesItOut(t *testing.T) {
	const printedPoints = `SELECT count(*) FROM metrics WHERE value = 9`
	d := eventsDesk(t, "")
	d.expectContains(d.sweep("start", "s.toml"), "from tensorboard")
	d.expect(printedPoints, "[[0]]")
	d.expectContains(d.sweep("show", "1"), "events.out.tfevents")

	d = eventsDesk(t, `metric = "val_accuracy"`)
	d.expectContains(d.sweep("start", "s.toml"), "scored 0.5, from tensorboard")

	d = eventsDesk(t, `capture = ["output"]`)
	d.sweep("start", "s.toml")
	d.expect(`SELECT name FROM metrics ORDER BY name`, "[[loss] [val_accuracy] [val_loss]]")
	d.expect(printedPoints, "[[3]]")

	d = eventsDesk(t, `capture = ["tensorboard"]`)
	d.sweep("start", "s.toml")
	d.expect(printedPoints, "[[0]]")
}
