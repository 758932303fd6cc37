package tasks

import "math"

// ripples is a bowl with a deep minimum in the middle, and eight shallow ones around it.
var ripples = surfaceTask("ripples", "(x²+y²)/6 + sin²x + sin²y", Surface{
	start:  [2]float64{-4.5, -3.5},
	Minima: [][2]float64{{0, 0}},
	ShallowMinima: [][2]float64{
		{-rippleFloor, -rippleFloor}, {0, -rippleFloor}, {rippleFloor, -rippleFloor},
		{-rippleFloor, 0}, {rippleFloor, 0},
		{-rippleFloor, rippleFloor}, {0, rippleFloor}, {rippleFloor, rippleFloor},
	},
	At: func(x, y float64) (f, dx, dy float64) {
		sinX := math.Sin(x)
		sinY := math.Sin(y)
		f = (float64(x*x)+float64(y*y))/6 + float64(sinX*sinX) + float64(sinY*sinY)
		dx = x/3 + math.Sin(2*x)
		dy = y/3 + math.Sin(2*y)
		return f, dx, dy
	},
})

// rippleFloor is the largest root of x/3 + sin 2x.
const rippleFloor = 2.612981765157
