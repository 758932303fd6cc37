package capture

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

type collected struct{ record.Collector }

func (c *collected) Report(series ...record.Series)       { c.Add(series...) }
func (c *collected) Note(param.Values, map[string]string) {}

// String lists each series with where its points came from, and their number.
func (c *collected) String() string {
	var lines []string
	for _, series := range c.Series() {
		lines = append(lines, fmt.Sprintf("%s=%s*%d", series.Name, series.Line, len(series.Steps)))
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

// pointOf makes a report from "source:name".
func pointOf(origin string, step int64) record.Series {
	source, name, _ := strings.Cut(origin, ":")
	return record.Series{
		Name: name, Steps: []int64{step}, Values: []float64{1},
		Provenance: record.Provenance{Source: record.Source(source), Line: origin},
	}
}

func TestTheResultDoesNotDependOnTheOrderOfReports(t *testing.T) {
	for _, c := range []struct{ metric, origins, want string }{
		{origins: "output:acc wandb:acc tensorboard:acc", want: "acc=wandb:acc*2"},
		{origins: "output:val_acc tensorboard:Accuracy/val", want: "Accuracy/val=tensorboard:Accuracy/val*2"},
		{
			metric: "val_acc", origins: "output:val_acc tensorboard:Accuracy/val",
			want: "Accuracy/val=tensorboard:Accuracy/val*2 val_acc=tensorboard:Accuracy/val*2",
		},
		{
			origins: "output:eval_loss tensorboard:eval/loss",
			want:    "eval/loss=tensorboard:eval/loss*2 val_loss=tensorboard:eval/loss*2",
		},
		{
			origins: "output:loss output:train_loss wandb:train/loss wandb:train/train_loss",
			want:    "loss=wandb:train/loss*2 train/loss=wandb:train/loss*2 train/train_loss=wandb:train/train_loss*2",
		},
		{origins: "output:train_loss wandb:loss", want: "loss=wandb:loss*2 train_loss=output:train_loss*2"},
		{origins: "output:loss output:train_loss", want: "loss=output:loss*2 train_loss=output:train_loss*2"},
		{origins: "output:dev_loss output:val/loss", want: "dev_loss=output:dev_loss*2 val/loss=output:val/loss*2"},
		{
			origins: "lightning:val_loss wandb:test/val_loss",
			want:    "test/val_loss=wandb:test/val_loss*2 val_loss=lightning:val_loss*2",
		},
	} {
		rapid.Check(t, func(t *rapid.T) {
			var sink collected
			merger := NewMerger(&sink, c.metric)
			steps := map[string]int64{}
			for _, origin := range rapid.Permutation(slices.Repeat(strings.Fields(c.origins), 2)).Draw(t, "order") {
				steps[origin]++
				merger.Report(pointOf(origin, steps[origin]))
			}
			if sink.String() != c.want {
				t.Fatalf("got %s\nwant %s", &sink, c.want)
			}
		})
	}
}

func TestASeriesIsAlwaysTheWholeOfOneSourcesSeries(t *testing.T) {
	names := []string{"loss", "train_loss", "train/loss", "val_loss", "eval_loss", "eval/loss", "Loss/val", "val_acc"}
	rapid.Check(t, func(t *rapid.T) {
		var sink collected
		merger := NewMerger(&sink, rapid.SampledFrom(names).Draw(t, "metric"))
		points := map[string]int64{}
		for range rapid.IntRange(1, 40).Draw(t, "reports") {
			source := rapid.SampledFrom(record.Sources).Draw(t, "source")
			origin := string(source) + ":" + rapid.SampledFrom(names).Draw(t, "name")
			points[origin]++
			report := pointOf(origin, points[origin])
			if rapid.IntRange(0, 9).Draw(t, "withdrawn") == 0 {
				report = record.Series{Name: report.Name, Replaces: true, Provenance: report.Provenance}
				points[origin] = 0
			}
			merger.Report(report)
		}
		for _, series := range sink.Series() {
			if int64(len(series.Steps)) != points[series.Line] || len(series.Times) != len(series.Steps) {
				t.Fatalf("%s has %v, of %d from %s", series.Name, series.Steps, points[series.Line], series.Line)
			}
		}
	})
}

func TestAnAliasFollowsASeriesThatIsRenamed(t *testing.T) {
	var sink collected
	merger := NewMerger(&sink)
	merger.Report(pointOf("output:loss", 1), pointOf("tensorboard:epoch_loss", 1))
	gone := withdrawal("epoch_loss")
	gone.Source = record.TensorBoard
	merger.Report(gone)
	merger.Report(pointOf("output:loss", 2), pointOf("tensorboard:train/epoch_loss", 1))
	const want = "loss=tensorboard:train/epoch_loss*1 train/epoch_loss=tensorboard:train/epoch_loss*1"
	if sink.String() != want {
		t.Errorf("got %s", &sink)
	}
}

func TestSourcesReportAtOnce(t *testing.T) {
	var sink collected
	merger := NewMerger(&sink)
	var sources sync.WaitGroup
	for _, source := range record.Sources {
		sources.Go(func() {
			for step := range int64(100) {
				merger.Report(pointOf(string(source)+":loss", step))
			}
		})
	}
	sources.Wait()
	if sink.String() != "loss=mlflow:loss*100" {
		t.Errorf("got %s", &sink)
	}
}
