package tasks

import "github.com/sweep/sweep/internal/vec"

var logistic = &Task{
	Name: "logistic", Help: "logistic regression for two classes, by cross-entropy",
	Params: batchParams, Data: "breast-cancer", target: twoClasses, loss: logitLoss,
}

func logitLoss(n *network) loss {
	excess := vec.New(len(n.losses))
	return loss{
		train: func(size int, scale float32) {
			vec.LogitSlope(n.outputs.Data[:size], n.labels, n.losses, excess, scale)
		},
		score:  func(size int) { vec.LogitScore(n.outputs.Data[:size], n.labels, n.losses, excess, n.hits) },
		settle: func(size int) { vec.AddLog1p(n.losses[:size], excess) },
	}
}
