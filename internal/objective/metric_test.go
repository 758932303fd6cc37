package objective

import (
	"slices"
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	// want holds the name, or the candidates.
	for _, c := range []struct{ metric, reported, want string }{
		{metric: "loss", reported: "loss total_loss val_loss", want: "loss"},
		{metric: "val_acc", reported: "Val/Acc best_val_acc", want: "Val/Acc"},
		{metric: "test_acc1", reported: "test_acc@1 test_acc@5", want: "test_acc@1"},
		{metric: "val_acc", reported: "accuracy eval_accuracy", want: "eval_accuracy"},
		{metric: "loss", reported: "train_loss val_loss", want: "train_loss"},
		{metric: "accuracy", reported: "loss test_accuracy", want: "test_accuracy"},
		{metric: "test_loss", reported: "test_average_loss train_loss", want: "test_average_loss"},
		{metric: "accuracy", reported: "mean_accuracy std_accuracy", want: "mean_accuracy"},
		{metric: "loss", reported: "kl_loss recon_loss total_loss", want: "total_loss"},
		{metric: "acc", reported: "top-1_acc top-5_acc", want: "top-1_acc"},
		{metric: "acc", reported: "acc1 acc5", want: "acc1"},
		{metric: "bbox_mAP", reported: "val_bbox_map val_bbox_map_50", want: "val_bbox_map"},
		{metric: "val_loss", reported: "val_loss_epoch val_loss_step", want: "val_loss_epoch"},
		{metric: "acc", reported: "best_val_acc val_acc", want: "val_acc"},
		{metric: "acc", reported: "train_mean_acc val_acc", want: "train_mean_acc val_acc"},
		{metric: "auc", reported: "best_val_auc train_auc val_auc", want: "train_auc val_auc"},
		{metric: "loss", reported: "loss_1 loss_2", want: "loss_1 loss_2"},
		{metric: "logloss", reported: "valid_1_logloss valid_0_logloss", want: "valid_0_logloss valid_1_logloss"},
		{metric: "mAP@0.5", reported: "mAP@0.5:0.95"},
		{metric: "val_acc", reported: "train_acc"},
		{metric: "f", reported: "f1"},

		{reported: "eval_loss loss test_loss val_loss", want: "val_loss"},
		{reported: "eval/loss test/loss train/loss", want: "eval/loss"},
		{reported: "loss test_acc test_loss train_loss", want: "test_loss"},
		{reported: "validation_0-auc validation_0-logloss", want: "validation_0-logloss"},
		{reported: "validation_0-logloss validation_1-logloss", want: "validation_0-logloss validation_1-logloss"},
		{reported: "best_val_acc loss val/acc val_time", want: "val/acc"},
		{reported: "loss val_acc val_f1", want: "val_acc val_f1"},
		{reported: "loss val_score", want: "loss val_score"},
		{reported: "coco/bbox_mAP train_loss", want: "coco/bbox_mAP"},
		{reported: "acc eval_runtime loss train_loss", want: "loss"},
		{reported: "train/loss", want: "train/loss"},
		{reported: "d_loss g_loss", want: "d_loss g_loss"},
		{reported: "mean_accuracy std_accuracy", want: "mean_accuracy"},
		{reported: "lr x"},
		{reported: "loss psnr ssim", want: "psnr"},
		{reported: "loss train/loss rollout/ep_rew_mean rollout/ep_len_mean", want: "rollout/ep_rew_mean"},
		{reported: "total_loss AP car_ap", want: "AP car_ap"},
		{reported: "loss dice reward_loss map_size", want: "loss"},
		{reported: "loss psnr_before_training val_iou_before_training", want: "loss"},
		{reported: "loss train_loss average_loss", want: "average_loss"},
		{reported: "loss test_acc val_acc", want: "val_acc"},
		{reported: "test_kl_loss val_kl_loss", want: "val_kl_loss"},
		{reported: "train_loss vali_loss test_loss", want: "vali_loss"},
		{reported: "loss(train_data[1])", want: "loss(train_data[1])"},

		{reported: "val/loss validate/val/loss test/val/loss", want: "val/loss"},
		{reported: "val_acc validate/val_acc test/val_acc", want: "val_acc"},
		{reported: "eval/loss eval/loss_after_training", want: "eval/loss"},
		{reported: "loss validate/val_loss test/val_loss eval/loss_after_training", want: "loss"},
		{reported: "loss validate/loss", want: "validate/loss"},
		{reported: "train/epoch_loss validation/epoch_loss", want: "validation/epoch_loss"},
		{metric: "acc", reported: "val_acc validate/val_acc", want: "val_acc"},
		{metric: "test_acc", reported: "val_acc test/val_acc", want: "test/val_acc"},
	} {
		choice := Choose(c.metric, strings.Fields(c.reported))
		got := choice.Name + strings.Join(choice.Candidates, " ")
		if got != c.want {
			t.Errorf("%q among %s: got %+v, want %s", c.metric, c.reported, choice, c.want)
		}
	}
}

func TestOnlyTheMetricsOwnNameIsFinal(t *testing.T) {
	for name, want := range map[string]bool{"val_acc": true, "val/acc": false, "val_top1_acc": false} {
		if got := Choose("val_acc", []string{name}); got.Name != name || got.Final != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for name, want := range map[string]bool{"val_loss": true, "test_loss": false, "loss": false} {
		if got := Choose("", []string{name}); got.Name != name || got.Final != want {
			t.Errorf("%s by default: got %+v", name, got)
		}
	}
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"val/mAP@0.5:0.95": "val map 0.5 0.95", "valLoss": "val loss",
		"top1_Acc.": "top 1 acc", "mIoU": "miou", "--": "",
	} {
		if got := Words(name); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAlias(t *testing.T) {
	for want, names := range map[string]string{
		"loss":     "train_loss Loss/train training.loss Loss",
		"val_loss": "valid_loss eval_loss val/loss loss_dev Validation-Loss",
		"":         "loss val_loss test_loss best_val_loss val_kl_loss val_acc valid_1_loss",
	} {
		for _, name := range strings.Fields(names) {
			if got := Alias(name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestQuantity(t *testing.T) {
	groups := []string{
		"val_acc Accuracy/val validation/epoch_accuracy valAcc", "eval_loss eval/loss", "val_loss Loss/valid",
		"loss Loss", "train_loss train/loss", "test_loss", "test/val_loss", "val_loss_step", "acc1 Acc@1",
		"val", "test",
	}
	groupOf := map[string]string{}
	for _, group := range groups {
		for _, name := range strings.Fields(group) {
			groupOf[Quantity(name)] += name + " "
		}
	}
	for _, got := range groupOf {
		if !slices.Contains(groups, strings.TrimSpace(got)) {
			t.Errorf("these are taken for one quantity: %s", got)
		}
	}
}
