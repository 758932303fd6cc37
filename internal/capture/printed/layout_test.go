package printed

import (
	"regexp"
	"testing"
)

func TestNumbersOfOtherLanguagesAndLocales(t *testing.T) {
	check(t, []sample{
		{output: "epoch=1 loss=0,61\nepoch=2 loss=1,2345e-2, acc: 91,5%", want: "acc[2:91.5] loss[1:0.61 2:0.012345]"},
		{output: "loss=1,234 acc=1,2,3 error=1,mae=2", want: "acc[1:1] error[1:1] loss[1:1234] mae[1:2]"},
		{output: "reward: −200.5", want: "reward[1:-200.5]"},
		{output: "a=0.6D-02 b=4.0f-5 c=0.9f0 commit=12d3 d=1.5d e=2.5fps", want: "a[1:0.006] b[1:4e-05] c[1:0.9]"},
		{output: "[1] \"loss: 0.5\"\n[1] \"loss: 0.4\"", want: "loss[1:0.5 2:0.4]"},
		{output: "[1] 0.98", want: "value[1:0.98]"},
	})
	got := read("error 0,41", Options{Pattern: regexp.MustCompile(`error (\S+)`)}, 100).String()
	if got != "val_loss[1:0.41]" {
		t.Errorf("a pattern gives %s", got)
	}
}

func TestASplitThatDoesNotStandAheadOfTheName(t *testing.T) {
	const both = "train_loss[1:0.8] val_loss[1:0.4]"
	check(t, []sample{
		{output: "LOSS train 0.8 valid 0.4", want: both},
		{output: "Epoch 1: loss 0.8 on train, 0.4 on validation", want: both},
		{output: "loss: 0.8 on the training set\nloss: 0.4 on the validation set.", want: both},
		{output: "loss (train) 0.8, loss (val) 0.4", want: "loss (train)[1:0.8] loss (val)[1:0.4]"},
		{output: "loss: 0.8\nheld-out loss: 0.4", want: "holdout_loss[1:0.4] loss[1:0.8]"},
		{output: "loss 0.8 on training step 1", want: "loss[1:0.8]"},
		{
			output: "{\n  \"val\": {\n    \"loss\": 0.4\n  },\n  \"loss\": 0.8\n}",
			want:   "loss[1:0.8] val_loss[1:0.4]",
		},
		{
			output: "=== Validation ===\nLoss: 0.4\nAcc: 0.9\n\n=== Test ===\n\nLoss: 0.7",
			want:   "test_loss[1:0.7] val_acc[1:0.9] val_loss[1:0.4]",
		},
		{
			output: "Loss: 0.9\nValidating...\nLoss: 0.6\nLoss: 0.8\nValidating...\nLoss: 0.4",
			want:   "loss[1:0.9 2:0.8] val_loss[1:0.6 2:0.4]",
		},
		{output: "Validating...\nloss=0.8 val_loss=0.4", want: "loss[1:0.8] val_loss[1:0.4]"},
		{output: "Validating...\nepoch=1 loss=0.8", want: "loss[1:0.8]"},
	})
	got := read("Validation\nacc: 0.4\nTest\nacc: 0.7", Options{Metric: "acc"}, 100).String()
	if got != "acc[1:0.4 2:0.7]?" {
		t.Errorf("the sweep's metric in two sections gives %s", got)
	}
}

func TestAnEarlierValueDoesNotPassForAMissingOne(t *testing.T) {
	check(t, []sample{
		{output: `{"epoch":1,"loss":0.5}` + "\n" + `{"epoch":2,"loss":null}`, want: "loss[1:0.5]?"},
		{output: "epoch 1 val loss 0.5\nepoch 2 val loss NA", want: "val_loss[1:0.5]?"},
		{output: "step=1 reward=900\nstep=2 reward=1.2x", want: "reward[1:900]?"},
		// These programs evaluate only now and then.
		{output: "epoch=1 acc=None\nepoch=2 acc=0.5\nepoch=3 acc=None", want: "acc[2:0.5]"},
		{output: "epoch=1 acc=0.4\nepoch=2 acc=None\nepoch=3 acc=0.5\nepoch=4 acc=None", want: "acc[1:0.4 3:0.5]"},
		{output: "epoch=1 loss=0.5 acc=None\nepoch=1 loss=None acc=0.9", want: "acc[1:0.9] loss[1:0.5]"},
	})
}

