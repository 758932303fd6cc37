package printed

import (
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/sweep/sweep/internal/record"
)

func write(stream io.Writer, text string) {
	_, _ = io.WriteString(stream, text)
}

func TestPatterns(t *testing.T) {
	const output = "x=1\nround 7: the error is 0.5\nround 7: the error is 0.4\n"
	for pattern, want := range map[string]string{
		`error is (\S+)`:                       "val_loss[1:0.5 2:0.4]",
		`round (?P<epoch>\d+).* (?P<err>\S+)$`: "err[7:0.4]",
		`(?P<name>\w+) is (?P<value>\S+)`:      "error[1:0.5 2:0.4]",
	} {
		if got := read(output, Options{Pattern: regexp.MustCompile(pattern)}, 100).String(); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func TestTheSweepsMetricIsReadWhereOtherNamesAreNot(t *testing.T) {
	for _, c := range []struct{ metric, output, want string }{
		{metric: "fitness", output: "0.98", want: "fitness[1:0.98]"},
		{metric: "fitness", output: "Fitness 0.98", want: "fitness[1:0.98]"},
		{metric: "total_params", output: "Total params: 161", want: "total_params[1:161]"},
		{metric: "rank", output: "epoch=1 rank=3", want: "rank[1:3]"},
	} {
		if got := read(c.output, Options{Metric: c.metric}, 100).String(); got != c.want {
			t.Errorf("%q: got %s, want %s", c.output, got, c.want)
		}
	}
}

func TestAValueIsReportedOnceItIsItsStepsLast(t *testing.T) {
	type moment struct{ printed, reported string }
	for _, moments := range [][]moment{
		{
			{printed: "epoch=1 loss=3\n", reported: "loss[1:3]"},
			{printed: "epoch=2 loss=2\n", reported: "loss[1:3 2:2]"},
		},
		{
			{printed: "epoch=1 step=1 loss=9\nepoch=1 step=2 loss=3\n"},
			{printed: "epoch=2 step=1 loss=8\n", reported: "loss[1:3]"},
			{printed: "epoch=2 step=2 loss=2\n", reported: "loss[1:3]"},
		},
		{
			{printed: "epoch=1 step=50 loss=3\n"},
			{printed: "epoch=2 step=100 loss=2\n", reported: "loss[1:3 2:2]"},
		},
		{
			{printed: "Epoch 1/2\n\r1/2 ━ loss: 9\r2/2 ━ loss: 3\n"},
			{printed: "Epoch 2/2\n", reported: "loss[1:3]"},
		},
		{{printed: "Epoch 1/2\n8/8 - loss: 3\n", reported: "loss[1:3]"}},
	} {
		all := stored{}
		stream := NewReader(Options{}, all.report).Stream()
		for _, m := range moments {
			write(stream, m.printed)
			if all.String() != m.reported {
				t.Errorf("after %q: got %s, want %s", m.printed, all, m.reported)
			}
		}
	}
}

func TestProvenance(t *testing.T) {
	series := read("\x1b[1mepoch=1\tloss=0.5\x1b[0m\nagain, loss=0.7\n", Options{}, 100)["loss"]
	if series.Source != record.Output || series.Line != "epoch=1 loss=0.5" {
		t.Errorf("got %+v", series.Provenance)
	}
	for _, part := range []string{"epoch=1 loss=0.5", "again, loss=0.7", "`pattern`"} {
		if !strings.Contains(series.Doubt, part) {
			t.Errorf("%q lacks %q", series.Doubt, part)
		}
	}
}

func TestStreamsAreWrittenToAtOnce(t *testing.T) {
	const epochs = 500
	all := stored{}
	reader := NewReader(Options{}, all.report)
	var writers sync.WaitGroup
	for _, name := range []string{"loss", "acc"} {
		stream := reader.Stream()
		writers.Go(func() {
			for epoch := range epochs {
				write(stream, fmt.Sprintf("epoch=%d %s=", epoch, name))
				write(stream, "0.5\n")
			}
		})
	}
	writers.Wait()
	reader.Close()
	for _, name := range []string{"loss", "acc"} {
		if steps := all[name].Steps; len(steps) != epochs || steps[epochs-1] != epochs-1 {
			t.Errorf("%s has the steps %v", name, steps)
		}
	}
}

func TestAnOverlongLineLosesOnlyItsEnd(t *testing.T) {
	output := "loss=1 " + strings.Repeat("x", maxLine-14) + " cut=123456\nloss=2\n"
	if got := read(output, Options{}, 4096).String(); got != "loss[1:1 2:2]" {
		t.Errorf("got %s", got)
	}
}

func TestEndlessNamesDoNotCrowdOutTheLoss(t *testing.T) {
	var output strings.Builder
	for i := range 3 * maxMetrics {
		fmt.Fprintf(&output, "file%d=1\n", i)
	}
	all := read(output.String()+"loss=2\n", Options{}, 4096)
	if len(all) != maxMetrics+1 || describe(all["loss"]) != "loss[1:2]" {
		t.Errorf("%d metrics", len(all))
	}
}

func allocatedBy(output string) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	read(output, Options{}, 1<<16)
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMemoryIsLinearInTheLine(t *testing.T) {
	repeat := func(format string, n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	for name, line := range map[string]func(int) string{
		"pairs":    func(n int) string { return "val " + repeat("a%d=1 ", n) },
		"long key": func(n int) string { return `{"` + strings.Repeat("k", 10*n) + `": {` + repeat(`"%d": 1, `, n) },
		"nesting":  func(n int) string { return repeat(`{"%d": `, n) },
	} {
		const n, factor = 10_000, 4
		small := allocatedBy(line(n))
		large := allocatedBy(line(factor * n))
		if large > 2*factor*small {
			t.Errorf("%s: %d bytes, then %d", name, small, large)
		}
	}
}

func TestMemoryIsFlatInTheNumberOfLines(t *testing.T) {
	reader := NewReader(Options{}, func(...record.Series) {})
	stream := reader.Stream()
	heapAfter := func(first, last int) int64 {
		for i := first; i < last; i++ {
			write(stream, fmt.Sprintf("epoch=%d loss=0.%d\nwrote file%d\n", i, i, i))
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	early := heapAfter(0, maxWords)
	const allowance = 3 << 20 // the vocabulary fills and is emptied
	if growth := heapAfter(maxWords, 10*maxWords) - early; growth > allowance {
		t.Errorf("the heap grew by %d bytes", growth)
	}
	reader.Close()
}

func FuzzReader(f *testing.F) {
	for _, c := range libraryOutputs {
		output := libraryOutput(f, c.file)
		f.Add(output[max(0, len(output)-600):], uint8(3))
	}
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		whole := read(output, Options{}, len(output)+1)
		if strings.Contains(withoutStyles(output), "\x1b") {
			return // removing one style may make another of a broken one
		}
		if pieces := read(output, Options{}, int(size)+1); pieces.String() != whole.String() {
			t.Errorf("in pieces: %s\nat once: %s", pieces, whole)
		}
	})
}

func BenchmarkReader(b *testing.B) {
	const lines, pointsPerLine = 1000, 4
	for name, format := range map[string]string{
		"pairs": "step=%d loss=0.%[2]d acc=0.%[2]d val_loss=1.%[2]d val_acc=0.%[2]d\n",
		"prose": "Epoch %d | Train Loss: 0.%[2]d Acc: 0.%[2]d | Val Loss: 1.%[2]d Acc: 0.%[2]d\n",
		"json":  `{"step": %d, "loss": 0.%[2]d, "acc": 0.%[2]d, "val": {"loss": 1.%[2]d, "acc": 0.%[2]d}}` + "\n",
	} {
		var output []byte
		for i := range lines {
			output = fmt.Appendf(output, format, i, 100_000+7*i)
		}
		b.Run(name, func(b *testing.B) {
			points := 0
			stream := NewReader(Options{}, func(batch ...record.Series) {
				for _, series := range batch {
					points += len(series.Steps)
				}
			}).Stream()
			for b.Loop() {
				_, _ = stream.Write(output)
			}
			if points != b.N*lines*pointsPerLine {
				b.Fatalf("%d points", points)
			}
			b.ReportMetric(float64(points)/b.Elapsed().Seconds(), "points/s")
		})
	}
}
