package main

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// Each test checks one section of docs/optimizers.md.

// lateSwings returns, for each seed, the standard deviation of its last 100 losses.
func lateSwings(lossesBySeed [][]float64) []float64 {
	var swings []float64
	for _, losses := range lossesBySeed {
		swings = append(swings, stat.PopStdDev(losses[len(losses)-100:], nil))
	}
	return swings
}

func shareOfRises(losses []float64) float64 {
	rises := 0.0
	for i := 1; i < len(losses); i++ {
		if losses[i] > losses[i-1] {
			rises++
		}
	}
	return rises / float64(len(losses)-1)
}

func TestClaimSingleRowsAreNoisy(t *testing.T) {
	c := showClaim(t, "batches")
	for batchSize, want := range map[string]struct{ swing, rises, valLoss float64 }{
		"1":      {swing: 0.23, rises: 0.5, valLoss: 0.14},
		"32":     {swing: 0.032, rises: 0.5, valLoss: 0.13},
		"'full'": {swing: 0.004, rises: 0, valLoss: 0.13},
	} {
		condition := "params ->> 'batch_size' = " + batchSize
		bySeed := c.lossesBySeed(condition)
		var rises []float64
		for _, losses := range bySeed {
			c.expectAbout("the number of updates", float64(len(losses)), 600)
			rises = append(rises, shareOfRises(losses))
		}
		c.expectAbout("the swing where "+condition, stat.Mean(lateSwings(bySeed), nil), want.swing)
		c.expectAbout("the share of rises where "+condition, stat.Mean(rises, nil), want.rises)
		valLoss := c.number("SELECT val_loss FROM configs WHERE " + condition)
		c.expectAbout("val_loss where "+condition, valLoss, want.valLoss)
	}
}

func TestClaimDecayCalmsTheSwing(t *testing.T) {
	c := showClaim(t, "decay")
	constant := lateSwings(c.lossesBySeed("params ->> 'schedule' = 'constant'"))
	cosine := lateSwings(c.lossesBySeed("params ->> 'schedule' = 'cosine'"))
	c.expectAbout("the swing at a constant rate", stat.Mean(constant, nil), 0.16)
	c.expectAbout("the swing under the schedule", stat.Mean(cosine, nil), 0.014)
	if slices.Min(constant) < 5*slices.Max(cosine) {
		t.Errorf("not every seed is calmed: %v against %v", constant, cosine)
	}
	const valLoss = "SELECT val_loss FROM configs WHERE params ->> 'schedule' = ?"
	c.expectEach(valLoss, map[string]float64{"constant": 0.31, "cosine": 0.079})
	c.varied(t, "lr = 0.68", "lr = 0.05").expectEach(valLoss, map[string]float64{"constant": 0.079, "cosine": 0.079})
}

func TestClaimNoiseGetsOffASaddle(t *testing.T) {
	c := showClaim(t, "ridge")
	c.expect(`SELECT params ->> 'noise', sum(final ->> 'loss' = 1), sum(final ->> 'loss' < 0.01),
		count(DISTINCT sign(final ->> 'y')) FROM runs GROUP BY 1`, "[[0 20 0 1] [0.2 0 20 2]]")
	others := c.varied(t, `"sgd"`, `["momentum", "nag", "adam"]`, "noise = [0, 0.2]", "")
	others.expect("SELECT count(*), sum(final ->> 'loss' = 1) FROM runs", "[[3 3]]")
}

const pointsOfOptimizer = " FROM runs JOIN history h ON run_id = id WHERE optimizer = ?"

func TestClaimMomentumAndAdaptiveRulesLeaveASaddleSooner(t *testing.T) {
	c := showClaim(t, "saddle")
	c.expectEach("SELECT min(step)"+pointsOfOptimizer+" AND y > 1", map[string]float64{
		"adagrad": 7, "adadelta": 26, "rmsprop": 32, "adam": 44, "nag": 56, "momentum": 62, "sgd": 244,
	})
	c.expect("SELECT count(*) FROM runs WHERE final ->> 'loss' < 0.01", "[[7]]")
	c.expect(`SELECT DISTINCT optimizer FROM runs JOIN history ON run_id = id WHERE x*x + y*y < 0.25 ORDER BY 1`,
		"[[momentum] [nag] [sgd]]")
}

func TestClaimMomentumAndNoiseLeaveAShallowMinimum(t *testing.T) {
	c := showClaim(t, "shallow")
	// The ridges around the deep minimum's basin lie at ±1.92.
	const inDeepBasin = `SELECT params ->> 'momentum', params ->> 'noise',
		sum(abs(final ->> 'x') < 1.9 AND abs(final ->> 'y') < 1.9) FROM runs GROUP BY 1, 2`
	c.expect(inDeepBasin, "[[0 0 0] [0 1.2 20] [0.8 0 20]]")
	const meanLoss = "SELECT avg(final ->> 'loss') FROM runs WHERE params ->> 'momentum' = ? AND params ->> 'noise' = ?"
	c.expectAbout("the loss of plain descent", c.number(meanLoss, 0, 0), 2.8)
	c.expectAbout("the loss with noise", c.number(meanLoss, 0, 1.2), 0.076)
	if loss := c.number(meanLoss, 0.8, 0); loss > 1e-10 {
		t.Errorf("momentum ends at %v", loss)
	}

	weak := c.varied(t, "momentum = 0.8", "momentum = 0.5", "noise = 1.2", "noise = 0.5")
	weak.expect("SELECT count(*), sum(final ->> 'loss' > 2.7) FROM runs", "[[60 60]]")
	atRest := c.varied(t, "lr = 0.1", "lr = 0.1, x0 = -2.613, y0 = -2.613")
	atRest.expectAbout("the loss of momentum from rest", atRest.number(meanLoss, 0.8, 0), 2.8)
}

