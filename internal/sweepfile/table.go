package sweepfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// A table is one TOML table. On a mistake, its getters note that in the document and return a harmless value.
type table struct {
	document *document
	key      []string
	values   map[string]any
}

func (t *table) fullKey(key string) []string { return append(slices.Clone(t.key), key) }

// fail notes a mistake, unless err is nil or there was an earlier one.
func (t *table) fail(key string, err error) {
	if t.document.err == nil && err != nil {
		t.document.err = t.document.blame(err, t.fullKey(key))
	}
}

func (t *table) failf(key, format string, args ...any) { t.fail(key, fmt.Errorf(format, args...)) }

// keys returns the keys in the file's order.
func (t *table) keys() []string {
	offsets := map[string]int{}
	for key := range t.values {
		offsets[key] = t.document.positions[joinKey(t.fullKey(key))].offset
	}
	return slices.SortedFunc(maps.Keys(t.values), func(a, b string) int {
		return cmp.Or(cmp.Compare(offsets[a], offsets[b]), cmp.Compare(a, b))
	})
}

// allow refuses other keys than these, and takes these in any letter case.
func (t *table) allow(known ...string) {
	for _, key := range t.keys() {
		lower := strings.ToLower(key)
		switch {
		case !slices.Contains(known, lower) && len(t.key) == 0:
			t.failf(key, "%w (a parameter goes under [params])", words.Unknown("key", key, known))
		case !slices.Contains(known, lower):
			t.fail(key, words.Unknown("key", key, known))
		case lower != key && t.has(lower):
			t.failf(key, "%s is given twice", lower)
		}
		value := t.values[key]
		delete(t.values, key)
		t.values[lower] = value
	}
}

// refuse fails for each of the keys that is given. The reason follows the key's name.
func (t *table) refuse(reason string, keys ...string) {
	for _, key := range keys {
		if t.has(key) {
			t.failf(key, "%s %s", key, reason)
		}
	}
}

func (t *table) has(key string) bool { return t.values[key] != nil }

func (t *table) isList(key string) bool {
	_, ok := t.values[key].([]any)
	return ok
}

func (t *table) isTable(key string) bool {
	_, ok := t.values[key].(map[string]any)
	return ok
}

func (t *table) table(key string) *table {
	values, ok := t.values[key].(map[string]any)
	if !ok && t.has(key) {
		t.failf(key, "%s must be a table, as in [%s]", key, strings.Join(t.fullKey(key), "."))
	}
	return &table{document: t.document, key: t.fullKey(key), values: values}
}

// scalar turns a TOML value into one of param.Values.
func (t *table) scalar(key string, value any) any {
	switch value := value.(type) {
	case []any, map[string]any:
		t.failf(key, "%s holds a list or table where one number, word or truth value belongs", key)
		return ""
	case float64:
		if !scalar.Finite(value) {
			t.failf(key, "%s must be finite", key)
			return 0.0
		}
		return value + 0 // -0 and 0 are one value
	case int64:
		return scalar.FromText(fmt.Sprint(value))
	case string, bool:
		return value
	}
	return fmt.Sprint(value) // a date
}

// items returns a key's TOML values. One value stands for a list of one.
func (t *table) items(key string) []any {
	items, ok := t.values[key].([]any)
	if !ok && t.has(key) {
		return []any{t.values[key]}
	}
	return items
}

// list returns a key's numbers, words and truth values.
func (t *table) list(key string) []any {
	items := t.items(key)
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = t.scalar(key, item)
	}
	return values
}

func (t *table) texts(key string) []string {
	var texts []string
	for _, value := range t.list(key) {
		texts = append(texts, scalar.Text(value))
	}
	return texts
}

func (t *table) notEmpty(key string) {
	if items, ok := t.values[key].([]any); ok && len(items) == 0 {
		t.failf(key, "%s is an empty list; give it a value or remove it", key)
	}
}

func (t *table) text(key string) string {
	if !t.has(key) {
		return ""
	}
	return scalar.Text(t.scalar(key, t.values[key]))
}

func (t *table) value(def param.Def) any {
	if !t.has(def.Name) {
		return def.Default
	}
	value, err := def.Parse(t.scalar(def.Name, t.values[def.Name]))
	if err != nil {
		t.fail(def.Name, err)
		return def.Default
	}
	return value
}

func (t *table) number(key string, valid param.Interval, otherwise float64) float64 {
	return t.value(param.Def{Name: key, Numbers: valid, Default: otherwise}).(float64)
}

func (t *table) truth(key string, otherwise bool) bool {
	return t.value(param.Def{Name: key, Default: otherwise}).(bool)
}

// word returns one of the choices, or "" if the key is not given.
func (t *table) word(key string, choices ...string) string {
	def := param.Def{Name: key, Default: ""}
	for _, name := range choices {
		def.Choices = append(def.Choices, param.Choice{Name: name})
	}
	return t.value(def).(string)
}
