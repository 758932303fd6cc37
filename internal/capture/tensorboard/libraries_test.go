package tensorboard

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/capture/inject/injecttest"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
)

type curveSet = map[string]injecttest.Curve

// qualified has the names of the series whose tag is in several folders, by FOLDER:TAG.
var qualified = map[string]string{
	"accuracy_train:accuracy": "train/accuracy",
	"accuracy_val:accuracy":   "val/accuracy",
	"train:accuracy":          "train/accuracy",
	"val:accuracy":            "val/accuracy",
	"train:epoch_loss":        "train/epoch_loss",
	"validation:epoch_loss":   "validation/epoch_loss",
}

// expected turns what testdata/write.py prints into the series that it stands for.
func expected(t *testing.T, printed []byte) curveSet {
	t.Helper()
	var truth curveSet
	testkit.Check(t, json.Unmarshal(printed, &truth))
	want := curveSet{}
	for key, curve := range truth {
		name := nameOf(key)
		if name == "epoch" || name == "train/epoch" {
			continue
		}
		if strings.HasPrefix(name, "eval/") {
			// Hugging Face logs the script's last evaluation, of other data, at the step of the one before.
			last := len(curve.Steps) - 1
			if curve.Values[last] != curve.Values[last-1] {
				want[name+"_after_training"] = injecttest.Curve{Steps: []int64{0}, Values: curve.Values[last:]}
			}
			curve = injecttest.Curve{Steps: curve.Steps[:last], Values: curve.Values[:last]}
		}
		want[name] = curve
	}
	return want
}

func nameOf(key string) string {
	if name, ok := qualified[key]; ok {
		return name
	}
	_, tag, _ := strings.Cut(key, ":")
	return tag
}

// write.py wrote these with PyTorch 2.10, Lightning 2.6, Transformers 5.17, TensorFlow 2.19 and tensorboardX 2.6.
func TestCapturedFiles(t *testing.T) {
	for _, library := range []string{"pytorch", "lightning", "transformers", "keras", "tensorboardx"} {
		t.Run(library, func(t *testing.T) {
			truth, err := os.ReadFile(filepath.Join("testdata", library, "truth.json"))
			testkit.Check(t, err)
			sinkOf(t, filepath.Join("testdata", library)).Expect(t, expected(t, truth))
		})
	}
}

func sinkOf(t *testing.T, folder string) *injecttest.Sink {
	t.Helper()
	series, err := ReadFolder(folder)
	testkit.Check(t, err)
	var sink injecttest.Sink
	sink.Report(series...)
	return &sink
}

// installed returns a program that fails without TensorBoard or the distribution. Importing them would be slow.
func installed(distribution string) string {
	return "import importlib.metadata as m; m.version('tensorboard'), m.version('" + distribution + "')"
}

// writing returns the command that writes with a library. The distribution is what must be installed for that.
func writing(t *testing.T, distribution, library, scale string) []string {
	t.Helper()
	testkit.Need(t, "python", "-c", installed(distribution))
	script, err := filepath.Abs("testdata/write.py")
	testkit.Check(t, err)
	return []string{"python", script, library, scale}
}

func awaitSeries(t *testing.T, run *injecttest.Run, name string) {
	t.Helper()
	injecttest.Await(t, name, func() bool { return len(run.Series()[name].Steps) > 0 })
}

func checkLibrary(t *testing.T, distribution, library, liveSeries string) {
	t.Helper()
	run := injecttest.Attach(t, t.TempDir(), &Source{}).Start(writing(t, distribution, library, "1")...)
	run.AwaitLine("paused")
	awaitSeries(t, run, liveSeries)
	run.Expect(t, expected(t, run.Finish()))
	for name, series := range run.Series() {
		if series.Source != record.TensorBoard || series.Times[0] == 0 || !isRegular(series.Line) {
			t.Errorf("%s comes from %+v at %v", name, series.Provenance, series.Times)
		}
	}
}

func TestLightningsLogger(t *testing.T) { checkLibrary(t, "lightning", "lightning", "val_loss") }

func TestHuggingFace(t *testing.T) { checkLibrary(t, "transformers", "transformers", "eval/loss") }

// skipWithout is for the libraries that CI need not have, because TestCapturedFiles has their files.
func skipWithout(t *testing.T, distribution string) {
	t.Helper()
	if exec.Command("python", "-c", installed(distribution)).Run() != nil {
		t.Skip("needs " + distribution)
	}
}

func TestKeras(t *testing.T) {
	skipWithout(t, "tensorflow")
	checkLibrary(t, "keras", "keras", "validation/epoch_loss")
}

func TestTensorboardX(t *testing.T) {
	skipWithout(t, "tensorboardX")
	checkLibrary(t, "tensorboardX", "tensorboardx", "Loss/val")
}

// Writers that start in one second share a file, and write over each other's records.
func TestTensorboardXRunsInOneFile(t *testing.T) {
	skipWithout(t, "tensorboardX")
	const program = `import sys, time, tensorboardX
time.time = lambda: 1799066698.5
with tensorboardX.SummaryWriter("logs") as writer:
    writer.add_scalar("loss", float(sys.argv[1]), 1)`
	folder := t.TempDir()
	runs := []*injecttest.Run{injecttest.Attach(t, folder, &Source{}), injecttest.Attach(t, folder, &Source{})}
	runs[0].Start("python", "-c", program, "0")
	runs[1].Start("python", "-c", program, "1")
	for i, run := range runs {
		run.Finish()
		run.Expect(t, oneLoss(float64(i)))
	}
}

func TestTorchrunCountsByRankZero(t *testing.T) {
	testkit.Need(t, "python", "-c", installed("torch"))
	const program = `import os
from torch.utils.tensorboard import SummaryWriter
with SummaryWriter("logs") as writer:
    writer.add_scalar("loss", 5 + int(os.environ["RANK"]), 1)`
	t.Setenv("SLURM_PROCID", "3")
	run := injecttest.Attach(t, t.TempDir(), &Source{})
	run.Start("python", "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2",
		"--no-python", "python", "-c", program)
	run.Finish()
	run.Expect(t, oneLoss(5))
}

func TestPyTorchRunsInOneLogFolder(t *testing.T) {
	folder := t.TempDir()
	source := &Source{}
	withoutHook := append([]string{"env", "PYTHONPATH=."}, writing(t, "torch", "pytorch", "3")...)
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	byHand := injecttest.Attach(t, folder).Start(writing(t, "torch", "pytorch", "4")...)
	runs := []*injecttest.Run{
		injecttest.Attach(t, folder, source).Start(writing(t, "torch", "pytorch", "1")...),
		injecttest.Attach(t, folder, source).Start(withoutHook...),
	}
	byHand.AwaitLine("paused")
	for _, run := range runs {
		awaitSeries(t, run, "Loss/val")
	}
	byHand.Finish()
	for _, run := range runs {
		run.Expect(t, expected(t, run.Finish()))
	}
}
