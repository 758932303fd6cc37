package optim

// adamw (Loshchilov and Hutter, 2019) keeps weight decay out of adam's moments.
var adamw = Rule{
	Name:     "adamw",
	Help:     "adam with decoupled weight decay",
	Params:   adam.Params,
	OwnDecay: true,
	Build: equations(`
		w -= lr*weight_decay*w
		g += 0*w // as in adam without decay, a weight that has overflowed becomes NaN
	` + moments + adamStep),
}
