package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// A tomlFile knows where each key stands, and keeps the first mistake found in it.
type tomlFile struct {
	path  string
	lines map[string]place
	err   error
}

type place struct{ line, offset int }

func pathKey(key []string) string { return strings.ToLower(strings.Join(key, "\x00")) }

func (f *tomlFile) blame(err error, key []string) error {
	for ; len(key) > 0; key = key[:len(key)-1] {
		if at, ok := f.lines[pathKey(key)]; ok {
			return InputError{fmt.Errorf("%s:%d: %w", f.path, at.line, err)}
		}
	}
	return InputError{fmt.Errorf("%s: %w", f.path, err)}
}

func readTOML(path, text string) (*section, error) {
	document, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), []byte(text))
	root := &section{file: &tomlFile{path: path, lines: map[string]place{}}}
	if err == nil {
		err = toml.Unmarshal(document, &root.values)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		source := strings.Split(string(document), "\n")
		return nil, InputError{fmt.Errorf("%s:%d: not valid TOML (%s): %s", path, line,
			strings.TrimPrefix(err.Error(), "toml: "), words.Shorten(strings.TrimSpace(source[min(line, len(source))-1]), 80))}
	} else if err != nil {
		return nil, root.file.blame(err, nil)
	}
	root.file.findKeys(document)
	return root, nil
}

func (f *tomlFile) findKeys(document []byte) {
	at := place{line: 1}
	var visit func(node *unstable.Node, prefix []string) []string
	visit = func(node *unstable.Node, prefix []string) []string {
		path := slices.Clone(prefix)
		for keys := node.Key(); keys.Next(); {
			offset := max(at.offset, int(keys.Node().Raw.Offset))
			at = place{at.line + strings.Count(string(document[at.offset:offset]), "\n"), offset}
			// Nothing deeper than when.NAME.VALUE.PARAMETER.min means anything.
			if path = append(path, string(keys.Node().Data)); len(path) <= 5 && f.lines[pathKey(path)].line == 0 {
				f.lines[pathKey(path)] = at
			}
		}
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable && len(path) < 5 {
			for children := node.Value().Children(); children.Next(); {
				visit(children.Node(), path)
			}
		}
		return path[:min(len(path), 6)]
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset(document); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(node, table)
		} else {
			table = visit(node, nil)
		}
	}
}

// A section is one table of the file. Its getters note a mistake in the file and return a zero value.
type section struct {
	file   *tomlFile
	path   []string
	values map[string]any
}

func (s *section) pathTo(key string) []string { return append(slices.Clone(s.path), key) }

func (s *section) fail(key string, err error) {
	if s.file.err == nil && err != nil {
		s.file.err = s.file.blame(err, s.pathTo(key))
	}
}

func (s *section) failf(key, format string, args ...any) { s.fail(key, fmt.Errorf(format, args...)) }

// keys returns the keys in the file's order.
func (s *section) keys() []string {
	offsets := map[string]int{}
	for key := range s.values {
		offsets[key] = s.file.lines[pathKey(s.pathTo(key))].offset
	}
	return slices.SortedFunc(maps.Keys(s.values), func(a, b string) int { return cmp.Or(offsets[a]-offsets[b], cmp.Compare(a, b)) })
}

// allow refuses other keys than these, and takes these in any letter case.
func (s *section) allow(known ...string) {
	for _, key := range s.keys() {
		lower := strings.ToLower(key)
		switch {
		case !slices.Contains(known, lower):
			s.fail(key, words.Unknown("key", key, known))
		case lower != key && s.has(lower):
			s.failf(key, "%s is given twice", lower)
		}
		s.values[lower] = s.values[key]
	}
}

func (s *section) has(key string) bool { return s.values[key] != nil }

func (s *section) table(key string) *section {
	values, ok := s.values[key].(map[string]any)
	if !ok && s.has(key) {
		s.failf(key, "%s must be a table, as in [%s]", key, strings.Join(s.pathTo(key), "."))
	}
	return &section{s.file, s.pathTo(key), values}
}

// scalar turns a TOML value into one of param.Values.
func (s *section) scalar(key string, value any) any {
	switch value := value.(type) {
	case []any, map[string]any:
		s.failf(key, "%s holds a list or table where one number, word or truth value belongs", key)
		return ""
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			s.failf(key, "%s must be finite", key)
			return 0.0
		}
		return value + 0
	case int64:
		return scalar.FromText(fmt.Sprint(value))
	case string, bool:
		return value
	}
	return fmt.Sprint(value) // a date
}

// list returns a key's values. One value stands for a list of one.
func (s *section) list(key string) []any {
	items, ok := s.values[key].([]any)
	if !ok && s.has(key) {
		items = []any{s.values[key]}
	}
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = s.scalar(key, item)
	}
	return values
}

func (s *section) texts(key string) (texts []string) {
	for _, value := range s.list(key) {
		texts = append(texts, scalar.Text(value))
	}
	return texts
}

func (s *section) notEmpty(key string) {
	if items, ok := s.values[key].([]any); ok && len(items) == 0 {
		s.failf(key, "%s is an empty list; give it a value or remove it", key)
	}
}

func (s *section) text(key string) string {
	if !s.has(key) {
		return ""
	}
	return scalar.Text(s.scalar(key, s.values[key]))
}

func (s *section) value(def param.Def) any {
	if !s.has(def.Name) {
		return def.Default
	}
	value, err := def.Parse(s.scalar(def.Name, s.values[def.Name]))
	if err != nil {
		s.fail(def.Name, err)
		return def.Default
	}
	return value
}

func (s *section) number(key string, valid param.Interval, otherwise float64) float64 {
	return s.value(param.Def{Name: key, Numbers: valid, Default: otherwise}).(float64)
}

func (s *section) truth(key string, otherwise bool) bool {
	return s.value(param.Def{Name: key, Default: otherwise}).(bool)
}

// distinct drops repeated values, and keeps the order.
func distinct[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	return slices.DeleteFunc(values, func(value T) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}
