package printed

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/objective"
)

// everyEpoch prints a format for three epochs. It gets the epoch, and three values that fall.
func everyEpoch(format string) string {
	var output strings.Builder
	for epoch := 1; epoch <= 3; epoch++ {
		fall := float64(epoch) / 10
		text, _, _ := strings.Cut(fmt.Sprintf(format, epoch, 0.91-fall, 0.72-fall, 0.83-fall), "%!")
		output.WriteString(text)
	}
	return output.String()
}

func TestSeveralReportsOfOneEpoch(t *testing.T) {
	const train = "epoch %[1]d train loss %.2[2]f\n"
	for _, c := range []struct {
		format, metric string
		doubted        bool
	}{
		{format: train + "val batch 1 loss %.2[3]f\nval batch 2 loss %.2[4]f\n", doubted: true},
		{format: "Epoch %d\nval batch 0 loss %.2f\nval batch 10 loss %.2f\n", doubted: true},
		{format: "Epoch %d Val [1/2] loss %.2f\nEpoch %[1]d Val [2/2] loss %.2[3]f\n", doubted: true},
		{format: "epoch=%d batch=1 val_loss=%.2f\nepoch=%[1]d batch=2 val_loss=%.2[3]f\n", doubted: true},
		{format: train + "val step 1 loss %.2[3]f\nval step 2 loss %.2[4]f\n", doubted: true},
		{format: "epoch=%d val_loss=%.2f\nepoch=%[1]d val_loss=%.2[3]f\n", doubted: true},
		{format: train + "val loss %.2[3]f\nval loss %.2[4]f\n", doubted: true},
		{format: "train loss %.2[2]f\nval loss %.2[3]f\nWith EMA\nval loss %.2[4]f\n", doubted: true},
		{format: "epoch %d loss %.2f val_loss %.2f\nepoch %[1]d loss %.2[2]f val_loss %.2[4]f\n", doubted: true},
		{format: `{"epoch":%d,"val_loss":%.2f}` + "\n" + `{"epoch":%[1]d,"val_loss":%.2[3]f}` + "\n", doubted: true},
		{format: "epoch %[1]d loss %.2[3]f\nepoch %[1]d loss %.2[2]f\n", metric: "loss", doubted: true},
		{format: "epoch %d loss %.2f\nepoch %[1]d loss %.2[4]f\n", metric: "loss", doubted: true},
		{format: "Epoch %d\nloss %.2f\nloss %.2f\nloss %.2f\n", metric: "loss", doubted: true},
		{format: "step %d0 loss 2\nstep %[1]d5 loss 1\nstep %[1]d5 loss %.2f\n", metric: "loss", doubted: true},
		{format: "loss %.2[2]f\nloss %.2[4]f\nFinished epoch %[1]d\n", metric: "loss", doubted: true},
		{format: "loss %.2[2]f\nloss %.2[4]f\n-----\n", metric: "loss", doubted: true},
		{format: "Epoch %d\nOn cifar\nloss %.2f\nOn svhn\nloss %.2f\n", metric: "loss", doubted: true},
		{format: train + "threshold=0.3 f1=%.2[3]f\nthreshold=0.5 f1=%.2[4]f\n", metric: "f1", doubted: true},
		{format: train + "Ep %[1]d Iter 0 Val Loss %.2[3]f\nEp %[1]d Iter 9 Val Loss %.2[4]f\n", doubted: true},
		{format: train + "Validation\nbatch 0 loss %.2[3]f\nbatch 1 loss %.2[4]f\n", doubted: true},
		{format: train + "batch 1/2 val_loss %.2[3]f\nbatch 2/2 val_loss %.2[4]f\n", doubted: true},
		{format: "epoch=%d step=%[1]d0 val_loss=%.2[2]f\nepoch=%[1]d step=%[1]d0 val_loss=%.2[3]f\n", doubted: true},
		{format: "[%d/3] val_loss=%.2f\n[%[1]d/3] val_loss=%.2[3]f\n", doubted: true},

		{format: train + "val batch 1 loss %.2[3]f\nval batch 2 loss %.2[4]f\nval loss 0.%[1]d\n"},
		{format: "Epoch %d Val [1/2] avg loss %.2f\nEpoch %[1]d Val [2/2] avg loss %.2[3]f\n", metric: "val_avg_loss"},
		{format: "epoch=%d step=%[1]d00 val_loss=%.2[2]f\nepoch=%[1]d step=%[1]d50 val_loss=%.2[3]f\n"},
		{format: train + "epoch %[1]d val loss %.2[3]f\n" + train + "epoch %[1]d val loss %.2[4]f\n"},
		{format: "epoch=%d samples=%[1]d00 val_loss=%.2[2]f\nepoch=%[1]d samples=%[1]d50 val_loss=%.2[3]f\n"},
		{format: strings.Repeat("epoch %[1]d loss %.2[2]f\nepoch %[1]d loss %.2[3]f\n", 2), metric: "loss"},
		{format: "epoch %d step 1 loss %.2f\nepoch %[1]d step 2 loss %.2[4]f\n", metric: "loss"},
		{format: "val_loss=%.2[2]f\n"},
		{format: "loss %.2[2]f\nFinished epoch %[1]d\n-----\n", metric: "loss"},
		{format: "loss for %d00 steps: %.2f\n", metric: "loss_steps"},
		{format: "lr=0.1 val_loss=%.2[2]f\n"},
		{format: "time=%d.5 val_loss=%.2f\n"},
		{format: "epoch=%d threshold=0.%[1]d f1=%.2[2]f\n", metric: "f1"},
	} {
		output := everyEpoch(c.format)
		name := cmp.Or(c.metric, "val_loss")
		series := read(output, Options{Metric: c.metric}, 64)[name]
		if series == nil || (series.Doubt != "") != c.doubted {
			t.Errorf("%s\ngives %+v", output, series)
		}
	}
}

