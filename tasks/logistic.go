package tasks

import "github.com/sweep/sweep/internal/vec"

var logistic = &Task{
	Name: "logistic", Help: "logistic regression for two classes, by cross-entropy",
	Params: batchParams, Data: "breast-cancer", target: twoClasses, loss: logitLoss,
}

func logitLoss(n *network) lossFunc {
	return func(size int, scale float32) {
		vec.LogitLoss(n.outputs.Data[:size], n.labels, n.losses, n.hits, scale)
	}
}
