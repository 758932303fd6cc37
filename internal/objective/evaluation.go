package objective

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/record"
)

// This file keeps the training loss from ranking by default where a score that names no split is the evaluation.

var (
	// evaluationWords are scores that say more than a training loss, whatever data they are about. An accuracy may be
	// that of a batch, and a dice or ssim a term of the loss.
	evaluationWords = []string{
		"psnr", "map", "ap", "miou", "bleu", "sacrebleu", "rouge", "rougel", "meteor", "fid", "wer", "cer", "eer",
		"ndcg", "mrr", "reward", "rew",
	}
	// speedWords are scores of the machine, and not of what was learned.
	speedWords = []string{"latency", "throughput"}
	// loopWords show that a line is from a training loop.
	loopWords = []string{"epoch", "step", "iter", "iteration", "batch", "train", "training"}
)

// IsQuality reports whether a name is that of a usual measure of how good a model is.
func IsQuality(name string) bool {
	return parseName(name).isQuality()
}

func (n parsedName) isQuality() bool {
	return n.isScore() && !n.hasAny(speedWords)
}

// isAboutLoss also holds for a term of the loss, such as loss_ner.
func (n parsedName) isAboutLoss() bool {
	return n.isLoss() || slices.ContainsFunc(n.words, func(word string) bool { return strings.Contains(word, "loss") })
}

// isUnsplitScore reports whether a series could be an evaluation although its name does not say so.
func (n parsedName) isUnsplitScore() bool {
	isScore := n.isQuality() || len(n.words) > 0 && n.words[len(n.words)-1] == "score"
	return n.split == "" && isScore && !n.isAboutLoss() && !n.isRepeat()
}

func (n parsedName) isEvaluation() bool {
	return n.isUnsplitScore() && slices.Contains(evaluationWords, n.measure())
}

// PassedOver returns the scores that may be the evaluation, where the training loss is the metric by default.
func (o Objective) PassedOver(reported []string) []string {
	if o.Metric != "" {
		return nil
	}
	choice := Choose("", reported)
	if choice.Final {
		return nil
	}
	if chosen := parseName(choice.Name); !chosen.isAboutLoss() || HeldOut(chosen.split) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(reported), func(name string) bool {
		return !parseName(name).isUnsplitScore()
	})
}

// doubtTrainingLoss returns "" unless a score is reported apart from the training loss that would rank by default.
// One that comes with each loss is most likely of the training data too.
func (o Objective) doubtTrainingLoss(loss record.Stats, summary record.Summary) string {
	if loss.Source == "" { // a built-in task's names say which data they are about
		return ""
	}
	if line := (parsedName{words: Words(loss.Line)}); loss.Points == 1 && !line.hasAny(loopWords) {
		return ""
	}
	apart := slices.DeleteFunc(o.PassedOver(summary.Names()), func(name string) bool {
		score, _ := summary.Find(name)
		return !isApart(score, loss)
	})
	if len(apart) == 0 {
		return ""
	}
	problem := fmt.Sprintf("%s seems to be the training loss, and %s an evaluation", loss.Name, apart[0])
	return askForMetric(problem, append(apart, loss.Name), summary)
}

func isApart(score, loss record.Stats) bool {
	switch {
	case score.Source == record.Output && strings.Contains(strings.ToLower(score.Line), "loss"):
		return false
	case score.Source == record.Output:
		return score.Line != loss.Line
	}
	return score.Points != loss.Points
}
