package tasks

import (
	"math"
	"testing"
)

// curvature returns the determinant of the Hessian, and its first entry.
func curvature(surface *Surface, x, y float64) (determinant, alongX float64) {
	const h = 1e-6
	_, dx, dy := surface.At(x, y)
	_, dxRight, dyRight := surface.At(x+h, y)
	_, _, dyAbove := surface.At(x, y+h)
	alongX = (dxRight - dx) / h
	alongY := (dyAbove - dy) / h
	mixed := (dyRight - dy) / h
	return alongX*alongY - mixed*mixed, alongX
}

func TestMarkedPlacesAreWhatTheyAreCalled(t *testing.T) {
	for _, task := range surfaces() {
		surface := task.Surface
		check := func(place [2]float64, isSaddle bool) {
			_, dx, dy := surface.At(place[0], place[1])
			if math.Hypot(dx, dy) > 1e-9 {
				t.Errorf("%s has the gradient %v, %v at %v", task.Name, dx, dy, place)
			}
			determinant, alongX := curvature(surface, place[0], place[1])
			isMinimum := determinant > 0 && alongX > 0
			if isSaddle && determinant >= 0 || !isSaddle && !isMinimum {
				t.Errorf("%s curves the wrong way at %v", task.Name, place)
			}
		}
		for _, place := range surface.Saddles {
			check(place, true)
		}
		for _, place := range surface.ShallowMinima {
			check(place, false)
		}
		for _, place := range surface.Minima {
			check(place, false)
		}
	}
}
