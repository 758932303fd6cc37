package printed

// folds is what a curve knows of the folds of a cross-validation that it runs through.
type folds struct {
	current    count
	firstSteps []int64
	// phases counts the phases of the current fold, and firstPhases those of the first.
	phases, firstPhases int
	phase               int
	// unnamed is set if the curve began before any fold was named.
	unnamed bool
	// repeated is set if the folds were gone through more than once, as a search does for each of its candidates.
	repeated bool
}

// noteFold is called when a step begins.
func (c *curve) noteFold(at position) {
	f := &c.folds
	fold := c.reader.run.fold
	switch {
	case !fold.has:
		f.unnamed = true
	case fold != f.current && len(f.firstSteps) < maxFolds:
		if len(f.firstSteps) == 1 {
			f.firstPhases = f.phases
		}
		f.firstSteps = append(f.firstSteps, c.step)
		f.phases = 1
	case at.phase != f.phase:
		f.phases++
	}
	f.repeated = f.repeated || fold.value < f.current.value
	f.current = fold
	f.phase = at.phase
}

// checkFolds doubts the mean over the folds if the curve also has values from before or after them.
func (c *curve) checkFolds() {
	f := &c.folds
	if f.repeated {
		c.setDoubt(rivalry(c.name+" goes through the folds more than once", c.last.text))
	}
	retrained := len(f.firstSteps) > 1 && f.phases > f.firstPhases
	if retrained || f.unnamed && len(f.firstSteps) > 0 && c.reader.run.folds > 1 {
		c.setDoubt(rivalry(c.name+" is reported both in folds and outside them", c.last.text))
	}
}
