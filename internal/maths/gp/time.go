package gp

// curveTerms are the part of a kernel that says how a learning curve changes with time.
// A drift is a random walk back from the curve's end: what a warm-up, a schedule or overfitting has yet to undo.
type curveTerms struct {
	sharedDrift float64 // the variance of a drift that is alike at points that are alike
	ownDrift    float64 // of one that belongs to one curve
	offset      float64 // of a constant that belongs to one curve

	timeWeight float64 // 1 / length scale²
	growth     float64 // how much wider the gaps between results are than those between the earliest losses, less 1
}

// A timePair is what the covariance of two samples takes from their times.
type timePair struct {
	left        float64 // the time after the later one
	sameCurve   float64 // 1 or 0
	correlation float64
	size        float64 // the share of the function's variance that has grown by then
	sizeSlope   float64 // the derivative of its log by the log of the growth
}

func (k *kernel) pairInTime(a, b []float64) timePair {
	leftA := 1 - a[len(k.weights)]
	leftB := 1 - b[len(k.weights)]
	distance := leftA*leftA - leftB*leftB // late times lie closer together, since curves change less there
	shrinkA := 1 + k.curve.growth*leftA
	shrinkB := 1 + k.curve.growth*leftB
	pair := timePair{
		left:        min(leftA, leftB),
		correlation: 1 / (1 + k.curve.timeWeight*distance*distance),
		size:        1 / (shrinkA * shrinkB),
	}
	pair.sizeSlope = (shrinkA+shrinkB)*pair.size - 2
	if k.samePlace(a, b) {
		pair.sameCurve = 1
	}
	return pair
}
