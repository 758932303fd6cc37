package tasks

import "math"

var saddle = surfaceTask("saddle", "x² + (y²−2)²/4", Surface{
	start:   [2]float64{1, 1e-4},
	Minima:  [][2]float64{{0, math.Sqrt2}, {0, -math.Sqrt2}},
	Saddles: [][2]float64{{0, 0}},
	At: func(x, y float64) (f, dx, dy float64) {
		well := float64(y*y) - 2
		f = float64(x*x) + float64(well*well/4)
		dx = 2 * x
		dy = well * y
		return f, dx, dy
	},
})
