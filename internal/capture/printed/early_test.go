package printed

import "testing"

func TestWhatIsPrintedBeforeTrainingIsNoResult(t *testing.T) {
	const (
		training = "epoch 1 loss 3\nepoch 2 loss 2\nepoch 3 loss 1\n"
		loss     = "loss[1:3 2:2 3:1]"
		settings = "task=detect, cache=False, device=None, optimizer=auto, val=True, conf=None, iou=0.7, box=7.5\n"
	)
	check(t, []sample{
		{output: settings + training, want: loss + " val_iou_before_training[1:0.7]"},
		{output: "Test acc: 0.1\n" + training, want: loss + " test_acc_before_training[1:0.1]"},
		{output: "Test acc: 0.1\n" + training + "Test acc: 0.9", want: loss + " test_acc[1:0.1 3:0.9]"},
		{output: training + "Test acc: 0.9", want: loss + " test_acc[3:0.9]"},
		{output: "acc=4\nloss=3\na_loss=2\nb_loss=1", want: "a_loss[1:2] acc[1:4] b_loss[1:1] loss[1:3]"},
		{output: "acc=4\nstep 1 n=1\nstep 2 n=1\nstep 3 n=1", want: "acc[1:4] n[1:1 2:1 3:1]"},
		{
			output: "iou=0.7\nEpoch 1\nmAP=1\nEpoch 2\nmAP=2\nEpoch 3\nmAP=3",
			want:   "iou_before_training[1:0.7] mAP[1:1 2:2 3:3]",
		},
		{output: "latency=4\n" + training, want: "latency[1:4] " + loss},
	})
	if got := describe(read(settings+training, Options{Metric: "iou"}, 100)["val_iou"]); got != "val_iou[1:0.7]?" {
		t.Errorf("the sweep's metric gives %s", got)
	}
}
