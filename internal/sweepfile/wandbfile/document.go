package wandbfile

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
)

// Aliases let a small file stand for a huge one, or hold itself.
const (
	maxNodes = 1_000_000
	maxDepth = 64
)

// A document is a YAML file. It keeps the first mistake found in it.
type document struct {
	path  string
	nodes int
	err   error
}

// A node is a YAML value without aliases. Its line is that of its key.
type node struct {
	document *document
	key      string
	line     int
	yaml     *yaml.Node
	children []*node // of a list or a table
}

func readDocument(path string, text []byte) (*node, error) {
	var file yaml.Node
	if err := yaml.Unmarshal(text, &file); err != nil {
		return nil, syntaxError(path, err)
	}
	if len(file.Content) == 0 || file.Content[0].Kind != yaml.MappingNode {
		return nil, input.Errorf("%s: a W&B sweep file has keys such as program, method and parameters", path)
	}
	d := &document{path: path}
	root := d.expand(file.Content[0], "the file", file.Content[0].Line, 0)
	return root, d.err
}

var lineOfError = words.Pattern(`^yaml: line (\d+): (.*)`)

func syntaxError(path string, err error) error {
	if match := lineOfError().FindStringSubmatch(err.Error()); match != nil {
		return input.Errorf("%s:%s: not valid YAML: %s", path, match[1], match[2])
	}
	return input.Errorf("%s: not valid YAML: %w", path, err)
}

func (d *document) expand(value *yaml.Node, key string, line, depth int) *node {
	if value.Kind == yaml.AliasNode {
		value = value.Alias
	}
	n := &node{document: d, key: key, line: line, yaml: value}
	d.nodes++
	if d.nodes > maxNodes || depth > maxDepth {
		n.failf("the file exceeds the limit of %s values, or of %d levels", words.Number(maxNodes), maxDepth)
	}
	switch {
	case d.err != nil:
	case n.isList():
		for _, item := range value.Content {
			n.children = append(n.children, d.expand(item, key, item.Line, depth+1))
		}
	case n.isTable():
		n.expandTable(depth)
	}
	return n
}

// expandTable lets the last of two equal keys count, as W&B does. A key that << brings in gives way to any other.
func (n *node) expandTable(depth int) {
	var own, merged []*node
	for pair := range slices.Chunk(n.yaml.Content, 2) {
		child := n.document.expand(pair[1], pair[0].Value, pair[0].Line, depth+1)
		switch {
		case pair[0].ShortTag() != "!!merge":
			own = append(own, child)
		case child.isList():
			for _, table := range slices.Backward(child.children) {
				merged = append(merged, table.children...)
			}
		default:
			merged = append(merged, child.children...)
		}
	}
	places := map[string]int{}
	for _, child := range slices.Concat(merged, own) {
		if place, isTaken := places[child.key]; isTaken {
			n.children[place] = child
			continue
		}
		places[child.key] = len(n.children)
		n.children = append(n.children, child)
	}
}

func (n *node) isList() bool  { return n.yaml.Kind == yaml.SequenceNode }
func (n *node) isTable() bool { return n.yaml.Kind == yaml.MappingNode }
func (n *node) isNull() bool  { return n.yaml.ShortTag() == "!!null" }

func (n *node) failf(format string, args ...any) {
	if d := n.document; d.err == nil {
		d.err = input.Errorf("%s:%d: %w", d.path, n.line, fmt.Errorf(format, args...))
	}
}

// get returns the value of a key. If there is none, that is null and stands on the table's line.
func (n *node) get(key string) *node {
	if child := n.find(key); child != nil {
		return child
	}
	return &node{document: n.document, key: key, line: n.line, yaml: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}}
}

func (n *node) find(key string) *node {
	place := slices.IndexFunc(n.children, func(child *node) bool { return child.key == key })
	if place < 0 || !n.isTable() {
		return nil
	}
	return n.children[place]
}

// has reports whether a key has a value other than null.
func (n *node) has(key string) bool { return !n.get(key).isNull() }

// allow refuses anything but a table with some of the keys.
func (n *node) allow(keys ...string) {
	if !n.isTable() {
		n.failf("%s must hold keys, such as %s", n.key, keys[0])
		return
	}
	for _, child := range n.children {
		if !slices.Contains(keys, child.key) {
			child.failf("in %s: %w", n.key, words.Unknown("key", child.key, keys))
		}
	}
}

// refuse fails if the table has the key.
func (n *node) refuse(key, reason string) {
	if n.has(key) {
		n.get(key).failf("%s is not supported: %s", key, reason)
	}
}
