//go:build unix

package vec_test

import (
	"testing"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/support/testkit"
)

func TestKernelsGiveTheSameBitsOnARM64(t *testing.T) {
	if vec.InUse() == vec.Portable {
		t.Skip("the portable kernels round differently")
	}
	testkit.SameOnARM64(t, func() testkit.Results {
		results := testkit.Results{}
		record := func(name string, floats []float32) {
			for _, x := range floats {
				results[name] = append(results[name], float64(x))
			}
		}
		vec.RunEveryKernel(record)
		vec.WithoutDenormals(func() {
			vec.RunEveryKernel(func(name string, floats []float32) { record(name+", without denormals", floats) })
		})
		return results
	})
}
