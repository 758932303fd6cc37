package tasks

var quadratic = surfaceTask("quadratic", "0.1x² + 2y²", -5, -2, Surface{
	Minima: [][2]float64{{0, 0}},
	At: func(x, y float64) (f, dx, dy float64) {
		return 0.1*x*x + 2*y*y, 0.2 * x, 4 * y
	},
})
