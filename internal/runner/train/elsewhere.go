package train

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/param"
)

// checkNotOfOtherTasks refuses a parameter that only other tasks take, and names those.
func checkNotOfOtherTasks(spec *sweepfile.Spec, chosen []*tasks.Task, optimizerParams []param.Def) error {
	for _, entry := range spec.AllEntries() {
		name := strings.ToLower(entry.Name)
		takers := tasksTaking(name, tasks.All)
		if takers == nil || tasksTaking(name, chosen) != nil || declares(optimizerParams, name) {
			continue
		}
		err := fmt.Errorf("no task of this sweep takes %s; it is for %s", name, words.List(takers))
		if name == tasks.Noise.Name {
			err = fmt.Errorf("%w, and that of generated data goes under [data]", err)
		}
		return spec.BlameParameter(err, name)
	}
	return nil
}

// tasksTaking returns the names of the tasks that have a parameter.
func tasksTaking(name string, among []*tasks.Task) []string {
	var takers []string
	for _, task := range among {
		if declares(task.Params, name) || declares(task.OptionalParams(), name) {
			takers = append(takers, task.Name)
		}
	}
	return takers
}

// declares also looks among the parameters that a choice opens.
func declares(defs []param.Def, name string) bool {
	opens := func(choice param.Choice) bool { return declares(choice.Params, name) }
	return slices.ContainsFunc(defs, func(def param.Def) bool {
		return def.Name == name || slices.ContainsFunc(def.Choices, opens)
	})
}
