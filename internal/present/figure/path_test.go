package figure

import (
	"math"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

func TestSeedsThatPartAtASaddleAreNotAveraged(t *testing.T) {
	r, b := sweptBlock(t, `task = "saddle"
		seeds = 12
		epochs = 100
		params = { optimizer = "sgd", lr = 0.1, y0 = 0, noise = 0.1 }`)
	f, err := New(t.Context(), r, b, "path", Options{})
	testkit.Check(t, err)
	ends := map[float64]int{}
	for i, l := range f.lines {
		ends[math.Round(l.points[len(l.points)-1].y/math.Sqrt2)]++
		if l.loose != (i > 0) || l.style != f.lines[0].style {
			t.Errorf("line %d is not drawn as a seed of the first", i)
		}
	}
	if ends[1] == 0 || ends[-1] == 0 || ends[1]+ends[-1] != 12 {
		t.Errorf("the seeds end at these multiples of √2: %v", ends)
	}
	if want := "saddle: routes from the start (○); minimum (+), saddle (×); each seed's end (●)"; f.Title != want {
		t.Errorf("the title is %q", f.Title)
	}
}
