package lightning

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/capture/inject/injecttest"
	"github.com/sweep/sweep/internal/capture/tensorboard"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
)

// A truth is what testdata/train.py prints last.
type truth struct {
	Curves map[string]injecttest.Curve
	// Setup names the Trainer's callbacks and loggers.
	Setup []string
}

func parseTruth(t *testing.T, text []byte) truth {
	t.Helper()
	var parsed truth
	testkit.Check(t, json.Unmarshal(text, &parsed))
	return parsed
}

func training(t *testing.T, args ...string) []string {
	t.Helper()
	testkit.Need(t, "python", "-c", "import importlib.metadata as m; m.version('lightning'), m.version('tensorboard')")
	script, err := filepath.Abs("testdata/train.py")
	testkit.Check(t, err)
	return append([]string{"python", script}, args...)
}

func TestTwoRunsInOneFolderReportEachEpochAtOnce(t *testing.T) {
	folder := t.TempDir()
	source := &Source{}
	boards := &tensorboard.Source{}
	full := training(t, "defaults", "lightning.pytorch", "0.1")
	bare := training(t, "defaults", "pytorch_lightning", "0.01", "tensorboard", "rich")
	runs := []*injecttest.Run{
		injecttest.Attach(t, folder, source, boards).Start(full...),
		injecttest.Attach(t, folder, source, boards).Start(bare...),
	}
	setups := [][]string{
		{"RichProgressBar", "RichModelSummary", "Witness", "TensorBoardLogger"},
		{"TQDMProgressBar", "ModelSummary", "Witness", "CSVLogger"},
	}
	for i, run := range runs {
		// The program now waits, after its first validation.
		run.AwaitLine("paused")
		injecttest.Await(t, "the first epoch", func() bool { return len(run.Series()["val_loss"].Steps) == 1 })
		want := parseTruth(t, run.Finish())
		run.Expect(t, want.Curves)
		if !slices.Equal(want.Setup, setups[i]) {
			t.Errorf("the Trainer has %q, want %q", want.Setup, setups[i])
		}
		for name, series := range run.Series() {
			if series.Source != record.Lightning || series.Times[0] == 0 || !strings.Contains(series.Line, name) {
				t.Errorf("%s comes from %+v at %v", name, series.Provenance, series.Times)
			}
		}
		if texts := run.Announcements(); len(texts) > 0 {
			t.Errorf("announced %q", texts)
		}
	}
}

func TestValuesAreLightningsOwn(t *testing.T) {
	for _, scenario := range []string{"phases", "steps", "ranks"} {
		t.Run(scenario, func(t *testing.T) {
			argv := training(t, scenario, "lightning.pytorch", "0.1")
			run := injecttest.Attach(t, t.TempDir(), &Source{}).Start(argv...)
			want := parseTruth(t, run.Finish())
			run.Expect(t, want.Curves)
		})
	}
}

// The journals are those of train.py under Lightning 2.6.6.
func TestCapturedJournals(t *testing.T) {
	for _, scenario := range []string{"phases", "steps"} {
		journal, err := os.ReadFile(filepath.Join("testdata", scenario+".jsonl"))
		testkit.Check(t, err)
		want, err := os.ReadFile(filepath.Join("testdata", scenario+".json"))
		testkit.Check(t, err)
		run := injecttest.Attach(t, t.TempDir(), &Source{})
		testkit.Check(t, os.WriteFile(journalPath(run), journal, 0o600))
		run.Finish()
		run.Expect(t, parseTruth(t, want).Curves)
	}
}

func journalPath(run *injecttest.Run) string {
	at := slices.IndexFunc(run.Env, func(entry string) bool { return strings.HasPrefix(entry, journalVariable) })
	return strings.TrimPrefix(run.Env[at], journalVariable+"=")
}

func replay(entries ...entry) *injecttest.Sink {
	var logged history
	var reporter curves.Reporter
	var sink injecttest.Sink
	for _, e := range entries {
		logged.add(e)
		sink.Report(reporter.Changes(logged.names())...)
	}
	return &sink
}

func TestOneNameInBothLoopsIsTwoSeries(t *testing.T) {
	replay(
		entry{Call: "a", Stage: val, Values: map[string]string{"loss": "2", "step": "7"}},
		entry{Call: "a", Stage: train, Values: map[string]string{"loss": "1"}},
	).Expect(t, map[string]injecttest.Curve{
		"train/loss": {Steps: []int64{0}, Values: []float64{1}},
		"val/loss":   {Steps: []int64{0}, Values: []float64{2}},
	})
}

func TestTrainersSideBySideAreDoubted(t *testing.T) {
	values := map[string]string{"val_loss": "nan"}
	sink := replay(
		entry{Call: "a", Stage: val, Values: values},
		entry{Call: "b", Stage: val, Values: values},
		entry{Call: "a", Stage: val, Step: 1, Values: values},
	)
	if doubt := sink.Series()["val_loss"].Doubt; !strings.Contains(doubt, "several Trainers") {
		t.Errorf("the doubt is %q", doubt)
	}
}

func TestAnUnknownLightningRunsOnAndIsAnnounced(t *testing.T) {
	testkit.Need(t, "python", "-c", "")
	folder := t.TempDir()
	module := filepath.Join(folder, "lightning/pytorch/trainer/connectors/logger_connector/logger_connector.py")
	testkit.Check(t, os.MkdirAll(filepath.Dir(module), 0o777))
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "lightning/__init__.py"), nil, 0o666))
	testkit.Check(t, os.WriteFile(module, []byte("print('loaded')"), 0o666))
	program := "import lightning.pytorch.trainer.connectors.logger_connector.logger_connector"
	run := injecttest.Attach(t, folder, &Source{}).Start("python", "-c", program)
	if printed := string(run.Finish()); printed != "loaded" || run.Stderr() != "" {
		t.Errorf("the program printed %q and %q", printed, run.Stderr())
	}
	if texts := run.Announcements(); len(texts) != 1 || !strings.Contains(texts[0], "could not be captured") {
		t.Errorf("announced %q", texts)
	}
}
