package tasks

var beale = surfaceTask("beale", "(1.5−x+xy)² + (2.25−x+xy²)² + (2.625−x+xy³)²", 0.7, 1.4, Surface{
	Minima: [][2]float64{{3, 0.5}},
	At: func(x, y float64) (f, dx, dy float64) {
		a, b, c := 1.5-x+x*y, 2.25-x+x*y*y, 2.625-x+x*y*y*y
		return a*a + b*b + c*c, 2 * (a*(y-1) + b*(y*y-1) + c*(y*y*y-1)), 2 * x * (a + 2*b*y + 3*c*y*y)
	},
})
