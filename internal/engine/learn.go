package engine

import (
	"slices"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
)

const (
	// batchConfigs is how many configs a learner proposes at a time for runs that must not depend on the workers.
	batchConfigs = 4
	// batchRivals is how many earlier configs such a batch is pruned against.
	batchRivals = 256
)

// learn runs a search that learns, going on from the configs that it proposed before this start.
func (d *driver) learn(learner search.Learner) error {
	if len(d.configs) >= d.problem.MaxConfigs && !slices.ContainsFunc(d.configs, isUnfinished) {
		return nil
	}
	if err := d.scheduler.Recall(d.configs, d.pool.claim.Series); err != nil {
		return err
	}
	if d.problem.Repeatable {
		return d.learnInBatches(learner)
	}
	return d.learnAsWorkersFree(learner)
}

// ask stores up to n new configs, all at once, and returns them.
func (d *driver) ask(n int) ([]*record.Config, error) {
	before := len(d.configs)
	for len(d.configs) < min(before+n, d.problem.MaxConfigs) {
		config, err := d.proposer.next()
		if err != nil {
			return nil, err
		}
		if config == nil {
			break
		}
		keepSeeds(config, d.problem.Seeds)
		d.configs = append(d.configs, config)
	}
	added := d.configs[before:]
	return added, d.pool.claim.Add(d.problem.ID, added)
}

// tell reads the scores back from the database, so that the search hears the same before and after a restart.
func (d *driver) tell(learner search.Learner, config *record.Config) error {
	if err := d.takeIn(config); err != nil || !d.problem.holds(config) {
		return err
	}
	if multi, ok := learner.(search.MultiLearner); ok && len(d.pool.objectives) > 1 {
		return d.tellAll(multi, config)
	}
	mean := 0.0
	for _, run := range config.Runs {
		loss, err := d.pool.claim.Loss(run)
		if err != nil {
			return err
		}
		mean += loss / float64(len(config.Runs))
	}
	learner.Tell(param.FromJSON(config.Params), mean)
	return nil
}

// learnInBatches proposes a fixed number of configs, runs them all, and tells their results in order.
func (d *driver) learnInBatches(learner search.Learner) error {
	for told := 0; ; {
		batchEnd := told - told%batchConfigs + batchConfigs
		if told == len(d.configs) {
			added, err := d.ask(batchEnd - told)
			if len(added) == 0 || err != nil {
				return err
			}
		}
		batch := d.configs[told:min(batchEnd, len(d.configs))]
		if slices.ContainsFunc(batch, isUnfinished) {
			d.startCohort(d.configs[max(0, told-batchRivals) : told+len(batch)]).Wait()
		}
		if d.pool.ctx.Err() != nil {
			return nil
		}
		for _, config := range batch {
			if err := d.tell(learner, config); err != nil {
				return err
			}
		}
		told += len(batch)
	}
}

// learnAsWorkersFree proposes a config whenever a worker would otherwise be idle.
func (d *driver) learnAsWorkersFree(learner search.Learner) error {
	var unfinished []*record.Config
	for _, config := range d.configs {
		if !config.Finished() {
			unfinished = append(unfinished, config)
		} else if err := d.tell(learner, config); err != nil {
			return err
		}
	}
	seeds := len(d.problem.Seeds)
	room := (d.pool.workers() + seeds - 1) / seeds
	done := make(chan *record.Config, room)
	for inFlight := 0; ; inFlight-- {
		for ; inFlight < room && d.pool.ctx.Err() == nil && d.mayStart(inFlight); inFlight++ {
			config, err := d.nextConfig(learner, &unfinished)
			if err != nil {
				return err
			}
			if config == nil {
				break
			}
			jobs := d.startCohort([]*record.Config{config})
			go func() {
				jobs.Wait()
				done <- config
			}()
		}
		if inFlight == 0 {
			return nil
		}
		config := <-done
		if d.pool.ctx.Err() != nil {
			return nil
		}
		if err := d.tell(learner, config); err != nil {
			return err
		}
	}
}

// nextConfig takes the first unfinished config of an earlier start, or else asks for one. It is nil if none is left.
func (d *driver) nextConfig(learner search.Learner, unfinished *[]*record.Config) (*record.Config, error) {
	if len(*unfinished) == 0 {
		added, err := d.ask(1)
		if len(added) == 0 {
			return nil, err
		}
		return added[0], err
	}
	config := (*unfinished)[0]
	*unfinished = (*unfinished)[1:]
	if resumer, ok := learner.(search.Resumer); ok && d.problem.holds(config) {
		resumer.Expect(param.FromJSON(config.Params))
	}
	return config, nil
}
