package tasks

import (
	"context"
	"math"
	"slices"
)

func (n *network) StepsPerEpoch() int { return n.shape.stepsPerEpoch(len(n.split.train)) }

func (n *network) Train(ctx context.Context, epoch int, step func(weights, gradient []float32)) ([][]float64, error) {
	batchSize := n.shape.batchSize(len(n.split.train))
	n.rowOrder = append(n.rowOrder[:0], n.split.train...)
	if n.shape.Shuffle && batchSize < len(n.rowOrder) {
		shuffle(n.rowOrder, n.split.Seed, orderStream+uint64(epoch))
	}
	updatesLeft := n.shape.Updates - (epoch-1)*n.StepsPerEpoch()
	if 0 < updatesLeft && updatesLeft < n.StepsPerEpoch() {
		n.rowOrder = n.rowOrder[:updatesLeft*batchSize]
	}
	if n.dropout != nil {
		n.dropout.source = newSource(n.split.Seed, dropoutStream+uint64(epoch))
	}

	n.trainingMeans = n.startMeans(min(batchSize, chunkRows), n.trainingLoss, nil)
	n.feeder.start(n.rowOrder, batchSize)
	for batch := range slices.Chunk(n.rowOrder, batchSize) {
		if err := n.computeGradient(ctx, batch, &n.trainingMeans); err != nil {
			return nil, err
		}
		step(n.weights, n.gradient)
	}
	n.trainingMeans.finish()

	if len(n.split.validation) == 0 {
		return n.metrics[:1], nil
	}
	if err := n.evaluate(ctx, n.split.validation); err != nil {
		return nil, err
	}
	return n.metrics, nil
}

func (n *network) TakeLoss() float64 {
	n.trainingMeans.finish()
	loss := n.trainingLoss[0]
	n.trainingMeans = n.startMeans(n.trainingMeans.chunkSize, n.trainingLoss, nil)
	return loss
}

// computeGradient sets n.gradient to the mean gradient of a batch, and adds the batch's losses to means.
func (n *network) computeGradient(ctx context.Context, batch []int32, means *runningMeans) error {
	scale := 1 / float32(len(batch))
	for from := 0; from < len(batch); from += chunkRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		chunk := batch[from:min(from+chunkRows, len(batch))]
		n.forward(len(chunk), inTraining)
		n.loss.train(len(chunk)*n.lanes, scale)
		if n.classWeights != nil {
			n.weighDerivatives(chunk)
		}
		n.backward(len(chunk), from > 0)
		means.addChunk(len(chunk))
	}
	return nil
}

func (n *network) Test(ctx context.Context) ([][]float64, error) {
	if len(n.split.test) == 0 {
		return nil, nil
	}
	if err := n.evaluate(ctx, n.split.test); err != nil {
		return nil, err
	}
	return n.metrics[1:], nil
}

// evaluate sets n.heldOutLoss to the mean loss of the rows, and n.heldOutScore to their accuracy,
// or to their root mean squared error in the target's own units.
func (n *network) evaluate(ctx context.Context, rows []int32) error {
	if err := n.rankPositives(ctx, rows); err != nil {
		return err
	}
	clear(n.hits)
	means := n.startMeans(min(len(rows), chunkRows), n.heldOutLoss, n.heldOutScore)
	n.feeder.start(rows, chunkRows)
	for chunk := range slices.Chunk(rows, chunkRows) {
		if err := ctx.Err(); err != nil {
			return err
		}
		n.forward(len(chunk), inEvaluation)
		if n.rankCounters != nil {
			n.rankNegatives(chunk)
		}
		n.loss.evaluate(len(chunk) * n.lanes)
		means.addChunk(len(chunk))
	}
	means.finish()
	n.finishRanking()

	if n.task.target == numericTarget {
		for lane, loss := range n.heldOutLoss {
			n.heldOutScore[lane] = math.Sqrt(loss) * n.split.Target.Spread
		}
	}
	return nil
}

// highNetworkLoss is a loss that is high on any data. Targets are standardized, so a guess scores 1 on a regression,
// and ln(classes) on classes, which is under 7.
const highNetworkLoss = 10

func (n *network) Diverged(_ int, lastLoss float64) bool {
	return lastLoss >= highNetworkLoss && lastLoss > divergenceFactor*n.startingLoss()
}

// measureStartingLoss returns the training loss of the starting weights, which all lanes share.
func (n *network) measureStartingLoss() float64 {
	untrained := newNetwork(n.task, n.split, n.shape, 1)
	_ = untrained.evaluate(context.Background(), n.split.train) // it fails only when its context ends
	return untrained.heldOutLoss[0]
}
