package printed

import "testing"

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
