package tasks

var beale = surfaceTask("beale", "(1.5−x+xy)² + (2.25−x+xy²)² + (2.625−x+xy³)²", Surface{
	start:   [2]float64{0.7, 1.4},
	Minima:  [][2]float64{{3, 0.5}},
	Saddles: [][2]float64{{0, 1}},
	At: func(x, y float64) (f, dx, dy float64) {
		a := 1.5 - x + x*y
		b := 2.25 - x + x*y*y
		c := 2.625 - x + x*y*y*y
		f = a*a + b*b + c*c
		dx = 2 * (a*(y-1) + b*(y*y-1) + c*(y*y*y-1))
		dy = 2 * x * (a + 2*b*y + 3*c*y*y)
		return f, dx, dy
	},
})
