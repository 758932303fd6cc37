package tasks

var rosenbrock = surfaceTask("rosenbrock", "(1−x)² + 100(y−x²)²", Surface{
	start:  [2]float64{-1.2, 1},
	Minima: [][2]float64{{1, 1}},
	At: func(x, y float64) (f, dx, dy float64) {
		valley := y - float64(x*x)
		f = float64((1-x)*(1-x)) + float64(100*valley*valley)
		dx = float64(-2*(1-x)) - float64(400*x*valley)
		dy = 200 * valley
		return f, dx, dy
	},
})
