package search_test

import (
	"math"
	"testing"

	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
)

const runLength = 32

// A training gives a config's loss after a share of its steps. Its last loss is the config's distance from (0.3, 0.3),
// squared.
type training func(result, share float64) float64

// train runs a config until it ends or is stopped, and tells the search.
func (loss training) train(bayes search.Search, config param.Values) search.Curve {
	pruner := bayes.(search.Pruner)
	result := math.Pow(config.Float("x0")-0.3, 2) + math.Pow(config.Float("x1")-0.3, 2)
	var curve search.Curve
	for step := 1; step <= runLength; step *= 2 {
		curve.Steps = append(curve.Steps, step)
		curve.Losses = append(curve.Losses, loss(result, float64(step)/runLength))
		curve.Ended = step == runLength
		if !curve.Ended && !pruner.GoesOn(config, curve) {
			break
		}
	}
	pruner.TellCurve(config, curve)
	bayes.(search.Learner).Tell(config, curve.Losses[len(curve.Losses)-1])
	return curve
}

func keepsItsPlace(result, share float64) float64 { return result + 0.1*(1-share) }

func TestPrunedBayesFindsTheBestResultWhateverTheEarlyLossesSay(t *testing.T) {
	const (
		seeds  = 5
		budget = 22 * runLength
	)
	for _, c := range []struct {
		name  string
		loss  training
		trust bool
	}{
		{name: "runs keep their places", loss: keepsItsPlace, trust: true},
		{name: "the leaders overfit", loss: func(result, share float64) float64 {
			return share*result + (1-share)*(1-result)
		}},
		{name: "the leaders are overtaken", loss: func(result, share float64) float64 {
			return share*result + (1-share)*(2-result/2)
		}},
	} {
		for seed := range int64(seeds) {
			bayes := search.NewCurveBayes(cube(t, 2), seed)
			best := math.Inf(1)
			stoppedLate := 0
			for spent := 0; spent < budget; {
				curve := c.loss.train(bayes, bayes.Ask())
				last := len(curve.Steps) - 1
				spent += curve.Steps[last]
				if curve.Ended {
					best = min(best, curve.Losses[last])
				} else if spent > budget/3 {
					stoppedLate++
				}
			}
			if best > 0.003 {
				t.Errorf("%s, seed %d: the best result is %v", c.name, seed, best)
			}
			if c.trust && stoppedLate == 0 {
				t.Errorf("%s, seed %d: the search gave up pruning", c.name, seed)
			}
		}
	}
}

func TestNoBlindDrawOfManyWorkersTrainsToItsEnd(t *testing.T) {
	const workers = 32
	bayes := search.NewCurveBayes(cube(t, 2), 0)
	var configs []param.Values
	for range workers {
		configs = append(configs, bayes.Ask())
	}
	for i, config := range configs {
		if training(keepsItsPlace).train(bayes, config).Ended {
			t.Errorf("draw %d trained to its end", i)
		}
	}
}
