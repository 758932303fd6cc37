package tasks

import "github.com/sweep/sweep/internal/maths/vec"

var logistic = &Task{
	Name: "logistic", Help: "logistic regression for two classes, by cross-entropy",
	Params: batchParams, Data: "breast-cancer", target: twoClasses, loss: logitLoss,
}

func logitLoss(n *network) loss {
	odds, excess := vec.New(slab), vec.New(len(n.losses))
	passes := func(size int, scale float32, scoring bool) {
		for from := 0; from < size; from += slab {
			logits := n.outputs.Data[from:min(from+slab, size)]
			if vec.LogitOdds(odds[:len(logits)], logits); scoring {
				vec.LogitScore(logits, odds, n.labels[from:], n.losses[from:], excess[from:], n.hits[from:])
			} else {
				vec.LogitSlope(logits, odds, n.labels[from:], n.losses[from:], excess[from:], scale)
			}
		}
	}
	return loss{
		train:  func(size int, scale float32) { passes(size, scale, false) },
		score:  func(size int) { passes(size, 0, true) },
		settle: func(size int) { vec.AddLog1p(n.losses[:size], excess) },
	}
}
