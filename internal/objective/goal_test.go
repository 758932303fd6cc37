package objective

import (
	"strings"
	"testing"
)

func TestGoalOf(t *testing.T) {
	for want, names := range map[Goal]string{
		Minimize: "val_loss eval-mlogloss merror RMSE val_mae perplexity eval_wer top1_err accuracy_loss weight_loss",
		Maximize: "acc valacc Acc@1 test_accuracy roc_auc val/f1 mAP@0.5 coco/bbox_mAP top1 r2_score mean_reward",
		"":       "score value heatmap power grad_accumulation loss_scale neg_log_loss mixed_precision f",
	} {
		for _, name := range strings.Fields(names) {
			if got := GoalOf(name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}
