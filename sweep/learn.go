package sweep

import (
	"math"
	"slices"
)

const (
	// batchConfigs is how many configs a learner proposes at a time for runs that must not depend on the workers.
	batchConfigs = 4
	// batchRivals is how many earlier configs such a batch is pruned against.
	batchRivals = 256
)

// learn runs a search that learns, from the configs that it proposed before this start.
func (p *pool) learn(problem *Problem, configs []*Config, search learner) error {
	if len(configs) >= p.spec.Trials && !slices.ContainsFunc(configs, func(c *Config) bool { return !finished(c) }) {
		return nil
	}
	l := &lessons{pool: p, problem: problem, search: search, judge: newJudge(p.spec, problem), configs: configs}
	if l.judge != nil {
		if err := l.judge.recallAll(p.ledger, configs); err != nil {
			return err
		}
	}
	if problem.StateBytes != nil {
		return l.inBatches()
	}
	return l.asWorkersFree()
}

type lessons struct {
	*pool
	problem *Problem
	search  learner
	judge   *judge
	configs []*Config
}

// ask adds up to n configs to the record, all at once, and returns how many.
func (l *lessons) ask(n int) (int, error) {
	before := len(l.configs)
	for len(l.configs) < min(before+n, l.spec.Trials) {
		config := l.search.Ask()
		if config == nil {
			break
		}
		config.keepSeeds(l.problem.Seeds)
		l.configs = append(l.configs, config)
	}
	return len(l.configs) - before, l.ledger.Add(l.problem, l.configs[before:])
}

// tell reads the result back from the record, so that the search hears the same before and after a restart.
func (l *lessons) tell(config *Config) error {
	mean := 0.0
	for _, run := range config.Runs {
		_, curve, err := curveOf(l.ledger, run, l.spec.Metric)
		if err != nil {
			return err
		}
		if run.Status != Completed || len(curve) == 0 || !finite(curve[len(curve)-1]) {
			mean = math.Inf(1)
			break
		}
		mean += l.spec.sign() * curve[len(curve)-1] / float64(len(config.Runs))
	}
	l.search.Tell(config, mean)
	return nil
}

// inBatches proposes a fixed number of configs, runs them all, and tells their results in order.
func (l *lessons) inBatches() error {
	for told := 0; l.ctx.Err() == nil; {
		if told == len(l.configs) {
			if n, err := l.ask(batchConfigs - told%batchConfigs); n == 0 || err != nil {
				return err
			}
		}
		end := min(told+batchConfigs-told%batchConfigs, len(l.configs))
		if l.judge == nil {
			l.start(l.attempts(l.problem, l.configs[told:end], nil), 0)()
		} else if wait, err := l.startCohort(l.problem, l.configs[max(0, told-batchRivals):end], l.judge); err != nil {
			return err
		} else {
			wait()
		}
		for ; told < end && l.ctx.Err() == nil; told++ {
			if err := l.tell(l.configs[told]); err != nil {
				return err
			}
		}
	}
	return nil
}

// asWorkersFree proposes a config whenever a worker would otherwise be idle.
func (l *lessons) asWorkersFree() error {
	var waiting []*Config
	for _, config := range l.configs {
		if !finished(config) {
			waiting = append(waiting, config)
		} else if err := l.tell(config); err != nil {
			return err
		}
	}
	seeds := len(l.problem.Seeds)
	room := (cap(l.idle) + seeds - 1) / seeds
	done, flying := make(chan *Config, room), 0
	for {
		for flying < room && l.ctx.Err() == nil {
			var config *Config
			if len(waiting) > 0 {
				config, waiting = waiting[0], waiting[1:]
				l.search.Expect(config)
			} else if n, err := l.ask(1); err != nil {
				return err
			} else if n == 0 {
				break
			} else {
				config = l.configs[len(l.configs)-1]
			}
			wait := l.start(l.attempts(l.problem, []*Config{config}, l.judge), 0)
			flying++
			go func() { wait(); done <- config }()
		}
		if flying == 0 {
			return nil
		}
		config := <-done
		if flying--; l.ctx.Err() == nil {
			if err := l.tell(config); err != nil {
				return err
			}
		}
	}
}
