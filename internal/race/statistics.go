package race

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const significance = 0.05

// A sample sums up one number for each seed.
type sample struct {
	mean, std float64
	size      float64
}

func sampleOf(values []float64) sample {
	mean, std := stat.MeanStdDev(values, nil)
	return sample{mean: mean, std: std, size: float64(len(values))}
}

// gapBetween returns how much higher the losses are than the others, on the seeds that both have.
func gapBetween(losses, others []float64) sample {
	gaps := make([]float64, min(len(losses), len(others)))
	for seed := range gaps {
		gaps[seed] = losses[seed] - others[seed]
	}
	return sampleOf(gaps)
}

func (s sample) standardError() float64 { return s.std / math.Sqrt(s.size) }

// criticalValues holds those that were worked out, by size and chance. A replay asks for a few, many times.
var criticalValues sync.Map

// criticalValue is the value that Student's t exceeds with a given chance.
func (s sample) criticalValue(chance float64) float64 {
	key := [2]float64{s.size, chance}
	if known, ok := criticalValues.Load(key); ok {
		return known.(float64)
	}
	value := distuv.StudentsT{Sigma: 1, Nu: s.size - 1}.Quantile(1 - chance)
	criticalValues.Store(key, value)
	return value
}

// lowerBound is a value that the true mean lies below with just the given chance.
func (s sample) lowerBound(chance float64) float64 {
	return s.mean - s.criticalValue(chance)*s.standardError()
}

const (
	leastSeedsToDrop = 5
	// dropSignificance is strict, since a contender is tested many times.
	dropSignificance = 0.005
	// negligibleLead is a lead that is not worth any runs, in standard deviations of the leader's loss.
	negligibleLead = 0.01
)

// mayOvertake reports whether more seeds could still show a contender to be better than the leader.
func mayOvertake(losses, leaders []float64) bool {
	if len(losses) < leastSeedsToDrop {
		return true
	}
	return gapBetween(losses, leaders).lowerBound(dropSignificance) < -negligibleLead*sampleOf(leaders).std
}

// An Estimate is a mean over seeds with its 95% confidence interval.
type Estimate struct {
	Mean, Low, High float64
	Seeds           int
}

// Negated turns the estimate of a loss into that of a score which is maximized.
func (e Estimate) Negated() Estimate {
	return Estimate{Mean: -e.Mean, Low: -e.High, High: -e.Low, Seeds: e.Seeds}
}

// estimate returns Student's interval, widened on the side of the longer tail by the first term of the Cornish-Fisher
// expansion. Losses are skewed, and the plain interval then misses too often on that side.
func estimate(losses []float64) Estimate {
	s := sampleOf(losses)
	t := s.criticalValue(significance / 2)
	shift := 0.0
	if skew := stat.Skew(losses, nil); !math.IsNaN(skew) && !math.IsInf(skew, 0) {
		z := distuv.UnitNormal.Quantile(1 - significance/2)
		shift = skew * (2*z*z + 1) / (6 * math.Sqrt(s.size))
	}
	return Estimate{
		Mean:  s.mean,
		Low:   s.mean - (t-min(shift, 0))*s.standardError(),
		High:  s.mean + (t+max(shift, 0))*s.standardError(),
		Seeds: len(losses),
	}
}
