package sweepfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// A Task is what a runner says of one task before its space is built.
type Task struct {
	Name string
	// Params declares what the task takes. If it is nil, the task takes exactly what the file gives.
	Params []param.Def
	// Optional declares what it takes only if the file names it. A misspelt name may mean one of these.
	Optional []param.Def
	Seedless bool
}

// A TaskSpace is what the file asks of one task.
type TaskSpace struct {
	Task  string
	Space *space.Space
	// Listed holds the configs of [[configs]], each as a branch without axes. They need not lie in the space.
	Listed   []*space.Branch
	Seeds    []int64
	Seedless bool
	// MaxConfigs is an upper bound, since rounding may merge points of a range. It includes the listed configs.
	MaxConfigs int
}

// Label returns the Task of a program or function.
func (s *Spec) Label() Task {
	if len(s.Tasks) > 0 {
		return Task{Name: s.Tasks[0]}
	}
	return Task{Name: s.Name}
}

// Spaces builds each task's space, and checks that every parameter in the file applies to some config.
func (s *Spec) Spaces(tasks ...Task) ([]TaskSpace, error) {
	var spaces []TaskSpace
	used := map[*Entry]bool{}
	runs := 0.0
	for _, task := range tasks {
		built, err := newBuilder(s, task, used).build()
		if err != nil {
			return nil, err
		}
		listed, err := s.listedConfigs(task, used)
		if err != nil {
			return nil, err
		}
		seeds := s.Seeds
		if task.Seedless {
			seeds = []int64{0}
		}
		configs := float64(len(listed)) + s.searchedConfigs(built)
		if s.IsOpenEnded() {
			configs = min(configs, float64(MaxRuns/len(tasks)/len(seeds)))
		}
		runs += configs * float64(len(seeds))
		spaces = append(spaces, TaskSpace{
			Task: task.Name, Space: built, Listed: listed, Seeds: seeds, Seedless: task.Seedless,
			MaxConfigs: int(min(configs, MaxRuns)),
		})
	}
	for _, entry := range s.AllEntries() {
		if !used[entry] {
			return nil, s.whyUnused(entry, declaredNames(tasks))
		}
	}
	if runs > MaxRuns {
		return nil, s.tooManyRuns(runs)
	}
	return spaces, nil
}

// searchedConfigs is how many configs the search may take from a space.
func (s *Spec) searchedConfigs(built *space.Space) float64 {
	size := built.Size()
	switch {
	case s.Listed != nil && size == 1: // the space only holds what the listed configs share
		return 0
	case s.Trials > 0:
		return min(size, float64(s.Trials))
	}
	return size
}

func (s *Spec) tooManyRuns(runs float64) error {
	count := fmt.Sprintf("%.3g", runs)
	if runs < 1e15 {
		count = words.Number(int64(runs))
	}
	err := fmt.Errorf("the sweep has %s runs, more than the limit of %s; "+
		"use fewer values, or another method with trials", count, words.Number(MaxRuns))
	return s.Blame(err, "params")
}

func declaredNames(tasks []Task) []string {
	var names []string
	for _, task := range tasks {
		for _, def := range param.Flatten(slices.Concat(task.Params, task.Optional)) {
			names = append(names, def.Name)
		}
	}
	return lists.Distinct(names)
}

func (s *Spec) whyUnused(entry *Entry, declared []string) error {
	isDeclared := func(name string) bool {
		return declared == nil || slices.Contains(declared, strings.ToLower(name))
	}
	var err error
	switch when := entry.When; {
	case when != nil && !isDeclared(when.Name):
		return s.Blame(words.Unknown("parameter", when.Name, declared), when.key...)
	case !isDeclared(entry.Name) && slices.Contains(oftenMisplaced, entry.Name):
		err = fmt.Errorf("%s is not a parameter; move it above the first [table]", entry.Name)
	case !isDeclared(entry.Name):
		err = words.Unknown("parameter", entry.Name, declared)
	case when != nil:
		err = fmt.Errorf("no config has %s = %s and takes %s", when.Name, when.Value, entry.Name)
	default:
		err = fmt.Errorf("no optimizer, schedule or task of this sweep takes %s; "+
			"`sweep info` lists what each takes", entry.Name)
	}
	return s.Blame(err, entry.key...)
}
