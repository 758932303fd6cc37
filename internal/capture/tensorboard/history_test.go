package tensorboard

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/capture/inject/injecttest"
)

// A write is a value of the tag "loss" in a file.
type write struct {
	path  string
	step  int64
	value float64
}

// replay reports the writes one by one. A path that begins with "rank1" is of that rank.
func replay(writes []write) *injecttest.Sink { return replayTag("loss", writes) }

func replayTag(tag string, writes []write) *injecttest.Sink {
	logged := history{}
	files := map[string]*eventFile{}
	var reporter curves.Reporter
	var sink injecttest.Sink
	for i, w := range writes {
		if files[w.path] == nil {
			files[w.path] = newEventFile("/src/"+w.path, strings.Count(w.path, "rank1"))
		}
		e := event{time: float64(i), step: w.step, scalars: []taggedValue{{tag: tag, value: w.value}}}
		logged.add(files[w.path].appendPoints(nil, e))
		sink.Report(reporter.Changes(logged.names(i == len(writes)-1))...)
	}
	return &sink
}

func describe(sink *injecttest.Sink) string {
	var lines []string
	for name, series := range sink.Series() {
		line := fmt.Sprint(name, series.Steps, series.Values)
		if series.Doubt != "" {
			line = name + " doubted"
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestStepsAndRivals(t *testing.T) {
	cases := map[string][]write{
		"loss[0 1 2 3] [1 2 3 4]":                 {{"a", 0, 1}, {"a", 1, 2}, {"a", 0, 3}, {"a", 1, 4}},
		"loss[10 20 30 40] [1 2 3 4]":             {{"a", 10, 1}, {"a", 20, 2}, {"b", 10, 3}, {"b", 20, 4}},
		"loss[0 1 2] [5 5 3]":                     {{"a", 0, 5}, {"a", 0, 5}, {"a", 0, 3}},
		"loss[1 2] [5 4]":                         {{"a", 1, 5}, {"a", 2, 4}, {"a", 2, 4}},
		"loss[5 10] [1 2]":                        {{"version_0/a", 5, 1}, {"version_1/a", 5, 2}},
		"loss[5] [1]; loss_after_training[0] [2]": {{"a", 5, 1}, {"b", 5, 2}},
		"loss[1 2] [7 8]":                         {{"rank1/a", 1, 1}, {"a", 1, 7}, {"a", 2, 8}, {"rank1/a", 2, 2}},
		"loss[1 2] [1 2]":                         {{"rank1/a", 1, 1}, {"rank1/a", 2, 2}},

		"loss[1 2 3] [1 2 4]; loss_after_training[0] [3]": {{"a", 1, 1}, {"a", 2, 2}, {"b", 2, 3}, {"b", 3, 4}},

		"fold_0/loss[1] [1]; fold_1/loss[1] [2]": {{"fold_0/a", 1, 1}, {"fold_1/a", 1, 2}},
	}
	for want, writes := range cases {
		if got := describe(replay(writes)); got != want {
			t.Errorf("%v: got %s, want %s", writes, got, want)
		}
	}
	rivals := [][]write{
		{{"a", 1, 1}, {"a", 1, 2}},
		{{"a", 0, 1}, {"b", 0, 2}, {"a", 1, 3}, {"b", 1, 4}},
		{{"a", 1, 1}, {"b", 1, 2}, {"a", 2, 3}, {"b", 2, 4}},
		{{"a", 1, 1}, {"a", 2, 2}, {"b", 1, 3}, {"a", 3, 4}, {"b", 2, 5}},
	}
	for _, writes := range rivals {
		if got := describe(replay(writes)); !strings.Contains(got, "loss doubted") {
			t.Errorf("%v: got %s, want a doubt", writes, got)
		}
	}
}

func TestQualifiers(t *testing.T) {
	cases := map[string][]string{
		"":                 {"/w/runs/lr0.1"},
		"train validation": {"/w/logs/20270104-120000/train", "/w/logs/20270104-120001/validation"},
		"train val":        {"/w/runs/Jan04_12-31-14_host_train_lr0.1", "/w/runs/Jan04_12-31-15_host_val_lr0.1"},
		"fold_0 fold_1":    {"/w/fold_0/lightning_logs/version_3", "/w/fold_1/lightning_logs/version_12"},
		" eval":            {"/w/model", "/w/model/eval"},
		"a b":              {"/w/2027-01-04/12-31-14/a/1799065874.25", "/w/2027-01-04/12-31-14/b/1799065875.5"},

		"at_0.1 at_0.10000000000000004": {"/w/at_0.1", "/w/at_0.10000000000000004"},
	}
	for want, folders := range cases {
		var words []string
		for _, folder := range folders {
			words = append(words, folderWords(folder))
		}
		if got := strings.Join(qualifiers(words), " "); got != want {
			t.Errorf("%q: got %q, want %q", folders, got, want)
		}
	}
}

func TestPhasesKeepEveryValueInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var writes []write
		var want []float64
		for phase := range rapid.IntRange(1, 4).Draw(t, "phases") {
			path := fmt.Sprintf("version_%d/events", phase)
			first := rapid.Int64Range(0, 1).Draw(t, "first")
			stride := rapid.Int64Range(1, 100).Draw(t, "stride")
			for i := range rapid.Int64Range(3, 6).Draw(t, "points") {
				value := float64(len(writes))
				writes = append(writes, write{path: path, step: first + i*stride, value: value})
				want = append(want, value)
			}
		}
		got := replay(writes).Series()["loss"]
		if !slices.Equal(got.Values, want) || !slices.IsSorted(got.Steps) || got.Doubt != "" {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestANewFileThatOnlyEvaluatesLeavesTheCurveAlone(t *testing.T) {
	trained := []write{{"a", 10, 1}, {"a", 20, 2}}
	for want, later := range map[string][]write{
		"eval/loss[10 20] [1 2]; eval/loss_after_training[0] [3]":           {{"b", 0, 3}},
		"eval/loss[10 20] [1 2]; eval/loss_1_after_training[0] [3]":         {{"new/b", 0, 3}},
		"eval/loss[10 20] [1 2]; new/eval/loss[0 10] [3 4]":                 {{"new/b", 0, 3}, {"new/b", 10, 4}},
		"eval/loss[10 20] [1 2]; eval/loss_after_training[0 1] [3 4]":       {{"b", 0, 3}, {"b", 0, 4}},
		"eval/loss[10 20 21 31] [1 2 3 4]; eval/loss_after_training[0] [3]": {{"b", 0, 3}, {"b", 10, 4}},
	} {
		if got := describe(replayTag("eval/loss", slices.Concat(trained, later))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