func TestClaimAdaGradGainsOnSparseInputs(t *testing.T) {
	c := showClaim(t, "sparse")
	const atBestRate = "SELECT min(val_loss) FROM configs WHERE optimizer = ?"
	c.expectEach(atBestRate, map[string]float64{"adagrad": 0.011, "momentum": 0.013, "sgd": 0.044})
	c.expect(`SELECT count(*), sum(sgd > 2 * adagrad) FROM (SELECT
		min(final ->> 'val_loss') FILTER (WHERE optimizer = 'sgd') AS sgd,
		min(final ->> 'val_loss') FILTER (WHERE optimizer = 'adagrad') AS adagrad FROM runs GROUP BY seed)`, "[[5 5]]")

	// Four of the 17 rates hold every rule's best, and take a quarter of the time.
	long := c.varied(t, "epochs = 1", "epochs = 20",
		"{ min = 1e-3, max = 10, log = true, count = 17 }", "[0.0316, 0.0562, 0.1, 0.178]")
	long.expectEach(atBestRate, map[string]float64{"adagrad": 0.0077, "momentum": 0.0078, "sgd": 0.008})
	dense := c.varied(t, `builtin = "sparse"`, `builtin = "synthetic", condition = 1`)
	dense.expectEach(atBestRate, map[string]float64{"adagrad": 0.01, "momentum": 0.0099, "sgd": 0.0099})
}

const finalLoss = "SELECT final ->> 'loss' FROM runs WHERE optimizer = ?"

func TestClaimAdaGradStalls(t *testing.T) {
	c := showClaim(t, "stall")
	c.expectEach("SELECT h.loss"+pointsOfOptimizer+" AND step = 200",
		map[string]float64{"adagrad": 4.3, "rmsprop": 2.3, "adadelta": 3.8})
	c.expectEach(finalLoss, map[string]float64{"adagrad": 4.1, "rmsprop": 0.022, "adadelta": 0.48})
	c.varied(t, "lr = 0.01", "lr = 1").expectEach(finalLoss, map[string]float64{"adagrad": 0.038})
}

func TestClaimNAGOvershootsLess(t *testing.T) {
	c := showClaim(t, "nag")
	const overshoot = "SELECT max(y)" + pointsOfOptimizer
	c.expectEach(overshoot, map[string]float64{"momentum": 1.36, "nag": 0.83})

	fast := c.varied(t, "lr = 0.04", "lr = 0.3")
	if fast.number(overshoot, "nag") <= fast.number(overshoot, "momentum") {
		t.Error("at a high rate NAG still overshoots less")
	}
	faster := c.varied(t, "lr = 0.04", "lr = 0.4")
	faster.expect("SELECT optimizer, status, final ->> 'loss' < 0.1 FROM runs ORDER BY 1",
		"[[momentum completed 1] [nag diverged 0]]")
}

func TestClaimBiasCorrectionMatters(t *testing.T) {
	c := showClaim(t, "bias")
	const afterFirstStep = pointsOfOptimizer + " AND step = 1"
	for _, firstStep := range []string{"SELECT 0.7 - x", "SELECT 1.4 - y"} {
		c.expectEach(firstStep+afterFirstStep, map[string]float64{"adam": 0.1, "rmsprop": 3.16})
	}
	startingLoss := c.updateColumns(1)["loss"][0]
	c.expectAbout("the starting loss", startingLoss, 26)
	c.expectEach("SELECT h.loss"+afterFirstStep, map[string]float64{"adam": 21, "rmsprop": 420})

	warmed := c.varied(t, "lr = 0.1", "lr = 0.1\nwarmup = 100")
	if loss := warmed.number("SELECT max(loss) FROM history WHERE step = 1"); loss >= startingLoss {
		t.Errorf("with a warm-up the first step raises the loss to %v", loss)
	}
}

func TestClaimTheRatesOnBealeAreFair(t *testing.T) {
	c := showClaim(t, "beale")
	c.expectEach("SELECT min(y)"+pointsOfOptimizer, map[string]float64{"momentum": -0.88, "nag": -0.63})
	c.expectEach(finalLoss, map[string]float64{"adadelta": 0.04})

	const rates = "[[adadelta 2] [adagrad 0.5] [adam 0.1] [momentum 0.002] [nag 0.002] [rmsprop 0.01] [sgd 0.02]]"
	c.expect("SELECT optimizer, lr FROM runs ORDER BY 1", rates)
	tuned := newDesk(t, "rates.toml", `task = "beale"
		epochs = 400
		[params]
		optimizer = ["sgd", "momentum", "nag", "adagrad", "adadelta", "rmsprop", "adam"]
		lr = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50]`)
	tuned.sweep("start", "rates.toml")
	// All losses under 0.001 tie, and the lowest rate breaks the tie.
	tuned.expect(`SELECT optimizer, lr FROM (SELECT optimizer, lr,
		row_number() OVER (PARTITION BY optimizer ORDER BY max(final ->> 'loss', 0.001), lr) AS place
		FROM runs WHERE status = 'completed') WHERE place = 1 ORDER BY 1`, rates)
}
