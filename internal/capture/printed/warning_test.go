package printed

import (
	"strings"
	"testing"
)

func TestAPythonWarningHoldsNoMetrics(t *testing.T) {
	const ofTorch = "/src/utils.py:80: UserWarning: torch.sparse.SparseTensor(indices, values, shape, *, device=) " +
		"is deprecated.  Please use torch.sparse_coo_tensor(indices, values, shape, dtype=, device=). " +
		"(Triggered internally at /src/torch/csrc/utils/tensor_new.cpp:654.)\n" +
		"  return torch.sparse.FloatTensor(indices, values, shape)\n"
	const withNumbers = "/src/w.py:4: UserWarning: Detected call of step, epoch=3 loss=9.5\n" +
		"  f(loss=7, val_loss=0.0)\n"
	check(t, []sample{
		{output: ofTorch + "epoch=1 loss=0.5\n", want: "loss[1:0.5]"},
		{output: "epoch=1 loss=0.5\n" + withNumbers + "  val_loss=0.6\n", want: "loss[1:0.5] val_loss[1:0.6]"},
		{output: "epoch=1 loss=0.5" + withNumbers, want: "loss[1:0.5]"},
		{output: "epoch=1 loss=0.5 " + withNumbers, want: "loss[1:0.5]"},
		{output: "w.py:4: UserWarning: its code is gone\nloss=0.5\n", want: "loss[1:0.5]"},
	})
}

func TestTheLaterLinesOfAWarningHoldNoMetrics(t *testing.T) {
	const (
		before  = "epoch=1 val_loss=0.5\n"
		after   = "epoch=2 val_loss=0.4\n"
		both    = "val_loss[1:0.5 2:0.4]"
		message = "/src/w.py:8: UserWarning: Stopping early:\nval_loss=9.0 is too high\n\n  loss: 7\n" +
			"epoch=9 val_loss=3\n"
		noCode = "/src/w.py:8: UserWarning: formatted without its code\n"
	)
	check(t, []sample{
		{output: before + message + "  warnings.warn(\n" + after, want: both},
		{output: before + message + "  n_iter_i = _check_optimize_result(\n" + after, want: both},
		{output: before + "WARNING:py.warnings:" + message + "  warnings.warn(text)\n\n" + after, want: both},
		{output: before + "<string>:1: UserWarning: val_loss=8\n" + after, want: both},
		{output: noCode + before + after + "  (fc): Linear(bias=True)\n", want: both},
		{output: noCode + before + after + noCode + "  warnings.warn(\n", want: both},
		{output: noCode + before + strings.Repeat("busy\n", maxWarningLines) + after + "  f(x)\n", want: both},
	})
}

func TestLinesBelowAWarningKeepTheirPlaceAmongThoseOfTheOtherStream(t *testing.T) {
	all := stored{}
	reader := NewReader(Options{}, all.report)
	output := reader.Stream()
	write(reader.Stream(), "w.py:8: UserWarning: formatted without its code\nEpoch 7\n")
	write(output, "loss=0.5\n")
	if got := all.String(); got != "loss[7:0.5]" {
		t.Errorf("got %s", got)
	}
}
