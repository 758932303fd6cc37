package configfile

import (
	"strconv"

	"github.com/pelletier/go-toml/v2"

	"github.com/sweep/sweep/internal/support/scalar"
)

type tomlDocument map[string]any

func parseTOML(text []byte) (document, error) {
	values := map[string]any{}
	err := toml.Unmarshal(text, &values)
	return tomlDocument(values), err
}

// tomlChild returns what a table or list holds under a part of a path, or nil.
func tomlChild(node any, part string) any {
	if table, isTable := node.(map[string]any); isTable {
		return table[part]
	}
	list, _ := node.([]any)
	if index, ok := indexIn(len(list), part); ok {
		return list[index]
	}
	return nil
}

func (d tomlDocument) has(path []string) bool {
	var node any = map[string]any(d)
	for _, part := range path {
		node = tomlChild(node, part)
	}
	return node != nil
}

func (d tomlDocument) set(path []string, value any) error {
	_, err := withValue(map[string]any(d), path, tomlValue(value))
	return err
}

// tomlValue makes an integer of a whole number that is written as one.
func tomlValue(value any) any {
	switch value := value.(type) {
	case scalar.List:
		items := value.Items()
		for i, item := range items {
			items[i] = tomlValue(item)
		}
		return items
	case float64:
		if n, err := strconv.ParseInt(scalar.Literal(value), 10, 64); err == nil {
			return n
		}
	}
	return value
}

// withValue returns the node with the value set at a path within it.
func withValue(node any, path []string, value any) (any, error) {
	if len(path) == 0 {
		return value, nil
	}
	if node == nil {
		node = map[string]any{}
	}
	inner, err := withValue(tomlChild(node, path[0]), path[1:], value)
	if err != nil {
		return nil, err
	}
	if table, isTable := node.(map[string]any); isTable {
		table[path[0]] = inner
		return table, nil
	}
	list, _ := node.([]any)
	index, ok := indexIn(len(list), path[0])
	if !ok {
		return nil, errNoTable
	}
	list[index] = inner
	return list, nil
}

func (d tomlDocument) encode() ([]byte, error) { return toml.Marshal(map[string]any(d)) }
