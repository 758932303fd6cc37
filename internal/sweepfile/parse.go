package sweepfile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/race"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/param"
)

var commonKeys = []string{
	"name", "task", "method", "trials", "search_seed", "seeds", "epochs", "updates", "metric", "goal", "at",
	"require", "params", "when", "data", "prune", "command", "slurm", "confirm", "configs", "budget",
}

// Parse reads the text of a sweep file. The path gives the default name, and the folder that other paths start from.
func Parse(path, text string) (*Spec, error) {
	if len(text) > MaxFileBytes {
		return nil, input.Errorf("%s: the sweep file is larger than the limit of %d MiB", path, MaxFileBytes>>20)
	}
	root, err := readDocument(path, text)
	if err != nil {
		return nil, err
	}
	root.allow(slices.Concat(commonKeys, programKeys)...)
	root.notEmpty("task")
	s := &Spec{
		Path:       path,
		Text:       text,
		Name:       cmp.Or(strings.TrimSpace(root.text("name")), strings.TrimSuffix(filepath.Base(path), ".toml")),
		Tasks:      lists.Distinct(root.texts("task")),
		Objectives: parseObjectives(root),
		Method:     cmp.Or(strings.ToLower(strings.TrimSpace(root.text("method"))), Grid),
		Trials:     int(root.number("trials", param.Integers(1, MaxRuns), 0)),
		SearchSeed: int64(root.number("search_seed", validSeeds, 0)),
		Budget:     parseBudget(root),
		Seeds:      parseSeeds(root),
		root:       root,
	}
	s.parsePrune(root)
	s.parseProgram(root)
	s.Entries = parseEntries(root)
	if root.has("configs") {
		findListedKeys(root.document, text)
	}
	s.Listed = parseListed(root)
	s.parseConfirm(root)
	s.Data = parseData(root.table("data"))
	s.Slurm = parseSlurm(root.table("slurm"))
	if root.document.err != nil {
		return nil, root.document.err
	}
	return s, nil
}

func (s *Spec) parseConfirm(root *table) {
	switch value := root.values["confirm"].(type) {
	case nil:
	case bool:
		s.Confirm = value
	case int64, float64:
		s.Confirm = true
		s.ConfirmRuns = int(root.number("confirm", param.Integers(race.MinRuns, MaxRuns), 0))
	default:
		root.failf("confirm", "confirm must be true, false or the most runs to spend")
	}
	if s.Confirm && root.document.err == nil {
		root.document.err = s.CheckSeeded()
	}
}

var validSeeds = param.Integers(0, 1<<53-1)

func parseSeeds(root *table) []int64 {
	var seeds []int64
	if !root.isList("seeds") {
		count := root.number("seeds", param.Integers(1, maxSeeds), 1)
		for seed := range int64(count) {
			seeds = append(seeds, seed)
		}
		return seeds
	}
	root.notEmpty("seeds")
	def := param.Def{Name: "a seed", Numbers: validSeeds}
	for _, value := range root.list("seeds") {
		seed, err := def.Parse(value)
		if err != nil {
			root.fail("seeds", err)
			return nil
		}
		seeds = append(seeds, int64(seed.(float64)))
	}
	slices.Sort(seeds)
	seeds = slices.Compact(seeds)
	if len(seeds) > maxSeeds {
		root.failf("seeds", "seeds lists more than the limit of %d", maxSeeds)
	}
	return seeds
}
