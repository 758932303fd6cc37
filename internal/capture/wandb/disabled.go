package wandb

import "github.com/sweep/sweep/internal/capture/inject"

// journalVariable turns on the hook in inject/python/_sweep_wandb.py.
const journalVariable = "SWEEP_WANDB_JOURNAL"

// watchDisabled lets a script that disables wandb read its parameters all the same. If the program has made no other
// wandb run by the time that stop is called, it tells the user.
func (s *Source) watchDisabled(p *program) (env []string, stop func()) {
	journal, env, err := s.hooks.Attach(journalVariable, p.run.Env)
	if err != nil { // a wandb that is not disabled needs no hook
		return nil, func() {}
	}
	return env, func() {
		disabled := false
		inject.Read(journal, func(struct{}) { disabled = true })
		if failure := journal.Close(); failure != "" {
			p.run.Announce("A disabled wandb may not have got the parameters: " + failure)
		}
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if disabled && len(p.runs) == 0 {
			p.run.Announce(`The script starts wandb with mode="disabled", so what it logs there is not recorded. ` +
				"Under sweep it can stay on: nothing is sent to W&B.")
		}
	}
}
