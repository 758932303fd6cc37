package train_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/internal/support/testkit"
)

const noisySurface = `
	task = "saddle"
	seeds = 2
	epochs = 12
	[params]
	optimizer = ["sgd", "adam"]
	lr = [0.01, 0.03, 0.1]
	noise = [0, 0.1, 0.5, 2]
	`

func TestNoiseIsTheSameToTheBitInAnyPack(t *testing.T) {
	alone := startInPacksOf(t, 1, noisySurface, 2).Rows(testkit.Everything)
	expectSame(t, "the planned packs", alone, start(t, noisySurface, 1).Rows(testkit.Everything))
	expectSame(t, "packs of 5", alone, startInPacksOf(t, 5, noisySurface, 2).Rows(testkit.Everything))
}

func TestNoiseIsTheSameAfterAPause(t *testing.T) {
	const points = `SELECT params, seed, step, x, y FROM runs JOIN history ON run_id = id
		WHERE params = ? ORDER BY 2, 3`
	unpaused := start(t, noisySurface, 1)
	paused := start(t, noisySurface+"[prune]\nfirst = 2\neta = 2", 2)
	survivors := paused.Rows(`SELECT DISTINCT params FROM runs WHERE steps = 12 AND params ->> 'noise' > 0`)
	if len(survivors) == 0 {
		t.Fatal("no run with noise went on after its pauses")
	}
	for _, config := range survivors {
		expectSame(t, "after pauses", unpaused.Rows(points, config[0]), paused.Rows(points, config[0]))
	}
}

func TestOnlyASurfaceThatNamesNoiseHasItAndSeeds(t *testing.T) {
	plain := start(t, strings.Replace(noisySurface, "noise = [0, 0.1, 0.5, 2]", "", 1), 1)
	plain.Expect(`SELECT count(*), max(seed), count(params ->> 'noise') FROM runs`, "[[6 0 0]]")

	noisy := start(t, noisySurface, 1)
	noisy.Expect(`SELECT params ->> 'noise' > 0, count(*), count(DISTINCT final) FROM runs GROUP BY 1`,
		"[[0 12 6] [1 36 36]]")
	const points = `SELECT optimizer, lr, step, x, y FROM runs JOIN history ON run_id = id
		WHERE seed = 0 AND coalesce(params ->> 'noise', 0) = 0 ORDER BY 1, 2, 3`
	expectSame(t, "a noise of 0", plain.Rows(points), noisy.Rows(points))
}

func TestNoiseHasItsSizeAndIsIndependent(t *testing.T) {
	const text = `task = "quadratic"
		epochs = 20_000
		params = { optimizer = "sgd", lr = 0.25, noise = 3 }`
	curves := replayOnlyConfig(t, "sweep.toml", text, 20_000)
	var alongX, alongY []float64
	for i := 1; i < len(curves["x"]); i++ {
		x := curves["x"][i-1]
		y := curves["y"][i-1]
		alongX = append(alongX, (x-curves["x"][i])/0.25-0.2*x)
		alongY = append(alongY, (y-curves["y"][i])/0.25-4*y)
	}
	for what, deviation := range map[string]float64{
		"the mean":                             stat.Mean(alongX, nil) / 3,
		"the size along x":                     stat.StdDev(alongX, nil)/3 - 1,
		"the size along y":                     stat.StdDev(alongY, nil)/3 - 1,
		"the correlation of x and y":           stat.Correlation(alongX, alongY, nil),
		"the correlation with the next update": stat.Correlation(alongX[1:], alongX[:len(alongX)-1], nil),
	} {
		if math.Abs(deviation) > 0.025 {
			t.Errorf("%s is off by %v", what, deviation)
		}
	}
}
