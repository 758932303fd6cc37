package configfile

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sweep/sweep/internal/support/scalar"
)

// A yamlDocument is kept as nodes, so that all else keeps its order, tags and spelling. Readers of YAML disagree on
// what 1e-3 or no means, so decoding and encoding a value could change it.
type yamlDocument struct{ root *yaml.Node }

func parseYAML(text []byte) (document, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var file, second yaml.Node
	err := decoder.Decode(&file)
	if errors.Is(err, io.EOF) {
		return yamlDocument{root: &yaml.Node{Kind: yaml.MappingNode}}, nil
	}
	if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return nil, errors.New("it holds several documents, and only one can be a config")
	}
	var checked any
	if err := file.Decode(&checked); err != nil { // such as a key that is given twice, or an anchor within itself
		return nil, err
	}
	untagMerges(&file)
	return yamlDocument{root: file.Content[0]}, nil
}

const mergeKey = "<<"

// untagMerges keeps the encoder from writing each << as "!!merge <<".
func untagMerges(node *yaml.Node) {
	if node.Tag == "!!merge" {
		node.Tag = ""
	}
	for _, inner := range node.Content {
		untagMerges(inner)
	}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// ownChild returns what a mapping or list itself holds under a part of a path, or nil.
func ownChild(node *yaml.Node, part string) *yaml.Node {
	if index, ok := indexIn(len(node.Content), part); ok && node.Kind == yaml.SequenceNode {
		return node.Content[index]
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == part {
			return node.Content[i+1]
		}
	}
	return nil
}

// child also looks in the mappings that are merged into this one.
func child(node *yaml.Node, part string) *yaml.Node {
	node = resolve(node)
	own := ownChild(node, part)
	merged := ownChild(node, mergeKey)
	if own != nil || merged == nil {
		return own
	}
	sources := []*yaml.Node{merged}
	if merged.Kind == yaml.SequenceNode {
		sources = merged.Content
	}
	for _, source := range sources {
		if found := child(source, part); found != nil {
			return found
		}
	}
	return nil
}

func (d yamlDocument) has(path []string) bool {
	node := d.root
	for _, part := range path {
		node = child(node, part)
		if node == nil {
			return false
		}
	}
	return true
}

func (d yamlDocument) set(path []string, value any) error {
	node := d.root
	for _, part := range path {
		if node.Kind == yaml.AliasNode { // the anchor's other users keep their values
			*node = *copyOf(node.Alias)
		}
		if node.ShortTag() == "!!null" {
			*node = yaml.Node{Kind: yaml.MappingNode, Anchor: node.Anchor}
		}
		next := ownChild(node, part)
		if next == nil && node.Kind != yaml.MappingNode {
			return errNoTable
		}
		if next == nil {
			next = addKey(node, part)
		}
		node = next
	}
	anchor := node.Anchor // those that refer to the value follow it
	*node = *yamlNode(value)
	node.Anchor = anchor
	return nil
}

// addKey gives a mapping a key of its own, with the value that it has inherited, if any.
func addKey(mapping *yaml.Node, key string) *yaml.Node {
	value := &yaml.Node{Kind: yaml.MappingNode}
	if inherited := child(mapping, key); inherited != nil {
		value = copyOf(inherited)
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key}, value)
	return value
}

// copyOf leaves anchors to the original.
func copyOf(node *yaml.Node) *yaml.Node {
	copied := *node
	copied.Anchor = ""
	copied.Content = slices.Clone(node.Content)
	for i, inner := range copied.Content {
		copied.Content[i] = copyOf(inner)
	}
	return &copied
}

// yamlNode spells a value so that YAML 1.1 and 1.2 read the same: text is quoted, and 1e-05 is 1.0e-05.
func yamlNode(value any) *yaml.Node {
	switch value := value.(type) {
	case string:
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: value}
	case scalar.List:
		list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range value.Items() {
			list.Content = append(list.Content, yamlNode(item))
		}
		return list
	}
	text := scalar.Literal(value)
	if _, isNumber := value.(float64); isNumber && !strings.Contains(text, ".") {
		text = strings.Replace(text, "e", ".0e", 1)
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

func (d yamlDocument) encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(d.root), encoder.Close())
	return text.Bytes(), err
}