func TestAScanOverASettingIsNoCurve(t *testing.T) {
	for _, format := range []string{
		"threshold=0.%d f1=%.2f\n", "Threshold 0.%d: F1 %.2f\n", "f1=%.2[2]f thr=0.%[1]d\n", "k=%d f1=%.2f\n",
		"max_depth: %d, f1: %.2f\n", "margin=0.%d f1=%.2f\n", `{"threshold": 0.%d, "f1": %.2f}` + "\n",
		"threshold  f1\n0.%d  %.2f\n", "Threshold: 0.%d\nF1: %.2f\n",
	} {
		output := everyEpoch(format)
		series := read(output, Options{Metric: "f1"}, 64)["f1"]
		lines := strings.Split(strings.TrimSpace(output), "\n")
		if series == nil || !strings.Contains(series.Doubt, quote(lines[len(lines)-1])+"; set `pattern`") {
			t.Errorf("%s\ngives %+v", output, series)
		}
	}
}

func TestARunningMeanIsToldFromBatches(t *testing.T) {
	formats := []string{"Val [%d/%d] loss %.4f\n", "\rValidation: 50%%|█| %d/%d [00:01<00:01, 1it/s, loss=%.4f]"}
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		format := rapid.SampledFrom(formats).Draw(t, "format")
		batches := rapid.IntRange(40, 100).Draw(t, "batches")
		isMean := rapid.Bool().Draw(t, "mean")
		var output strings.Builder
		for epoch := range 3 {
			fmt.Fprintf(&output, "\nEpoch %d\n", epoch)
			sum := 0.0
			for batch := 1; batch <= batches; batch++ {
				value := 1 + random.Float64()
				sum += value
				if isMean {
					value = sum / float64(batch)
				}
				fmt.Fprintf(&output, format, batch, batches, value)
			}
		}
		if doubt := read(output.String(), Options{}, 4096)["val_loss"].Doubt; (doubt == "") != isMean {
			t.Fatalf("the doubt is %q", doubt)
		}
	})
}