func TestTheLastOfSeveralTrainingsDoesNotPassForAll(t *testing.T) {
	const training = "epoch 1 loss 0.5\nepoch 2 loss 0.3\n"
	check(t, []sample{
		{output: "Seed 0\n" + training + "Seed 1\n" + training, want: "loss[1:0.5 2:0.3 3:0.5 4:0.3]?"},
		{output: "Run 1, acc: 0.3\nRun 2, acc: 0.7\nMean acc: 0.5", want: "acc[1:0.3 2:0.7]? mean_acc[1:0.5]"},
		{output: "Model: svm\nacc: 0.9\nModel: knn\nacc: 0.7", want: "acc[1:0.9 2:0.7]?"},
		{output: "Scoring on cifar\nacc: 0.9\nScoring on svhn\nacc: 0.7", want: "acc[1:0.9 2:0.7]?"},
		{output: "Class 0\nF1: 0.9\nClass 1\nF1: 0.7", want: "F1[1:0.9 2:0.7]?"},
		{output: "Round 1 client 0 loss 0.9\nRound 1 client 1 loss 0.8", want: "loss[1:0.8]?"},
		{output: "Round 1 client 4\nacc: 0.7", want: "acc[1:0.7]"},
		{output: "Loading data\nloss: 0.9\nSaving 1.pt\nloss: 0.7\nSaving 2.pt", want: "loss[1:0.9 2:0.7]"},
		{output: "Pass 1\nloss: 0.9\nPass 2\nloss: 0.7", want: "loss[1:0.9 2:0.7]"},
		{output: "Seed 0\nSeed 1\n" + training + training, want: "loss[1:0.5 2:0.3 3:0.5 4:0.3]"},
		{output: "episode 1 seed 7 reward 0.5\nepisode 2 seed 3 reward 0.6", want: "reward[1:0.5 2:0.6]"},
		{
			output: `{"epoch":1,"model":"raw","loss":0.5}` + "\n" + `{"epoch":1,"model":"ema","loss":0.8}`,
			want:   "loss[1:0.5]?",
		},
	})
	folded := []string{"Split 1: loss: 0.3\nSplit 2: loss: 0.7", "1st fold\nloss=0.3\n2-th fold\nloss=0.7"}
	for _, output := range folded {
		if series := read(output, Options{}, 100)["loss"]; len(series.Folds) != 2 || series.Doubt != "" {
			t.Errorf("%q gives %+v", output, series)
		}
	}
}

func TestTheFirstOfSeveralFiguresIsInDoubt(t *testing.T) {
	check(t, []sample{
		{output: "val_loss, val_acc: 0.4, 0.8", want: "val_acc[1:0.4]?"},
		{output: "Test loss and accuracy: 0.4 0.8", want: "test_loss_accuracy[1:0.4]?"},
		{output: "loss = 1.0 + 0.5 = 1.5", want: "loss[1:1]?"},
		{output: "loss = 4.0 x 10^-3", want: "loss[1:4]?"},
		{output: "loss: 0.4 +/- 0.1, acc: 0.9 +0.02, error: 0.2, 1.5 s", want: "acc[1:0.9] error[1:0.2] loss[1:0.4]"},
	})
}

func TestARowMayLeaveCellsBlank(t *testing.T) {
	check(t, []sample{
		{
			output: "  epoch    valid_loss    cp     dur\n      1        0.4193     +  8.3133\n" +
				"      2        0.4332        7.0032",
			want: "dur[1:8.3133 2:7.0032] valid_loss[1:0.4193 2:0.4332]",
		},
		{
			output: "epoch  loss   val_loss  time\n1      0.5    0.6       2.5\n2      0.4              2.25",
			want:   "loss[1:0.5 2:0.4] time[1:2.5 2:2.25] val_loss[1:0.6]",
		},
	})
}

func TestHeadingsAndArrows(t *testing.T) {
	check(t, []sample{
		{output: "eval info: auc:0.6", want: "eval_auc[1:0.6]"},
		{output: "Test acc -> 0.9", want: "test_acc[1:0.9]"},
		{output: "epoch: 2/2\nloss: 0.5\n[val] epoch: 2/2\n - loss: 0.6", want: "loss[2:0.5] val_loss[2:0.6]"},
		{output: "Linear model\nf1: 0.3\nNaive Bayes\nf1: 0.5\nA constant\nf1: 0.1", want: "f1[1:0.3 2:0.5 3:0.1]?"},
	})
}

func TestNamesOfResults(t *testing.T) {
	check(t, []sample{
		{output: "DEV : f1-score (micro avg)  0.76", want: "dev_micro_avg_f1-score[1:0.76]"},
		{output: "Accuracy (test set): 0.9", want: "test_accuracy[1:0.9]"},
		{output: "Accuracy for  50 trees: 0.7\nAccuracy for 100 trees: 0.8", want: "accuracy_trees[1:0.7 2:0.8]?"},
		{output: "Evaluation MeanDice: 84.6", want: "eval_mean_dice[1:84.6]"},
		{output: "Class  mAP50\nall  0.7\ncat  0.9", want: "cat_map50[1:0.9] mAP50[1:0.7]"},
		{
			output: "Test: [21/22] loss: 3.4 (3.5)\nAveraged stats: loss: 3.4 (3.5)",
			want:   "loss[1:3.4]? test_loss[1:3.5]",
		},
	})
}
