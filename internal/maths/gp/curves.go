package gp

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Curve is what is known of the training at one point.
type Curve struct {
	Point
	Steps  []int
	Losses []float64 // at those steps; +Inf where there was none
	// Ended is set unless the training was stopped or is under way. Its last loss is then its result.
	Ended bool
}

func (c Curve) lastStep() int     { return c.Steps[len(c.Steps)-1] }
func (c Curve) lastLoss() float64 { return c.Losses[len(c.Losses)-1] }
func (c Curve) isFinite() bool    { return !math.IsInf(c.lastLoss(), 0) }
func (c Curve) hasResult() bool   { return c.Ended && c.isFinite() }

// lowestOfLast returns the curve with each loss but a result replaced by the lowest of the last n up to then.
// A high rate makes a loss jump about, and its dips say more than its peaks of where it may end.
func (c Curve) lowestOfLast(n int) Curve {
	if !c.isFinite() {
		return c
	}
	partial := c.Losses
	if c.Ended {
		partial = partial[:len(partial)-1]
	}
	c.Losses = slices.Clone(c.Losses)
	for i := range partial {
		c.Losses[i] = slices.Min(partial[max(0, i+1-n) : i+1])
	}
	return c
}

// timeSpan is the ratio of a whole training to the earliest step that says anything of it.
const timeSpan = 32

// A curveSample is one loss of a curve. Its time is 0 at the earliest step and 1 at the end, on a logarithmic scale.
type curveSample struct{ time, loss float64 }

func timeOf(step, length int) float64 {
	return min(1+math.Log(float64(step)/float64(length))/math.Log(timeSpan), 1)
}

// samples returns a curve's last loss, after a few earlier ones that show how it got there.
func (c Curve) samples(length int) []curveSample {
	const minGap = 0.19 // in time; just under a doubling of the step
	last := curveSample{time: max(timeOf(c.lastStep(), length), 0), loss: c.lastLoss()}
	if c.Ended {
		last.time = 1
	}
	samples := []curveSample{last}
	for i, step := range slices.Backward(c.Steps[:len(c.Steps)-1]) {
		time := timeOf(step, length)
		if time >= 0 && time <= samples[len(samples)-1].time-minGap {
			samples = append(samples, curveSample{time: time, loss: c.Losses[i]})
		}
	}
	slices.Reverse(samples)
	return samples
}

// atTime adds the time to a point.
func atTime(x []float64, time float64) []float64 { return append(slices.Clip(x), time) }

// A curveScale turns samples into what the Gaussian process models: losses that are warped, rid of the descent that
// all curves share, and standardized.
type curveScale struct {
	warp         func(float64) float64
	slope        float64
	mean, stdDev float64
}

func (s curveScale) apply(of curveSample) float64 {
	return (s.warp(of.loss) + s.slope*descentLeft(of.time) - s.mean) / s.stdDev
}

// descentLeft is the shape of the shared descent, which slows down towards the end.
func descentLeft(time float64) float64 {
	left := 1 - time
	return left * left * left
}

// A curveSet is the samples of some curves, ready for a Gaussian process whose last dimension is the time.
type curveSet struct {
	curves []Curve
	scale  curveScale
	xs     [][]float64
	ys     []float64
}

const (
	// usualLength stands for the length of a training until one has been seen.
	usualLength = 50
	// minSpread is the standard deviation of warped losses below which they count as alike.
	minSpread = 1e-9
)

// newCurveSet takes curves with at most so many samples in all. It returns nil if their samples are all alike.
func newCurveSet(h history, most int) *curveSet {
	length := cmp.Or(h.length, usualLength)
	saysNothing := func(c Curve) bool { return !c.Ended && timeOf(c.lastStep(), length) < 0 }
	pool := chooseCurves(slices.DeleteFunc(slices.Clone(h.curves), saysNothing), most)
	curves := pool
	for countSamples(curves, length) > most {
		curves = chooseCurves(pool, len(curves)-1)
	}
	if !slices.ContainsFunc(curves, Curve.isFinite) {
		return nil
	}
	set := &curveSet{curves: curves, scale: curveScale{warp: curveWarp(curves, h.sharpness()), stdDev: 1}}
	set.scale.slope = sharedSlope(curves, length, set.scale.warp)
	var all []curveSample
	for _, c := range curves {
		for _, s := range c.samples(length) {
			all = append(all, s)
			set.xs = append(set.xs, atTime(c.X, s.time))
		}
	}
	set.ys = make([]float64, len(all))
	for i, s := range all {
		set.ys[i] = set.scale.apply(s)
	}
	mean, stdDev := stat.PopMeanStdDev(set.ys, nil)
	if stdDev < minSpread || math.IsNaN(stdDev) {
		return nil
	}
	set.scale.mean = mean
	set.scale.stdDev = stdDev
	for i, s := range all {
		set.ys[i] = set.scale.apply(s)
	}
	return set
}

func countSamples(curves []Curve, length int) int {
	count := 0
	for _, c := range curves {
		count += len(c.samples(length))
	}
	return count
}

// sharedSlope is how much the warped loss changes over the whole descent. Each curve is compared only with itself,
// since good curves go on for longer, which would make the descent look steeper than it is.
func sharedSlope(curves []Curve, length int, warp func(float64) float64) float64 {
	var change, descent float64
	for _, c := range curves {
		if !c.isFinite() {
			continue
		}
		samples := c.samples(length)
		first := samples[0]
		last := samples[len(samples)-1]
		change += warp(last.loss) - warp(first.loss)
		descent += descentLeft(first.time) - descentLeft(last.time)
	}
	if descent == 0 {
		return 0
	}
	return change / descent
}

// curveWarp is close to linear around the lowest loss and logarithmic far from it, with a ceiling.
// The sharper it is, the narrower the linear part.
func curveWarp(curves []Curve, sharpness float64) func(float64) float64 {
	const maxCeiling = 30 // in units of the scale
	var losses []float64
	for _, c := range curves {
		if c.isFinite() {
			losses = append(losses, c.lastLoss())
		}
	}
	slices.Sort(losses)
	lowest := losses[0]
	span := losses[len(losses)-1] - lowest
	scale := cmp.Or(losses[len(losses)/2]-lowest, span, math.Abs(lowest), 1)
	ceiling := min(max(span, 2*scale), maxCeiling*scale)
	return func(loss float64) float64 {
		above := sharpness * min(loss-lowest, ceiling) / scale
		if above < 0 {
			return -math.Log1p(-above)
		}
		return math.Log1p(above)
	}
}