func TestUnits(t *testing.T) {
	for _, c := range []struct {
		metric, output, unit string
		want                 float64 // the last value
	}{
		{metric: "latency", output: "latency: 900 us", want: 900, unit: "us"},
		{metric: "latency", output: "latency=1.2ms\nlatency=900us", want: 0.9, unit: "ms"},
		{metric: "latency", output: "latency 900 µs/call, loss 0.5", want: 900, unit: "us/call"},
		{metric: "latency", output: "The latency is 1.5 s.", want: 1.5, unit: "s"},
		{metric: "latency_ms", output: "latency_ms: 900 us", want: 0.9},
		{metric: "latency_ms", output: "latency_ms: 12 ms", want: 12},
		{metric: "time", output: "time: 1m30s", want: 90, unit: "s"},
		{metric: "time", output: "time: 1 h 2 min 3 s", want: 3723, unit: "s"},
		{metric: "time", output: "time: 30 s\ntime: 2.5 m", want: 150, unit: "s"},
		{metric: "memory", output: "memory: 900 MB\nmemory: 1.2 GB", want: 1200, unit: "MB"},
		{metric: "memory", output: "memory=900MiB\nmemory=1.5GiB", want: 1536, unit: "MiB"},
		{metric: "memory", output: "memory: 512 B", want: 512, unit: "bytes"},
		{metric: "peak_memory_mb", output: "Peak memory (MB): 1.2 GB", want: 1200},
		{metric: "params", output: "params: 1.2 M\nparams: 7B", want: 7000, unit: "M"},
		{metric: "throughput", output: "throughput: 900 tokens/s\nthroughput: 1.2k tokens/s", want: 1200, unit: "it/s"},
		{metric: "throughput", output: "throughput: 1.2k tokens/s\nthroughput: 900 tokens/s", want: 900, unit: "it/s"},
		{metric: "throughput", output: "throughput: 1.2k\nthroughput: 900", want: 0.9, unit: "K"},
		{metric: "accuracy", output: "accuracy: 95 out of 100", want: 0.95},
		{metric: "accuracy", output: "accuracy 95 of 100 (95%)", want: 95, unit: "%"},
		{metric: "loss", output: "loss 0.5 min 0.2 max 0.9", want: 0.5},
		{metric: "loss", output: "loss=0.5 k=3 s=2", want: 0.5},
		{metric: "loss", output: "loss=0.5 ms_per_step=3", want: 0.5},
		{metric: "loss", output: "loss: 0.5 ms/batch 12.5", want: 0.5},
		{metric: "loss", output: "loss: 0.5 G loss: 0.7", want: 0.5},
		{metric: "rmse", output: "rmse: 1.2 K", want: 1.2},
		{metric: "rmse", output: "rmse: 1.2 m", want: 1.2},
	} {
		all := read(c.output, Options{Metric: c.metric}, 100)
		series := all[objective.Choose(c.metric, all.names()).Name]
		if series == nil || series.Values[len(series.Values)-1] != c.want ||
			series.Unit != c.unit || series.Doubt != "" {
			t.Errorf("%q gives %s, want %v", c.output, all, c.want)
		}
	}
	options := Options{Metric: "latency_ms", Pattern: regexp.MustCompile(`took (.*)`)}
	if got := read("took 900 us", options, 100).String(); got != "latency_ms[1:0.9]" {
		t.Errorf("a pattern gives %s", got)
	}
}

func TestSharesAndPercentagesDoNotMix(t *testing.T) {
	check(t, []sample{
		{output: "epoch=1 acc=0.9\nepoch=2 acc=85%", want: "acc[1:0.9 2:85]?"},
		{output: "epoch=1 acc=80.5\nepoch=2 acc=85%", want: "acc[1:80.5 2:85]"},
		{output: "epoch=1 acc=0.5%\nepoch=2 acc=85%", want: "acc[1:0.5 2:85]"},
	})
}
