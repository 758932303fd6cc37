package race_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/race"
)

// A world gives the loss of each trial.
type world func(race.Trial) float64

// noise is the same whenever it is drawn for the same trial.
func noise(salt uint64, trial race.Trial) *rand.Rand {
	return rand.New(rand.NewPCG(salt, uint64(trial.Entrant*race.SeedSpan+trial.Seed)))
}

// newRace has entrants that the search could not tell apart, and every run at hand.
func newRace(entrants, runs int, w world) race.Race {
	return race.Race{
		SearchLosses: make([]float64, min(entrants, race.FieldSize(runs))),
		SearchSeeds:  3,
		Runs:         runs,
		Loss:         func(trial race.Trial) (float64, bool) { return w(trial), true },
	}
}

func finish(entrants, runs int, w world) *race.Result {
	result, _ := newRace(entrants, runs, w).Replay()
	return result
}

func count(result *race.Result, verdict race.Verdict) int {
	isOther := func(f race.Finish) bool { return f.Verdict != verdict }
	return len(slices.DeleteFunc(slices.Clone(result.Finishes), isOther))
}

func TestARaceKeepsItsCapAndResumesAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entrants := rapid.IntRange(1, 50).Draw(t, "entrants")
		runs := rapid.IntRange(race.MinRuns, 300).Draw(t, "runs")
		failing := rapid.SampledFrom([]float64{0, 0.02, 0.5}).Draw(t, "failing")
		salt := rapid.Uint64().Draw(t, "salt")
		w := func(trial race.Trial) float64 {
			random := noise(salt, trial)
			if random.Float64() < failing {
				return math.Inf(1)
			}
			return random.NormFloat64()
		}
		made := map[race.Trial]bool{}
		r := newRace(entrants, runs, w)
		r.Loss = func(trial race.Trial) (float64, bool) { return w(trial), made[trial] }
		result, missing := r.Replay()
		for result == nil {
			for _, trial := range missing[len(missing)/2:] { // as if interrupted
				made[trial] = true
			}
			result, missing = r.Replay()
		}
		if len(made) > runs || len(made) != result.Runs || len(result.Finishes) != len(r.SearchLosses) {
			t.Fatalf("made %d runs for %+v", len(made), result)
		}
		if want := finish(entrants, runs, w); !reflect.DeepEqual(result, want) {
			t.Fatalf("got %+v, but in one go %+v", result, want)
		}
		if failing == 0 && result.Estimate == nil {
			t.Fatal("no winner")
		}
		for trial := range made {
			if result.Estimate != nil && trial.Entrant == result.Finishes[0].Entrant && math.IsInf(w(trial), 1) {
				t.Fatalf("the winner failed in %+v", trial)
			}
		}
	})
}

func TestAmongEqualsTheValueIsUnbiasedAndFewAreCalledWorse(t *testing.T) {
	const races = 400
	const entrants = 20
	var bias, covered, worse float64
	for salt := range uint64(races) {
		skewed := func(trial race.Trial) float64 { return math.Exp(0.5 * noise(salt, trial).NormFloat64()) }
		truth := math.Exp(0.125)
		result := finish(entrants, 150, skewed)
		bias += (result.Estimate.Mean - truth) / races
		worse += float64(count(result, race.Worse)) / races / (entrants - 1)
		if result.Estimate.Low <= truth && truth <= result.Estimate.High {
			covered += 1.0 / races
		}
	}
	if math.Abs(bias) > 0.02 || covered < 0.92 || covered > 0.98 || worse > 0.01 {
		t.Errorf("bias %.3f, covered %.3f, called worse %.3f", bias, covered, worse)
	}
}

func TestAClearRaceStopsEarly(t *testing.T) {
	result := finish(4, 10_000, func(trial race.Trial) float64 {
		return []float64{5, 9, 1, 7}[trial.Entrant] + 0.1*noise(1, trial).NormFloat64()
	})
	if result.Finishes[0].Entrant != 2 || count(result, race.Worse) != 3 || result.Runs != 4*5+20 {
		t.Errorf("got %+v", result)
	}
}

func TestTwinsStopEarlyAndAreAsGood(t *testing.T) {
	result := finish(2, 10_000, func(trial race.Trial) float64 { return float64(trial.Seed % 7) })
	if count(result, race.AsGood) != 1 || result.Runs != 2*5+20 {
		t.Errorf("got %+v", result)
	}
}

func TestAWinnerThatFailsWhileItIsMeasuredGivesWay(t *testing.T) {
	result := finish(3, 200, func(trial race.Trial) float64 {
		if trial.Entrant == 0 && trial.Seed == race.SeedSpan/2+7 {
			return math.Inf(1)
		}
		return float64(trial.Entrant)
	})
	want := []race.Finish{
		{Entrant: 1, Verdict: race.Won}, {Entrant: 0, Verdict: race.Failed}, {Entrant: 2, Verdict: race.Worse},
	}
	exact := race.Estimate{Mean: 1, Low: 1, High: 1, Seeds: 20}
	if !slices.Equal(result.Finishes, want) || *result.Estimate != exact {
		t.Errorf("got %+v, %+v", result, result.Estimate)
	}
}

func TestTheIntervalOfSymmetricLossesIsStudents(t *testing.T) {
	e := finish(1, race.MinRuns, func(trial race.Trial) float64 { return float64(trial.Seed % 10) }).Estimate
	halfWidth := 4.302652730 / math.Sqrt(3) // of 0, 1 and 2
	if e.Mean != 1 || math.Abs(e.High-1-halfWidth) > 1e-6 || math.Abs(1-e.Low-halfWidth) > 1e-6 {
		t.Errorf("got %+v", e)
	}
}
