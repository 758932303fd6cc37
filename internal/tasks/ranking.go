package tasks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// This file scores how well a model ranks the rows of one of two classes above the others.

// RankingMetrics names the area under the ROC curve and the average precision, without their prefix.
var RankingMetrics = []string{"auc", "average_precision"}

// rareShare is the share of the rows below which a class is rare.
const rareShare = 0.2

// ranking says whether the RankingMetrics are recorded, and for which class.
type ranking struct {
	recorded  bool
	onRequest bool    // and not by default
	positive  int     // the rare class, or else the second
	share     float64 // of the rows that are positive
}

func (d *Data) chooseRanking(wanted bool) error {
	if len(d.Classes) != 2 {
		if wanted {
			return errors.New("auc and average_precision need a target with two classes")
		}
		return nil
	}
	mainRows := d.rowsByFile()[0]
	counts := d.countClasses(mainRows)
	isRare := func(class int) bool { return float64(counts[class]) < rareShare*float64(len(mainRows)) }
	positive := 1
	if isRare(0) {
		positive = 0
	}
	if !wanted && !isRare(positive) {
		return nil
	}
	_, validation := d.trainAndValidationRows(0)
	if absent := slices.Index(d.countClasses(validation), 0); absent >= 0 && len(validation) > 0 {
		if wanted {
			return fmt.Errorf("auc and average_precision need both classes, but no validation row has %q",
				d.Labels[absent])
		}
		return nil
	}
	d.ranking = ranking{
		recorded:  true,
		onRequest: !isRare(positive),
		positive:  positive,
		share:     float64(counts[positive]) / float64(len(mainRows)),
	}
	return nil
}

// A rankCounter places one run's scores of the negative rows among those of the positive ones.
// So only the positive rows, which are usually few, are kept and sorted.
type rankCounter struct {
	positives []float32 // rising, once they are all there
	// below[i] counts the negatives that have just i positives at or below them, and tied[i] those that equal the last.
	below, tied []int32
	negatives   int
}

func (c *rankCounter) reset() {
	c.positives = c.positives[:0]
	c.negatives = 0
}

func (c *rankCounter) endPositives() {
	slices.Sort(c.positives)
	size := len(c.positives) + 1
	c.below = slices.Grow(c.below[:0], size)[:size]
	c.tied = slices.Grow(c.tied[:0], size)[:size]
	clear(c.below)
	clear(c.tied)
}

func (c *rankCounter) addNegative(score float32) {
	place := 0
	for end := len(c.positives); place < end; {
		middle := (place + end) / 2
		if c.positives[middle] <= score {
			place = middle + 1
		} else {
			end = middle
		}
	}
	c.below[place]++
	if place > 0 && c.positives[place-1] == score {
		c.tied[place]++
	}
	c.negatives++
}

// scores goes down the distinct scores of the positives, each as a threshold. Without both classes they are NaN.
func (c *rankCounter) scores() (auc, averagePrecision float64) {
	total := len(c.positives)
	if total == 0 || c.negatives == 0 || math.IsNaN(float64(c.positives[0])) {
		return math.NaN(), math.NaN()
	}
	falsePositives := 0.0
	for end := total; end > 0; {
		start := end - 1
		for start > 0 && c.positives[start-1] == c.positives[start] {
			start--
		}
		rows := float64(end - start)
		truePositives := float64(total - start)
		falsePositives += float64(c.below[end])
		auc += rows * (float64(c.negatives) - falsePositives + float64(c.tied[end])/2)
		averagePrecision += rows * truePositives / (truePositives + falsePositives)
		end = start
	}
	return auc / float64(total) / float64(c.negatives), averagePrecision / float64(total)
}

func (n *network) recordRanking(runs int) {
	n.rankCounters = make([]rankCounter, runs)
	n.heldOutAUC = make([]float64, n.lanes)
	n.heldOutPrecision = make([]float64, n.lanes)
	n.metrics = append(n.metrics, n.heldOutAUC, n.heldOutPrecision)
}

// rankPositives starts the ranking of some rows, with a pass over the positive ones.
func (n *network) rankPositives(ctx context.Context, rows []int32) error {
	if n.rankCounters == nil {
		return nil
	}
	for lane := range n.rankCounters {
		n.rankCounters[lane].reset()
	}
	n.positiveRows = slices.DeleteFunc(append(n.positiveRows[:0], rows...), n.isNegative)
	n.feeder.start(n.positiveRows, chunkRows)
	for chunk := range slices.Chunk(n.positiveRows, chunkRows) {
		if err := ctx.Err(); err != nil {
			return err
		}
		n.forward(len(chunk), inEvaluation)
		for lane := range n.rankCounters {
			counter := &n.rankCounters[lane]
			for i := range chunk {
				counter.positives = append(counter.positives, n.logOdds(i, lane))
			}
		}
	}
	for lane := range n.rankCounters {
		n.rankCounters[lane].endPositives()
	}
	return nil
}

func (n *network) isNegative(row int32) bool { return n.split.classOf(row) != n.split.ranking.positive }

// rankNegatives takes the outputs of the last forward pass.
func (n *network) rankNegatives(chunk []int32) {
	for i, row := range chunk {
		if !n.isNegative(row) {
			continue
		}
		for lane := range n.rankCounters {
			n.rankCounters[lane].addNegative(n.logOdds(i, lane))
		}
	}
}

// logOdds returns those of the positive class, for a row of the last forward pass.
func (n *network) logOdds(row, lane int) float32 {
	index := row*n.lanes + lane
	ofSecondClass := n.outputs.Data[index]
	if n.outputs.Cols == 2 {
		ofSecondClass = n.outputs.Data[n.outputs.ColStep+index] - ofSecondClass
	}
	if n.split.ranking.positive == 0 {
		return -ofSecondClass
	}
	return ofSecondClass
}

func (n *network) finishRanking() {
	for lane := range n.rankCounters {
		n.heldOutAUC[lane], n.heldOutPrecision[lane] = n.rankCounters[lane].scores()
	}
}
