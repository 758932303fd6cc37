package optim

// amsgrad (Reddi, Kale and Kumar, 2018) is adam with the largest s so far under the root.
var amsgrad = Rule{
	Name:   "amsgrad",
	Help:   "adam whose divisor never shrinks",
	Params: adam.Params,
	Build: equations(moments + `
		top = max(top, s)
		w -= lr*unbias(beta1) * (m/root(unbias(beta2)*top))
	`),
}
