package tasks

var quadratic = surfaceTask("quadratic", "0.1x² + 2y²", Surface{
	start:  [2]float64{-5, -2},
	Minima: [][2]float64{{0, 0}},
	At: func(x, y float64) (f, dx, dy float64) {
		f = float64(0.1*x*x) + float64(2*y*y)
		dx = 0.2 * x
		dy = 4 * y
		return f, dx, dy
	},
})
