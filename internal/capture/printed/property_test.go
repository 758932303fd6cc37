package printed

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/objective"
)

// Each format prints an epoch: its number, the training loss and the validation loss.
var formats = []string{
	"epoch=%d loss=%.4f val_loss=%.4f\n",
	"Epoch [%d/99]  Train Loss: %.4f | Val Loss: %.4f\n",
	`{"epoch": %d, "loss": %.4f, "val": {"loss": %.4f}}` + "\n",
	"{'loss': %.4[2]f, 'epoch': %[1]d.0}\n{'eval_loss': '%.4[3]f', 'epoch': %[1]d.0}\n",
	"Epoch %d/99\n8/8 - 0s - 9ms/step - loss: %.4f - val_loss: %.4f\n",
	"Epoch %d/99\n\r1/8 ━ 0s - loss: 7.0000\b\b\r8/8 ━ 0s - loss: %.4f - val_loss: %.4f\n",
	"12:00:01,123 - run - INFO - epoch %d | train loss %.4f | valid loss %.4f\n",
	"[%d]\ttrain-logloss:%.4f\teval-logloss:%.4f\n",
	"Train Epoch: %d [0/64 (0%%)]\tLoss: 7.0\nTrain Epoch: %[1]d [32/64 (50%%)]\tLoss: %.4f\nTest set: Loss: %.4f\n",
	"epoch  train_loss  valid_loss\n%d      %.4f      %.4f\n",
	"[rank 1] Epoch %d | loss: 7.0 | val_loss: 7.0\n[rank 0] Epoch %[1]d | loss: %.4f | val_loss: %.4f\n",
	"Epoch: [%d][1/2] Loss 7.0 (%.4f)\nVal: [1/2] Loss 7.0 (7.0)\nVal: [2/2] Loss 8.0 (%.4f)\n",
}

// Each remark may quote the last epoch's number, its validation loss and the one before.
var remarks = []string{
	"Epoch %d: val_loss improved from %.4[3]f to %.4[2]f, saving model to best.keras\n",
	"New best model (previous val_loss: %.4[3]f), saving\n",
	"Improved val_loss: %.4[3]f -> %.4[2]f\n",
	"Best val loss so far: %.4[3]f\n",
	"Saving checkpoint-%d.pt\n",
	"train.py:%d: UserWarning: the loader has only 2 workers\n",
	"Time elapsed: %d.5 min\n",
}

// A printout is what a made-up program writes, and the validation losses in it.
type printout struct {
	writes []streamWrite
	values []float64
	folds  int
}

type streamWrite struct {
	stream int
	text   string
}

func drawPrintout(t *rapid.T) printout {
	var p printout
	format := rapid.SampledFrom(formats).Draw(t, "format")
	first := rapid.SampledFrom([]int{0, 1, 7}).Draw(t, "first epoch")
	folded := rapid.Bool().Draw(t, "folded")
	previous := 9.0
	for phase := range rapid.IntRange(1, 3).Draw(t, "phases") {
		if folded {
			p.folds++
			p.writes = append(p.writes, streamWrite{text: fmt.Sprintf("Fold %d\n", phase+1)})
		}
		for i := range rapid.IntRange(2, 5).Draw(t, "epochs") {
			value := float64(rapid.IntRange(1, 30_000).Draw(t, "value")) / 1e4
			p.values = append(p.values, value)
			p.writes = append(p.writes, streamWrite{text: fmt.Sprintf(format, first+i, value+3, value)})
			for _, remark := range rapid.SliceOfN(rapid.SampledFrom(remarks), 0, 2).Draw(t, "remarks") {
				text, _, _ := strings.Cut(fmt.Sprintf(remark, first+i, value, previous), "%!")
				p.writes = append(p.writes, streamWrite{stream: rapid.IntRange(0, 1).Draw(t, "stream"), text: text})
			}
			if rapid.Bool().Draw(t, "bar") {
				p.writes = append(p.writes, streamWrite{stream: 1, text: "\r 50%|█ | 1/2 [00:01<00:01, 1.00it/s]"})
			}
			previous = value
		}
	}
	return p
}

func TestKnownSeriesComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawPrintout(t)
		live := stored{}
		reader := NewReader(Options{}, live.report)
		streams := []io.Writer{reader.Stream(), reader.Stream()}
		var log strings.Builder
		for _, w := range p.writes {
			write(streams[w.stream], w.text)
			log.WriteString(w.text)
		}
		reader.Close()

		series := live[objective.Choose("", live.names()).Name]
		if series == nil || series.Doubt != "" || !slices.Equal(series.Values, p.values) {
			t.Fatalf("%s\n got %s\nwant %v", log.String(), live, p.values)
		}
		if p.folds > 1 && len(series.Folds) != p.folds {
			t.Fatalf("%s\nhas %d folds, got %s", log.String(), p.folds, live)
		}
		again := read(log.String(), Options{}, rapid.IntRange(1, 200).Draw(t, "size"))
		if again.String() != live.String() {
			t.Fatalf("%s\n live %s\nagain %s", log.String(), live, again)
		}
	})
}

func TestTwoThingsUnderOneNameAreInDoubt(t *testing.T) {
	rivals := []string{"loss: %.4[2]f\n", "Epoch %d on other data, loss: %.4f\n", "8/8 - loss: %.4[2]f\n"}
	rapid.Check(t, func(t *rapid.T) {
		rival := rapid.SampledFrom(rivals).Draw(t, "rival")
		var output strings.Builder
		for epoch := range rapid.IntRange(2, 6).Draw(t, "epochs") {
			value := rapid.Float64Range(0.1, 1).Draw(t, "value")
			fmt.Fprintf(&output, "Epoch %d loss: %.4f\n", epoch, value)
			fmt.Fprintf(&output, rival, epoch, value+1)
		}
		if all := read(output.String(), Options{}, 64); all["loss"].Doubt == "" {
			t.Fatalf("%s\ngives %s", output.String(), all)
		}
	})
}

func TestDecimalsAreReadExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[0-9]{1,9}(\.[0-9]{0,12})?`).Draw(t, "number")
		want, _ := strconv.ParseFloat(text, 64)
		if got, length := numberAt(text + " "); got != want || length != len(text) {
			t.Fatalf("got %v of length %d", got, length)
		}
	})
}
