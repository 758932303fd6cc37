package tasks

var beale = surfaceTask("beale", "(1.5−x+xy)² + (2.25−x+xy²)² + (2.625−x+xy³)²", Surface{
	start:   [2]float64{0.7, 1.4},
	Minima:  [][2]float64{{3, 0.5}},
	Saddles: [][2]float64{{0, 1}},
	At: func(x, y float64) (f, dx, dy float64) {
		a := 1.5 - x + float64(x*y)
		b := 2.25 - x + float64(x*y*y)
		c := 2.625 - x + float64(x*y*y*y)
		f = float64(a*a) + float64(b*b) + float64(c*c)
		dx = 2 * (float64(a*(y-1)) + float64(b*(float64(y*y)-1)) + float64(c*(float64(y*y*y)-1)))
		dy = 2 * x * (a + float64(2*b*y) + float64(3*c*y*y))
		return f, dx, dy
	},
})
