package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/scheduler"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
)

// A sweep with a budget or with prune = true is stepwise: whatever its method, it takes a few configs at a time, and
// reads their curves before it goes on.

const (
	// A stepwise batch has one config for every batchGrowth that came before it. So the first are chosen and judged
	// with all that is known, and a long sweep still fills its workers.
	batchGrowth = 12
	// largestBatch holds for a search that does not learn.
	largestBatch = 64
)

func (s *Sweep) isStepwise() bool { return s.Spec.AutoPrune || s.Spec.Budget.IsSet() }

// recallSpending starts the meter from what earlier starts have spent.
func (p *plan) recallSpending(claim *database.Claim) error {
	if p.meter == nil || !p.meter.budget.IsSet() {
		return nil
	}
	spent, err := claim.TimeSpent(p.problem.ID)
	if err != nil {
		return err
	}
	p.meter.earlierTime = spent
	if len(p.undescribed) > 0 {
		_, metric, err := p.readMetric(claim, p.undescribed)
		if err != nil {
			return err
		}
		p.meter.counted = stepsOf(metric)
	}
	for _, config := range p.configs {
		ended := slices.DeleteFunc(slices.Clone(config.Runs), isPending)
		if len(ended) == 0 {
			continue
		}
		_, metric, err := p.readMetric(claim, ended)
		if err != nil {
			return err
		}
		p.meter.recall(config, stepsOf(metric))
	}
	p.meter.wasSpent = len(p.configs) > 1 && p.meter.room(p.meter.counted+p.meter.uncounted, 1) == 0
	return nil
}

func isPending(run *record.Run) bool { return run.Status == record.Pending }

// readMetric reads from the database, so that the search hears the same before and after a restart.
func (p *plan) readMetric(claim *database.Claim, runs []*record.Run) (objective.Objective, []record.Series, error) {
	o, err := claim.Objective(p.problem.ID)
	if err != nil {
		return o, nil, err
	}
	name := o.Metric
	// A metric such as test_loss is recorded only at the end, so another must count the epochs.
	if p.problem.Metrics != nil && !slices.Contains(p.problem.Metrics, name) {
		name = p.problem.Metrics[0]
	}
	metric := make([]record.Series, len(runs))
	for i, run := range runs {
		metric[i], err = claim.Series(run, name)
		if err != nil {
			return o, nil, err
		}
	}
	return o, metric, nil
}

// stepsOf is at least 1, so that configs which report nothing also use up a budget.
func stepsOf(metric []record.Series) int64 {
	steps := 0
	for _, series := range metric {
		steps += len(series.Steps)
	}
	return int64(max(steps, 1))
}

// runStepwise returns once the last run has ended.
func (d *driver) runStepwise() error {
	learner := d.proposer.learner()
	if learner == nil {
		learner = unteachable{d.proposer.search}
	}
	if err := d.scheduler.Recall(d.configs, d.pool.claim.Series); err != nil {
		return err
	}
	d.meter.began = time.Now()
	learn := d.learnAsWorkersFree
	if d.problem.Repeatable {
		learn = d.learnInGrowingBatches
	}
	if err := learn(learner); err != nil || d.pool.ctx.Err() != nil {
		return err
	}
	return d.closeBudget()
}

// unteachable lets a search that does not learn stand in for one that does.
type unteachable struct{ search.Search }

func (unteachable) Tell(param.Values, float64) {}

// learnInGrowingBatches is like learnInBatches. A batch's size follows from the configs before it alone, and so does
// each verdict of prune = true, so neither depends on the workers or on an interruption.
func (d *driver) learnInGrowingBatches(learner search.Learner) error {
	largest := largestBatch
	if d.proposer.learner() != nil {
		largest = batchConfigs
	}
	for told := 0; ; {
		end := told + max(1, min(told/batchGrowth, largest, d.meter.room(d.meter.counted, 1)))
		if end > len(d.configs) && d.meter.allows(0, d.configs[told:]) {
			if _, err := d.ask(end - len(d.configs)); err != nil {
				return err
			}
		}
		end = min(end, len(d.configs))
		batch := d.configs[told:end]
		if slices.ContainsFunc(batch, isUnfinished) && d.meter.allows(0, batch) {
			d.runBatch(told, end)
		}
		if len(batch) == 0 || d.pool.ctx.Err() != nil {
			return nil
		}
		for _, config := range slices.DeleteFunc(slices.Clone(batch), isUnfinished) {
			if err := d.tell(learner, config); err != nil {
				return err
			}
		}
		told = end
	}
}

func (d *driver) runBatch(start, end int) {
	cohort := d.configs[start:end]
	if d.pruner == nil { // halving needs rivals
		rivals := slices.Clone(d.configs[max(0, start-batchRivals):start])
		cohort = append(slices.DeleteFunc(rivals, isUnfinished), cohort...)
	}
	d.startCohort(cohort).Wait()
}

// mayStart reports whether the budget, if there is one, allows a config beside those under way.
func (d *driver) mayStart(underWay int) bool { return d.meter == nil || d.meter.allows(underWay, nil) }

// takeIn passes a finished config of a stepwise sweep to the meter and the pruner.
func (d *driver) takeIn(config *record.Config) error {
	if d.meter == nil {
		return nil
	}
	o, metric, err := d.readMetric(d.pool.claim, config.Runs)
	if err != nil {
		return err
	}
	d.meter.count(config, stepsOf(metric))
	d.expect(d.estimateConfigs())
	if d.pruner == nil || !d.problem.holds(config) {
		return nil
	}
	if curve := scheduler.CurveOf(config, o, metric); len(curve.Steps) > 0 {
		d.pruner.TellCurve(param.FromJSON(config.Params), search.Curve(curve))
	}
	return nil
}

// estimateConfigs guesses how many configs the sweep will have had in the end.
func (p *plan) estimateConfigs() int {
	most := max(len(p.configs), p.problem.MaxConfigs)
	if p.meter == nil || !p.meter.budget.IsSet() {
		return most
	}
	if p.meter.isSpent() {
		return len(p.configs)
	}
	estimate := float64(len(p.configs) + 1)
	if share := p.meter.shareSpent(); share > 0 {
		estimate = max(estimate, float64(len(p.configs))/share)
	}
	return int(min(estimate, float64(most)))
}

// expect corrects the total that progress is measured against.
func (d *driver) expect(configs int) {
	d.pool.progress.expectMore((configs - d.expected) * len(d.problem.Seeds))
	d.expected = configs
}

// closeBudget drops the configs that the budget did not let start, and says what was spent.
func (d *driver) closeBudget() error {
	if !d.meter.budget.IsSet() {
		return nil
	}
	var unstarted []*record.Run
	var kept []*record.Config
	for _, config := range d.configs {
		if slices.ContainsFunc(config.Runs, hasBegun) || len(d.configs) == 1 {
			kept = append(kept, config)
		} else {
			unstarted = append(unstarted, config.Runs...)
		}
	}
	d.configs = kept
	d.expect(len(kept))
	if d.meter.isSpent() && d.pool.options.Announce != nil {
		d.pool.options.Announce(fmt.Sprintf("%s has used %s, so no further run starts; raise budget to search on.",
			d.problem.Task, d.meter))
	}
	return d.pool.claim.Drop(unstarted)
}
