package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
)

// A Curve is a metric by step: the mean over some runs, and the band from their lowest to their highest.
// It has only steps at which they all have a finite value.
type Curve struct {
	Name, Detail    string // for a legend and a tooltip
	Run             int64  // the first
	Steps           []float64
	Mean, Low, High []float64

	seeds [][]float64 // each run's values
}

// A run may have millions of points, so no series is loaded whole. These are about the most points that are.
const (
	picturePoints = 4000
	advicePoints  = 1000
)

// CurveOf returns the curve of some runs, for a picture. It keeps the spikes of each.
func CurveOf(ctx context.Context, r *database.Reader, metric string, runs ...int64) (Curve, error) {
	if len(runs) == 1 {
		series, err := r.Envelope(ctx, runs[0], metric, picturePoints)
		return meanCurve(runs, []record.Series{series}), err
	}
	// A mean needs common steps, so every run is read at the spikes of all.
	var steps []int64
	for _, run := range runs {
		series, err := r.Envelope(ctx, run, metric, picturePoints/3/len(runs))
		if err != nil {
			return Curve{}, err
		}
		steps = append(steps, series.Steps...)
	}
	even, err := commonSteps(ctx, r, metric, runs, picturePoints*3/5)
	if err != nil {
		return Curve{}, err
	}
	steps = append(steps, even...)
	return curveAt(ctx, r, metric, runs, steps)
}

// RouteOf returns the curves of x and y of runs on a surface, with the same steps.
func RouteOf(ctx context.Context, r *database.Reader, runs ...int64) (across, up Curve, err error) {
	steps, err := commonSteps(ctx, r, "x", runs, picturePoints)
	if err != nil {
		return across, up, err
	}
	across, err = curveAt(ctx, r, "x", runs, steps)
	if err != nil {
		return across, up, err
	}
	up, err = curveAt(ctx, r, "y", runs, steps)
	return across, up, err
}

// commonSteps chooses the steps of a picture: about n of those of the run that ends first.
func commonSteps(ctx context.Context, r *database.Reader, metric string, runs []int64, n int) ([]int64, error) {
	all, err := samples(ctx, r, metric, runs, n)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	byEnd := func(a, b record.Series) int { return cmp.Compare(lastStep(a), lastStep(b)) }
	return slices.MinFunc(all, byEnd).Steps, nil
}

func curveAt(ctx context.Context, r *database.Reader, metric string, runs, steps []int64) (Curve, error) {
	var all []record.Series
	for _, run := range runs {
		series, err := r.PointsAt(ctx, run, metric, steps)
		if err != nil {
			return Curve{}, err
		}
		all = append(all, series)
	}
	return meanCurve(runs, all), nil
}

// sampleCurve returns the curve of some runs for advice, in a time that does not grow with their length.
// If they are long it has evenly spaced steps only, and is empty unless they all span the same steps.
func sampleCurve(
	ctx context.Context, r *database.Reader, metric string, runs []int64,
) (c Curve, sampled bool, err error) {
	all, err := samples(ctx, r, metric, runs, advicePoints)
	if err != nil {
		return Curve{}, false, err
	}
	for i, run := range runs {
		thinned, err := isThinned(ctx, r, run, all[i], advicePoints)
		if err != nil {
			return Curve{}, false, err
		}
		sampled = sampled || thinned
	}
	if !sampled {
		return meanCurve(runs, all), false, nil
	}
	for _, series := range all {
		if len(series.Steps) == 0 || series.Steps[0] != all[0].Steps[0] || lastStep(series) != lastStep(all[0]) {
			return Curve{}, true, nil
		}
	}
	if len(all) == 1 {
		all[0] = withoutExtremes(all[0]) // of several runs, they are not at common steps
	}
	return meanCurve(runs, all), true, nil
}

func samples(ctx context.Context, r *database.Reader, metric string, runs []int64, n int) ([]record.Series, error) {
	var all []record.Series
	for _, run := range runs {
		series, err := r.Sample(ctx, run, metric, n)
		if err != nil {
			return nil, err
		}
		series.Name = metric
		all = append(all, series)
	}
	return all, nil
}

// isThinned reports whether a sample of about n points lacks some of its series.
func isThinned(ctx context.Context, r *database.Reader, run int64, sample record.Series, n int) (bool, error) {
	points := len(sample.Steps)
	if points > n {
		return true, nil
	}
	if points == 0 || lastStep(sample)-sample.Steps[0] == int64(points-1) {
		return false, nil // no step is left out
	}
	// Where steps are uneven, a thinned sample can be short too. A finer one then finds more.
	finer, err := r.Sample(ctx, run, sample.Name, 2*n)
	return len(finer.Steps) != points, err
}

func lastStep(series record.Series) int64 {
	if len(series.Steps) == 0 {
		return math.MinInt64
	}
	return series.Steps[len(series.Steps)-1]
}

// withoutExtremes blanks the lowest and highest value of a sample, unless they are at its ends. They are chosen
// from all points, so beside the few others mere noise would look like a peak.
func withoutExtremes(sample record.Series) record.Series {
	numbers := slices.DeleteFunc(slices.Clone(sample.Values), math.IsNaN)
	if len(numbers) == 0 {
		return sample
	}
	for _, extreme := range []float64{slices.Min(numbers), slices.Max(numbers)} {
		if i := slices.Index(sample.Values, extreme); i > 0 && i < len(sample.Values)-1 {
			sample.Values[i] = math.NaN()
		}
	}
	return sample
}

// meanCurve averages one series of each run.
func meanCurve(runs []int64, all []record.Series) Curve {
	if len(runs) == 0 {
		return Curve{}
	}
	c := Curve{Run: runs[0], seeds: make([][]float64, len(all))}
	values := make([]float64, len(all))
	for _, step := range all[0].Steps {
		for i, series := range all {
			values[i] = valueAt(series, step)
		}
		if mean, ok := meanOverSeeds(values); ok {
			c.Steps = append(c.Steps, float64(step))
			c.Mean = append(c.Mean, mean)
			c.Low = append(c.Low, slices.Min(values))
			c.High = append(c.High, slices.Max(values))
			for i, value := range values {
				c.seeds[i] = append(c.seeds[i], value)
			}
		}
	}
	return c
}

// valueAt returns NaN if the series has no point at the step.
func valueAt(series record.Series, step int64) float64 {
	i, found := slices.BinarySearch(series.Steps, step)
	if !found {
		return math.NaN()
	}
	return series.Values[i]
}
