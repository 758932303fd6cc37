package search_test

import (
	"fmt"
	"testing"

	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
	"github.com/sweep/sweep/space"
)

// A searchKind is one form of bayes, with the way in which it hears of the n-th config.
type searchKind struct {
	name  string
	start func(*space.Space, int64) search.Search
	tell  func(s search.Search, config param.Values, n int)
}

func resultOf(config param.Values) float64 { return curveTo(config, 1).Losses[0] }

var searchKinds = []searchKind{
	{name: "plain", start: search.Methods()[3].New, tell: func(s search.Search, config param.Values, _ int) {
		s.(search.Learner).Tell(config, resultOf(config))
	}},
	{name: "pruned", start: search.NewCurveBayes, tell: func(s search.Search, config param.Values, n int) {
		s.(search.Pruner).TellCurve(config, curveTo(config, 4<<(n%4)))
	}},
	{name: "front", start: search.Methods()[3].New, tell: func(s search.Search, config param.Values, _ int) {
		s.(search.MultiLearner).TellAll(config, []float64{resultOf(config), config.Float("x0")}, nil)
	}},
}

// BenchmarkProposal times the slowest kind of proposal: one before which the kernel is fitted anew.
func BenchmarkProposal(b *testing.B) {
	const probes = 9 // of pruned bayes, which need no model
	s := cube(b, 7)
	for _, kind := range searchKinds {
		for _, trials := range []int{100, 1000, 10_000} {
			b.Run(fmt.Sprint(kind.name, "/", trials), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					draws := search.Methods()[1].New(s, 0)
					bayes := kind.start(s, 0)
					for range probes {
						kind.tell(bayes, bayes.Ask(), 0)
					}
					for n := range trials {
						kind.tell(bayes, draws.Ask(), n)
					}
					b.StartTimer()
					bayes.Ask()
				}
			})
		}
	}
}
