package slurm

import "github.com/sweep/sweep/internal/engine"

// An earlierTask was submitted by a starting process that has since died. It may still wait or run.
type earlierTask struct {
	task task
}

// earlierTasks holds the earlier task of each run that has one, by its uid.
type earlierTasks map[string]*earlierTask

// findEarlierTasks reads the orders in the spool. It leaves out those that prune by another rule.
func findEarlierTasks(s spool, rule string) earlierTasks {
	found := earlierTasks{}
	for _, t := range s.tasks() {
		o, err := t.readOrder()
		if err != nil || o.Rule != rule {
			continue
		}
		earlier := &earlierTask{task: t}
		for _, run := range o.pendingRuns() {
			found[run.UID] = earlier
		}
	}
	return found
}

// of returns the task that already has the attempt's run, or nil.
func (e earlierTasks) of(a *engine.Attempt) *earlierTask {
	return e[a.UID]
}

// regroup returns one job for each earlier task that has some of the attempts, and the attempts that are left.
func (e earlierTasks) regroup(attempts []*engine.Attempt) (jobs [][]*engine.Attempt, rest []*engine.Attempt) {
	jobOf := map[*earlierTask]int{}
	for _, a := range attempts {
		earlier := e.of(a)
		if earlier == nil {
			rest = append(rest, a)
			continue
		}
		index, seen := jobOf[earlier]
		if !seen {
			index = len(jobs)
			jobOf[earlier] = index
			jobs = append(jobs, nil)
		}
		jobs[index] = append(jobs[index], a)
	}
	return jobs, rest
}
