package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// Clip is a parameter of every rule that does not declare its own of that name. A config may leave it out.
var Clip = param.Def{
	Name:    "clip",
	Help:    "largest norm of the whole gradient; 0 for no limit",
	Default: 0.0,
	Numbers: param.NonNegative,
}

// newClip returns a function that scales each run's gradient down to a norm of clip, or nil if no config asks for that.
func (b *Builder) newClip() func(gradient []float32) {
	if declares(b.params, Clip.Name) || !b.anyNonZero(Clip.Name) {
		return nil
	}
	limits := b.Fixed(valueOf(Clip.Name))
	norms := b.newNorm(b.newScratch(), b.optimizer.layers, withBiases)
	scale := b.constant(1)
	size := chunkSize(b.lanes)
	return func(gradient []float32) {
		isNeeded := false
		for lane, norm := range norms(gradient) {
			scale[lane] = 1
			if limit := float64(limits[lane]); limit > 0 && norm > limit {
				scale[lane] = float32(limit / norm)
				isNeeded = true
			}
		}
		for from := 0; isNeeded && from < len(gradient); from += size {
			vec.Scale(gradient[from:min(from+size, len(gradient))], scale)
		}
	}
}
