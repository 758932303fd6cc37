package printed

import "testing"

// A sample is an output, and all series that it gives, as describe writes them.
type sample struct{ output, want string }

func check(t *testing.T, samples []sample) {
	t.Helper()
	for _, s := range samples {
		for _, size := range []int{1, len(s.output)} {
			if got := read(s.output, Options{}, size).String(); got != s.want {
				t.Errorf("%q in pieces of %d\n got %s\nwant %s", s.output, size, got, s.want)
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	check(t, []sample{
		{
			output: "a=-7.5e-05 b: .98, c=12e2; d = nan e=inf f=-Infinity g=1e999 h=-nan",
			want:   "a[1:-7.5e-05] b[1:0.98] c[1:1200] d[1:NaN] e[1:+Inf] f[1:-Inf] g[1:+Inf] h[1:NaN]",
		},
		{output: "loss=1 valid_loss=2,500.5 n=1,2", want: "loss[1:1] n[1:1] valid_loss[1:2500.5]"},
		{output: "loss=tensor(0.5, grad_fn=<Mean>) val/acc=np.float64(0.25)", want: "loss[1:0.5] val/acc[1:0.25]"},
		{
			output: "on cuda:0 at localhost:8080, train.py:12: took: 12ms v=1.2.3" +
				" at=10:30 day=2024-01-02 right: 98/100",
			want: "",
		},
		{output: "Accuracy: 493/1000 (49%)\nerror: 1/4", want: "Accuracy[1:49.3] error[1:0.25]"},
		{output: "Epoch 1: Val acc is 91.5%\nthe loss 3 times\nloss is nan, skipping", want: "val_acc[1:91.5]"},
		{output: "| epoch 002 | valid | loss 1.10 | accuracy 0.83", want: "val_accuracy[2:0.83] val_loss[2:1.1]"},
		{output: "0.98 accuracy with a standard deviation of 0.02", want: "accuracy[1:0.98]"},
		{
			output: "Accuracy: 0.95 (0.02)\nF1: 0.9 (+/- 0.3)\nAUC: 0.8 (80.0%)",
			want:   "AUC[1:0.8] Accuracy[1:0.95] F1[1:0.9]",
		},
		{
			output: "Test: [20/20]  Loss: 1.90 (0.60)  Acc@1: 50.0 (avg 82.0)",
			want:   "test_acc@1[1:82] test_loss[1:0.6]",
		},
		{output: "Test: Loss 1.90 (0.60)", want: "test_loss[1:1.9]?"},
		{output: "Done.\n0.98", want: "value[1:0.98]"},
		{output: "0.98\n0.02", want: "value[1:0.02]?"},
		{output: "42\nloss=0.5", want: "loss[1:0.5]"},
	})
}

func TestNames(t *testing.T) {
	check(t, []sample{
		{output: "Epoch 1, Total Loss: 0.40, Recon Loss: 0.30", want: "recon_loss[1:0.3] total_loss[1:0.4]"},
		{output: "Top-1 Acc: 70.0, Top 5 Acc: 88.0", want: "top-1_acc[1:70] top_5_acc[1:88]"},
		{output: "Mean accuracy: 0.92\nStd accuracy: 0.03", want: "mean_accuracy[1:0.92] std_accuracy[1:0.03]"},
		{
			output: "mAP@0.5: 0.30, mAP@0.5:0.95: 0.12 mAP@[IoU=0.5]=0.7",
			want:   "mAP@0.5[1:0.3] mAP@0.5:0.95[1:0.12] mAP@[IoU=0.5][1:0.7]",
		},
		{
			output: "Epoch(train) [3][50/60]  loss: 1.5\nEpoch(val) [3][9/9]  coco/bbox_mAP: 0.31",
			want:   "coco/bbox_mAP[3:0.31] train_loss[3:1.5]",
		},
		{output: "Train: loss/ce=0.5\nVal: loss/ce=0.6", want: "loss/ce[1:0.5] val_loss/ce[1:0.6]"},
		{
			output: "Val Loss: 0.4 Acc: 0.9 | best val loss: 0.3 lr=2",
			want:   "best_val_loss[1:0.3] lr[1:2] val_acc[1:0.9] val_loss[1:0.4]",
		},
		{output: "Train. Acc.: 97.1% | Loss: 0.08", want: "train_acc[1:97.1] train_loss[1:0.08]"},
		{output: "Accuracy of the network on the 10000 test images: 55 %", want: "test_accuracy[1:55]"},
		{output: "Test Error:\n Accuracy: 44.1%\nloss: 2.1", want: "loss[1:2.1] test_accuracy[1:44.1]"},
		{output: "train/val loss: 0.4 / 0.5", want: "train_loss[1:0.4] val_loss[1:0.5]"},
		{output: "Loss: 0.5 (train) 0.6 (val)", want: "train_loss[1:0.5] val_loss[1:0.6]"},
		{output: "loss: train=0.5 val=0.6", want: "train_loss[1:0.5] val_loss[1:0.6]"},
		{output: "test_wins=7", want: "test_wins[1:7]"},
		{output: "opt=adam Loss=0.5", want: "loss[1:0.5]"},
		{
			output: "10:11:12,345 - train - INFO - epoch=1 loss=0.5\nINFO:root:epoch:2 loss:0.25",
			want:   "loss[1:0.5 2:0.25]",
		},
		{
			output: "Namespace(epoch=9, lr=0.1)\nTrain: 50000, Test: 10000\nlr: 0.1, batch_size: 32\nparams=1234",
			want:   "params[1:1234]",
		},
	})
}

func TestObjects(t *testing.T) {
	check(t, []sample{
		{
			output: `{"epoch": 2, "val": {"loss": NaN}, "note": "x=1", "loss": 1e-3, "ok": true}`,
			want:   "loss[2:0.001] val_loss[2:NaN]",
		},
		{
			output: "{'step': 9, 'loss': tensor(0.5, device='cuda:0'), 'sizes': [1, 2], 's': 'a, b', 'f1': '0.2'}",
			want:   "f1[9:0.2] loss[9:0.5]",
		},
		{
			output: "{\"loss\": 0.5, \"mode\": \"train\", \"epoch\": 1}\n" +
				`{"loss": 0.6, "mode": "val", "epoch": 1}`,
			want: "train_loss[1:0.5] val_loss[1:0.6]",
		},
		{output: "Epoch 2 val {'loss': 0.5}", want: "val_loss[2:0.5]"},
	})
}

func TestTables(t *testing.T) {
	check(t, []sample{
		{
			output: "epoch  train_loss  time\n0      0.90        00:05\nsaved\n1      0.60        00:05",
			want:   "train_loss[0:0.9 1:0.6]",
		},
		{output: "| epoch | val_loss |\n|---|---|\n| 1 | 0.6 |\n| 2 | 0.5 |", want: "val_loss[1:0.6 2:0.5]"},
		{
			output: "Epoch\tTraining Loss\tValidation Loss\n1\tNo log\t0.6\n2\t0.4\t0.5",
			want:   "training_loss[2:0.4] validation_loss[1:0.6 2:0.5]",
		},
		{output: "epoch,loss\n1,0.5\n2,0.4", want: "loss[1:0.5 2:0.4]"},
		{output: "| eval/ |  |\n|  mean_reward | 20.5 |", want: "eval/mean_reward[1:20.5]"},
	})
}

func TestSteps(t *testing.T) {
	check(t, []sample{
		{output: "loss=3\r\nloss=2\r\nacc=1", want: "acc[1:1] loss[1:3 2:2]"},
		{output: "step=50 epoch=0 loss=3\nstep=99 epoch=0 loss=2\nstep=7 x=1", want: "loss[0:2] x[7:1]"},
		{output: "iter 100: loss 2.5\niter 200: loss 2.1", want: "loss[100:2.5 200:2.1]"},
		{output: "[1,  2000] loss: 2.2\n[1,  4000] loss: 1.8\n[2,  2000] loss: 1.4", want: "loss[1:1.8 2:1.4]"},
		{output: "0:\tlearn: 0.69\ttotal: 47ms\n9:\tlearn: 0.66\ttotal: 55ms", want: "learn[0:0.69 9:0.66]"},
		{output: "Loss after epoch 4: 0.5", want: "loss[4:0.5]"},
		{
			output: "epoch=7 loss=0.5\nTest acc: 0.8\nepoch=8 loss=0.4\nTest acc: 0.9",
			want:   "loss[7:0.5 8:0.4] test_acc[7:0.8 8:0.9]",
		},
		{output: "epoch: 100\nEpoch 1\nloss=0.5\nEpoch 2\nloss=0.4", want: "loss[1:0.5 2:0.4]"},
		{output: "epoch=1 loss=0.01\nepoch=1 loss=0.9", want: "loss[1:0.9]"},
		{
			output: "loss: 0.9\nloss: 0.8\nEpoch 1 loss: 0.85\nloss: 0.7\nloss: 0.6\nEpoch 2 loss: 0.65",
			want:   "loss[1:0.85 2:0.65]",
		},
		{output: "Test: [0/20] acc1: 70.0 (70.0)\nTest: Acc@1 80.000", want: "test_acc1[1:80]"},
		{output: "Test: [0/20] Acc@1 70.0 (70.0)\n * Acc@1 80.0", want: "Acc@1[1:80] test_acc@1[1:80]"},
		{output: "Test: [0/20] loss: 0.9 (0.9)", want: "test_loss[1:0.9]?"},
	})
}

func TestPhasesAndFolds(t *testing.T) {
	check(t, []sample{
		{output: "epoch=1 loss=0.5\nepoch=2 loss=0.4\nepoch=1 loss=nan", want: "loss[1:0.5 2:0.4 3:NaN]"},
		{output: "epoch 0 loss 0.5\nepoch 1 loss 0.4\nFine-tune epoch 0 loss 0.3", want: "loss[0:0.5 1:0.4 2:0.3]"},
		{output: "Epoch 1/1\nloss: 0.5\nEpoch 1/1\nloss: 0.4", want: "loss[1:0.5 2:0.4]"},
		{
			output: "Fold 1\nepoch=1 loss=1\nepoch=2 loss=0.2\nFold 2\nepoch=1 loss=1\nepoch=2 loss=0.5",
			want:   "loss[1:1 2:0.2 3:1 4:0.5]folds[1 3]",
		},
		{output: "[CV 1/2] END score=0.9\n[CV 2/2] END score=0.8", want: "score[1:0.9 2:0.8]folds[1 2]"},
		{output: "Fold 1 f1=0.9\nFold 2 f1=0.8\nFold 1 f1=0.1", want: "f1[1:0.9 2:0.8 3:0.1]folds[1 2 3]?"},
		{output: "Fold 1 acc: 0.9\nFold 2 acc: 0.8", want: "acc[1:0.9 2:0.8]folds[1 2]"},
		{
			output: "epoch=1 loss=1\nepoch=2 loss=0.2\nFold 1 done\nepoch=1 loss=0.5\nFold 2 done",
			want:   "loss[1:1 2:0.2 3:0.5]?",
		},
		{
			output: "Fold 1\nepoch=2 loss=1\nFold 2\nepoch=2 loss=2\nAll data\nepoch=1 loss=3",
			want:   "loss[2:1 4:2 5:3]folds[2 4]?",
		},
	})
}

func TestRemarksAndRivals(t *testing.T) {
	check(t, []sample{
		{output: "Epoch 1 val_loss: 0.5\nImproved val_loss: inf -> 0.5", want: "val_loss[1:0.5]"},
		{output: "Epoch 1 val_loss: 0.9 -> 0.2", want: "val_loss[1:0.2]"},
		{
			output: "Epoch 1 val_loss: 0.4321\nSaving, val_loss: 0.43\nat ck/epoch=1-val_loss=0.4-a.ckpt",
			want:   "val_loss[1:0.4321]",
		},
		{
			output: "epoch 1 loss 0.5\nepoch 2 loss 0.3\nepoch 3 loss 0.4\nRestored epoch 2, loss 0.3",
			want:   "loss[1:0.5 2:0.3 3:0.4]",
		},
		{
			output: "[10]\tl2: 0.6\nEarly stopping, best iteration is:\n[5]\tl2: 0.5",
			want:   "best_l2[10:0.5] l2[10:0.6]",
		},
		{output: "epoch 1 loss 0.5\nepoch 2 (best) loss 0.3", want: "loss[1:0.5 2:0.3]"},
		{output: "epoch 1 loss 0.5\nepoch 2 loss 0.3\nloss 0.77", want: "loss[1:0.5 2:0.3]?"},
		{output: "epoch=1 model=a loss=0.5\nepoch=1 model=b loss=0.6", want: "loss[1:0.5]?"},
		{output: "loss: 0.5\nloss: 0.6\nnew best! loss: 0.3", want: "best_loss[1:0.3] loss[1:0.5 2:0.6]?"},
		{
			output: "epoch 1 acc=0.5\nepoch 2 acc=0.6\nepoch 3 acc=0.7\nOn other data\nepoch 3 acc=0.2",
			want:   "acc[1:0.5 2:0.6 3:0.2]?",
		},
		{output: "loss: 0.5, loss: 0.6", want: "loss[1:0.5]?"},
	})
}

func TestCopies(t *testing.T) {
	check(t, []sample{
		{
			output: "[rank 1] Epoch 1 loss: 0.6[rank 0] Epoch 1 loss: 0.8\n\n[rank 1] Epoch 2 loss: 0.5\n" +
				"[rank 0] Epoch 2 loss: 0.25",
			want: "loss[1:0.8 2:0.25]",
		},
		{
			output: "[GPU0] Epoch 1 | loss 0.5\n[GPU0] Epoch 2 | loss 0.4\n[GPU1] Epoch 1 | loss 0.6",
			want:   "loss[1:0.5 2:0.4]",
		},
		{
			output: "[Gloo] Rank 1 is connected\nEpoch 1 loss: 0.5Epoch 1 loss: 1\n\nEpoch 2 loss: 0.5\n" +
				"Epoch 2 loss: 0.25",
			want: "loss[1:0.75 2:0.375]",
		},
		{output: "epoch=1 rank=4 loss=0.5\nepoch=2 rank=8 loss=0.4", want: "loss[1:0.5]?"},
	})
}

func TestBars(t *testing.T) {
	check(t, []sample{
		{
			output: "\r 50%|█ | 1/2 [loss=9]\r100%|██| 2/2 [loss=8]\n\r 50%|█ | 1/2 [loss=7]" +
				"\r100%|██| 2/2 [loss=6]\r   \r",
			want: "loss[1:8 2:6]",
		},
		{
			output: "\r 33%|█ | 1/3 [00:01<00:02, 1it/s, loss=9]\r100%|█| 3/3 [00:03<00:00, 1it/s, loss=7]" +
				"\r100%|█| 3/3 [00:03<00:00, 1it/s, loss=7]",
			want: "loss[1:9 2:7]",
		},
		{
			output: "\rTraining: 100%|█| 1/1 [loss=9]\n\rValidation: 100%|█| 1/1 [loss=8]",
			want:   "train_loss[1:9] val_loss[1:8]",
		},
		{
			output: "\r 50%|█ | 1/2 [loss=9]\r   \repoch=0 loss=5\n\r 50%|█ | 1/2 [loss=8]\r   \repoch=1 loss=4",
			want:   "loss[0:5 1:4]",
		},
		{output: "\r 50%|█ | 1/2\r   \rloss=5\n\r100%|██| 2/2\r   \rloss=4", want: "loss[1:5 2:4]"},
		{
			output: "\rEpoch 1: 50%|█| 1/2 [00:01<00:01, 1it/s, val_loss=9]" +
				"\rEpoch 1: 100%|█| 2/2 [00:02<00:00, 1it/s, val_loss=9]",
			want: "val_loss[1:9]?",
		},
	})
}
