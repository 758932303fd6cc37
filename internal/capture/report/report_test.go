package report

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/sweep"
)

// points feeds the output in pieces of a size, and writes what is left once later values have replaced earlier ones.
func points(output string, pattern *regexp.Regexp, size int) string {
	all := map[string]map[int64]float64{}
	r := NewReader("", pattern, func(batch ...sweep.Series) {
		for _, series := range batch {
			if all[series.Name] == nil {
				all[series.Name] = map[int64]float64{}
			}
			for i, step := range series.Steps {
				all[series.Name][step] = series.Values[i]
			}
		}
	})
	stream := r.Stream()
	for piece := range slices.Chunk([]byte(output), size) {
		_, _ = stream.Write(piece)
	}
	r.Close()
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		texts = append(texts, name+strings.TrimPrefix(fmt.Sprint(all[name]), "map"))
	}
	return strings.Join(texts, " ")
}

func TestOutputsOfRealPrograms(t *testing.T) {
	for _, c := range [][2]string{
		{"a=-7.5e-05 b: .98, c=12e2; d = nan e=inf f=-Infinity g=1e999 h=-nan", "a[1:-7.5e-05] b[1:0.98] c[1:1200] d[1:NaN] e[1:+Inf] f[1:-Inf] g[1:+Inf] h[1:NaN]"},
		{"loss=3\r\nloss=2\r\nacc=1\nFinal loss: 1.5.", "acc[1:1] loss[1:3 2:2 3:1.5]"},
		{"step=50 epoch=0 loss=3\nstep=99 epoch=0 loss=2\nstep=7 x=1\n", "loss[0:2] x[7:1]"},
		{`{"epoch": 2, "val": {"loss": NaN}, "note": "x=1", "loss": 1e-3, "ok": true}` + "\n", "loss[2:0.001] val_loss[2:NaN]"},
		{"{'loss': 0.9, 'epoch': 0.5}\n{'loss': 0.8, 'epoch': 1.0}\n", "loss[1:0.9 2:0.8]"},
		{"Epoch [3/10], Step [100/600], Loss: 0.25\n", "loss[3:0.25]"},
		{"Epoch 4: Train Loss: 0.5 | Validation Loss: 0.75 | best val loss: 0.7 | Val Acc: 91.5%\n", "best_val_loss[4:0.7] loss[4:0.5] train_loss[4:0.5] val_acc[4:91.5] val_loss[4:0.75]"},
		{"epoch 1 Train: loss=0.5 acc=1 | Val: loss=0.6 lr=2 | Test: loss=0.9\n", "loss[1:0.5] lr[1:2] test_loss[1:0.9] train_acc[1:1] train_loss[1:0.5] val_loss[1:0.6]"},
		{"Train Epoch: 1 [0/600 (0%)]\tLoss: 2.3\nTest set: Average loss: 0.05, Accuracy: 98/100 (98%)\n", "loss[1:2.3] test_loss[1:0.05] train_loss[1:2.3]"},
		{"step 0: train loss 4.28, val loss 4.27\nthe loss 3 times\n", "loss[0:4.28] train_loss[0:4.28] val_loss[0:4.27]"},
		{"train_loss=9 loss=1 valid_loss=2,500.5 n=1,2\n", "loss[1:1] n[1:1] train_loss[1:9] val_loss[1:2500.5] valid_loss[1:2500.5]"},
		{"\rTraining: 100%|█| 1/1 [loss=9]\n\rValidation: 100%|█| 1/1 [loss=8]\n", "loss[1:9] train_loss[1:9] val_loss[1:8]"},
		{"loss=tensor(0.5, grad_fn=<Mean>) val/acc=np.float64(0.25)\n", "loss[1:0.5] val/acc[1:0.25]"},
		{"2024-01-02 10:11:12,345 - __main__ - INFO - epoch=1 loss=0.5\nINFO:root:epoch:2 loss:0.25\n", "loss[1:0.5 2:0.25]"},
		{"on cuda:0 at http://localhost:8080, train.py:12: took: 12ms v=1.2.3 at=10:30 day=2024-01-02 right: 98/100 mode=info\n", ""},
		{
			"Epoch 1/2\n\r\x1b[1m 1/50\x1b[0m \x1b[37m━━\x1b[0m \x1b[1m9s\x1b[0m 2ms/step - loss: 0.9\b\b\b\r50/50 ━━ 1s 2ms/step - loss: 0.7 - val_loss: 0.6\n" +
				"Epoch 2/2\n50/50 [=====] - ETA: 0s - 0s 1ms/step - loss: 0.5 - val_loss: 0.4\n",
			"loss[1:0.7 2:0.5] val_loss[1:0.6 2:0.4]",
		},
		{"\rEpoch 1:  50%|█ | 1/2 [00:01<00:01, 3.2it/s, loss=9]\rEpoch 1: 100%|██| 2/2 [00:02<00:00, 3.2it/s, loss=8]\n\rEpoch 2: 100%|██| 2/2 [00:02, loss=7]\n", "loss[1:8 2:7]"},
		{"\r 50%|█ | 1/2 [loss=9]\r100%|██| 2/2 [loss=8]\n\r 50%|█ | 1/2 [loss=7]\r100%|██| 2/2 [loss=6]\r      \r", "loss[1:8 2:6]"},
		{"\rEpoch:  33%|█ | 1/3 [loss=9]\rEpoch:  66%|█ | 2/3 [loss=8]\rEpoch: 100%|█ | 3/3 [loss=7]\rEpoch: 100%|█ | 3/3 [loss=7]\n", "loss[1:9 2:8 3:7]"},
		{"\r 50%|█ | 1/2 [loss=9]\r   \repoch=0 loss=5\n\r 50%|█ | 1/2 [loss=8]\r   \repoch=1 loss=4\n", "loss[0:5 1:4]"},
		{"\r 50%|█ | 1/2\r   \rloss=5\n\r100%|██| 2/2\r   \rloss=4\n", "loss[1:5 2:4]"},
		{"loss=1 " + strings.Repeat("x", maxLine-14) + " cut=123456\nloss=2\n", "loss[1:1 2:2]"},
	} {
		for _, size := range []int{1 + len(c[0])/1000, 1 << 16} {
			if got := points(c[0], nil, size); got != c[1] {
				t.Errorf("%.200q in pieces of %d\n got %s\nwant %s", c[0], size, got, c[1])
			}
		}
	}
}

func TestPatterns(t *testing.T) {
	for pattern, want := range map[string]string{
		`error is (\S+)`: "val_loss[1:0.5]", `round (?P<epoch>\d+).* (?P<err>\S+)$`: "err[7:0.5]", `(?P<name>\w+) is (?P<value>\S+)`: "error[1:0.5]",
	} {
		if got := points("x=1\nround 7: the error is 0.5\n", regexp.MustCompile(pattern), 100); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func TestEndlessNamesDoNotCrowdOutTheLoss(t *testing.T) {
	var output strings.Builder
	for i := range 3 * maxMetrics {
		fmt.Fprintf(&output, "file%d=1\n", i)
	}
	if got := points(output.String()+"loss=2\n", nil, 4096); strings.Count(got, "[") != maxMetrics+1 || !strings.Contains(got, "loss[1:2]") {
		t.Errorf("%d metrics", strings.Count(got, "["))
	}
}
