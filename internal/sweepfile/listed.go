package sweepfile

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// This file deals with [[configs]]: the configs that a file lists one by one.

const maxListed = 10_000

// listedKey is the key under which the lines of the i-th listed config are found.
func listedKey(i int) []string { return []string{"configs", strconv.Itoa(i)} }

func parseListed(root *table) [][]*Entry {
	if !root.has("configs") {
		return nil
	}
	const mustBeTables = "configs must be a list of tables, each under its own [[configs]]"
	items, _ := root.values["configs"].([]any)
	if len(items) == 0 {
		root.failf("configs", mustBeTables)
	}
	if len(items) > maxListed {
		root.failf("configs", "there are more [[configs]] than the limit of %s", words.Number(maxListed))
		return nil
	}
	var listed [][]*Entry
	for i, item := range items {
		values, ok := item.(map[string]any)
		if !ok {
			root.failf("configs", mustBeTables)
		}
		entries := appendEntries(nil, &table{document: root.document, key: listedKey(i), values: values}, "", nil)
		for _, entry := range entries {
			entry.parseList()
			if len(entry.Values) != 1 && root.document.err == nil {
				err := fmt.Errorf("a config has one value of %s; lists and ranges go under [params], "+
					"and a list that is one value is written as [[64, 64]]", entry.Name)
				root.document.err = root.document.blame(err, entry.key)
			}
		}
		listed = append(listed, entries)
	}
	return listed
}

// findListedKeys notes the lines of each [[configs]] table apart, though their keys are the same.
func findListedKeys(d *document, text string) {
	finder := keyFinder{source: []byte(text), positions: d.positions, numbers: d.numbers, at: position{line: 1}}
	var parser unstable.Parser
	var heading []string // nil outside those tables
	count := 0
	parser.Reset(finder.source)
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			if heading != nil {
				finder.visit(node, heading)
			}
			continue
		}
		heading = nil
		if key := finder.visit(node, nil); node.Kind == unstable.ArrayTable && joinKey(key) == "configs" {
			heading = listedKey(count)
			d.positions[joinKey(heading)] = finder.at
			count++
		}
	}
}

// AllEntries returns the parameters of [params], of the [when] tables and of the listed configs.
func (s *Spec) AllEntries() []*Entry { return slices.Concat(s.Entries, slices.Concat(s.Listed...)) }

// listedConfigs returns the listed configs of a task, each once. What one leaves out comes from the rest of the file.
func (s *Spec) listedConfigs(task Task, used map[*Entry]bool) ([]*space.Branch, error) {
	var configs []*space.Branch
	seen := map[string]bool{}
	for i, entries := range s.Listed {
		narrowed := *s
		narrowed.Entries = slices.Concat(s.Entries, entries)
		built, err := newBuilder(&narrowed, task, used).build()
		if err != nil {
			return nil, err
		}
		if name := firstVarying(built); name != "" {
			return nil, s.Blame(fmt.Errorf("this config needs a value of %s, since that varies", name), listedKey(i)...)
		}
		config := built.Branches[0]
		if params := config.Fixed.JSON(); !seen[params] {
			seen[params] = true
			configs = append(configs, config)
		}
	}
	return configs, nil
}

// firstVarying returns a parameter that has several values in a space, or "" if the space is one config.
func firstVarying(built *space.Space) string {
	first := built.Branches[0]
	if len(built.Branches) == 1 {
		if len(first.Axes) == 0 {
			return ""
		}
		return first.Axes[0].Name
	}
	return firstDifference(first.Fixed, built.Branches[1].Fixed)
}

// firstDifference returns a parameter that both configs have, with different values. The optimizer comes first, since
// it decides the defaults of others.
func firstDifference(a, b param.Values) string {
	for _, name := range slices.Concat([]string{"optimizer"}, a.Names()) {
		if a[name] != nil && b[name] != nil && a[name] != b[name] {
			return name
		}
	}
	return ""
}
