package objective

import (
	"slices"
	"strings"
)

var (
	// errorWords decide the goal whatever stands beside them: accuracy_loss is a loss.
	errorWords = []string{"loss", "losses", "error", "rmse"}
	// lowerIsBetter and higherIsBetter hold the other usual measures.
	lowerIsBetter = []string{
		"err", "mse", "mae", "mape", "smape", "msle", "rmsle", "nll", "crossentropy", "xent", "perplexity", "ppl",
		"bpc", "bpb", "bpd", "wer", "cer", "eer", "fid", "lpips", "brier", "ece", "deviance", "regret", "latency",
		"nloglik",
	}
	higherIsBetter = []string{
		"accuracies", "auc", "auroc", "aucpr", "auprc", "rocauc", "f1", "fscore", "fbeta", "r2", "map", "ap",
		"precision", "prec", "recall", "iou", "miou", "dice", "jaccard", "bleu", "sacrebleu", "rouge", "rougel",
		"meteor", "ndcg", "mrr", "psnr", "ssim", "mcc", "matthews", "kappa", "pearson", "spearman", "spearmanr",
		"reward", "rew", "top1", "top5", "specificity", "sensitivity", "throughput",
	}
	// unsureEndings turn a measure into a setting or a change, as in loss_scale and acc_drop.
	unsureEndings = []string{"scale", "weight", "coef", "threshold", "drop", "gap", "delta", "steps"}
)

// GoalOf returns the goal that a metric's name implies, or "" if it implies none.
func GoalOf(metric string) Goal {
	if slices.Contains(losses, metric) { // the verdict on nearly every run asks for one of these
		return Minimize
	}
	words := Words(metric)
	var lower, higher, isError bool
	for i, word := range words {
		withNumber := word
		if i+1 < len(words) && isNumber(words[i+1]) {
			withNumber += words[i+1]
		}
		if isUnsure(word, i == len(words)-1) {
			return ""
		}
		isError = isError || isErrorWord(word)
		lower = lower || slices.Contains(lowerIsBetter, word)
		higher = higher || isAccuracyWord(word) || slices.Contains(higherIsBetter, word)
		// top1_err is an error, and a plain top1 an accuracy.
		higher = higher || slices.Contains(higherIsBetter, withNumber) && !slices.Contains(words, "err")
	}
	switch {
	case isError, lower && !higher:
		return Minimize
	case higher && !lower:
		return Maximize
	}
	return ""
}

// isUnsure tells loss_weight from weight_loss. neg_log_loss and mixed_precision are not what they end in either.
func isUnsure(word string, last bool) bool {
	return word == "neg" || word == "mixed" || last && slices.Contains(unsureEndings, word)
}

// isErrorWord also knows words that are run together, such as logloss, lossd and merror.
func isErrorWord(word string) bool {
	return word != "lossless" && slices.ContainsFunc(errorWords, func(part string) bool {
		return strings.HasPrefix(word, part) || strings.HasSuffix(word, part)
	})
}

func isAccuracyWord(word string) bool {
	return strings.HasSuffix(word, "acc") || strings.HasSuffix(word, "accs") || strings.Contains(word, "accuracy")
}
