package optim

// nag (Nesterov, 1983) takes its gradient at the look-ahead point, and stores that point as w.
var nag = Rule{
	Name:   "nag",
	Help:   "Nesterov's accelerated gradient",
	Params: momentum.Params,
	Build: equations(`
		v = momentum*v - lr*g
		w += momentum*v - lr*g
	`),
}
