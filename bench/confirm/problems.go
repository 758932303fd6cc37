package main

// A problem is a sweep file without its number of trials.
type problem struct{ name, text string }

const linearSpace = `
[params]
optimizer = ["sgd", "momentum", "rmsprop", "adam"]
lr = { min = 1e-3, max = 1, log = true }
weight_decay = { min = 1e-6, max = 1e-1, log = true }
batch_size = [16, 64]
`

const networkSpace = `
[params]
optimizer = ["momentum", "adam"]
lr = { min = 1e-3, max = 0.3, log = true }
weight_decay = { min = 1e-6, max = 1e-1, log = true }
hidden = [8, 16]
`

// tuning is the problem on which the race's constants were chosen.
var tuning = problem{name: "logistic, breast-cancer (used for tuning)", text: `task = "logistic"` + linearSpace}

var wideLinear = problem{name: "linear, 200 synthetic rows", text: `task = "linear"
	data = { builtin = "synthetic", rows = 200, features = 40 }` + linearSpace}

var wideLogistic = problem{name: "logistic, 300 synthetic rows", text: `task = "logistic"
	data = { builtin = "synthetic", rows = 300, features = 30 }` + linearSpace}

// heldOut are problems that had no part in that.
var heldOut = []problem{
	{name: "mlp, breast-cancer", text: `task = "mlp"
		epochs = 10
		data.builtin = "breast-cancer"` + networkSpace},
	{name: "softmax, digits", text: `task = "softmax"
		epochs = 3` + linearSpace},
	wideLinear,
	wideLogistic,
	{name: "mlp, 300 synthetic rows", text: `task = "mlp"
		epochs = 10
		data = { builtin = "synthetic", rows = 300, features = 10, classes = 3 }` + networkSpace},
}
