package configfile

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/sweep/sweep/internal/support/scalar"
)

// A jsonDocument is edited in place, so that all else keeps its order and spelling.
type jsonDocument struct{ text []byte }

func parseJSON(text []byte) (document, error) {
	var checked map[string]json.RawMessage
	return &jsonDocument{text: text}, json.Unmarshal(text, &checked)
}

func jsonPath(path []string) string {
	parts := make([]string, len(path))
	for i, part := range path {
		parts[i] = gjson.Escape(part)
	}
	return strings.Join(parts, ".")
}

func (d *jsonDocument) has(path []string) bool {
	return gjson.GetBytes(d.text, jsonPath(path)).Exists()
}

func (d *jsonDocument) set(path []string, value any) error {
	for depth := 1; depth < len(path); depth++ {
		parent := gjson.GetBytes(d.text, jsonPath(path[:depth]))
		if !parent.IsObject() && parent.Type != gjson.Null && !d.has(path[:depth+1]) {
			return errNoTable
		}
	}
	text, err := sjson.SetRawBytes(d.text, jsonPath(path), []byte(scalar.Literal(value)))
	d.text = text
	return err
}

func (d *jsonDocument) encode() ([]byte, error) { return d.text, nil }
