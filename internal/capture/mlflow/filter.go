package mlflow

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// This file reads MLflow's search syntax. What it does not know for certain, it refuses.

// The kinds of field.
const (
	attributeField = "attribute"
	metricField    = "metric"
	paramField     = "param"
	tagField       = "tag"
)

var fieldKinds = map[string]string{
	"": attributeField, "attribute": attributeField, "attributes": attributeField,
	"attr": attributeField, "run": attributeField,
	"metric": metricField, "metrics": metricField,
	"param": paramField, "params": paramField, "parameter": paramField, "parameters": paramField,
	"tag": tagField, "tags": tagField,
}

// A field is something of a run, experiment or model that can be searched by.
type field struct {
	kind, name string
	numeric    bool
}

// A schema says which fields can be searched by.
type schema struct {
	kinds      []string          // besides attributes
	attributes map[string]string // from each spelling to its name in the answers
	numeric    []string          // those of the attributes that are numbers
}

// A searchable returns the value of a field: a float64, a string, or nil if it has none.
type searchable func(field) any

const (
	quoted       = `'[^']*'|"[^"]*"`
	fieldPattern = `(?:(\w+)\.)?("[^"]+"|` + "`[^`]+`" + `|[\w./-]+)`
	listPattern  = `\(\s*(?:` + quoted + `)(?:\s*,\s*(?:` + quoted + `))*\s*,?\s*\)`
)

var (
	conditionPattern = words.Pattern(`(?i)^` + fieldPattern + `\s*(<=|>=|!=|=|<|>|\bi?like\b|\b(?:not\s+)?in\b)\s*` +
		`(` + quoted + `|` + listPattern + `|[-+]?[\d.]+(?:e[-+]?\d+)?)(?:\s+and\s+|$)`)
	orderPattern  = words.Pattern(`(?i)^\s*` + fieldPattern + `(?:\s+(asc|desc))?\s*$`)
	quotedPattern = words.Pattern(quoted)
)

func unquote(text string) string {
	if strings.ContainsAny(text[:1], "'\"`") {
		return text[1 : len(text)-1]
	}
	return text
}

func (s schema) field(prefix, name string) (field, error) {
	f := field{kind: fieldKinds[prefix], name: unquote(name)}
	if slices.Contains(s.kinds, f.kind) {
		f.numeric = f.kind == metricField
		return f, nil
	}
	f.name = s.attributes[f.name]
	if f.kind != attributeField || f.name == "" {
		return field{}, invalid("cannot search by %s; write an attribute, or the kind (%s), a dot and the key",
			strings.TrimPrefix(prefix+"."+name, "."), strings.Join(s.kinds, ", "))
	}
	f.numeric = slices.Contains(s.numeric, f.name)
	return f, nil
}

type condition struct {
	field field
	holds func(value any) bool
}

// A filter is conditions that must all hold. None holds for a field that is missing.
type filter []condition

func (f filter) matches(item searchable) bool {
	for _, c := range f {
		value := item(c.field)
		if value == nil || !c.holds(value) {
			return false
		}
	}
	return true
}

func (s schema) parseFilter(text string) (filter, error) {
	var conditions filter
	rest := strings.TrimSpace(text)
	for rest != "" {
		match := conditionPattern().FindStringSubmatch(rest)
		if match == nil {
			return nil, invalid("sweep searches by comparisons, LIKE, ILIKE and IN, joined by \"and\", "+
				"and cannot read %q; `sweep sql` can do more", rest)
		}
		f, err := s.field(match[1], match[2])
		if err != nil {
			return nil, err
		}
		operator := strings.ToUpper(strings.Join(strings.Fields(match[3]), " "))
		c := condition{field: f, holds: textTest(operator, match[4])}
		if f.numeric {
			c.holds = numberTest(operator, match[4])
		}
		if c.holds == nil {
			return nil, invalid("cannot search by %q: metrics and times compare with numbers, and all else "+
				"with quoted text by =, !=, LIKE, ILIKE or IN; `sweep sql` can do more", match[0])
		}
		conditions = append(conditions, c)
		rest = rest[len(match[0]):]
	}
	return conditions, nil
}

var numberComparisons = map[string]func(x, y float64) bool{
	"=":  func(x, y float64) bool { return x == y },
	"!=": func(x, y float64) bool { return x != y },
	"<":  func(x, y float64) bool { return x < y },
	"<=": func(x, y float64) bool { return x <= y },
	">":  func(x, y float64) bool { return x > y },
	">=": func(x, y float64) bool { return x >= y },
}

// numberTest returns nil if the operator or the operand is not for numbers.
func numberTest(operator, operand string) func(any) bool {
	compare := numberComparisons[operator]
	y, err := strconv.ParseFloat(operand, 64)
	if compare == nil || err != nil {
		return nil
	}
	return func(value any) bool { return compare(value.(float64), y) }
}

// textTest returns nil if the operator or the operand is not for text.
func textTest(operator, operand string) func(any) bool {
	var texts []string
	for _, text := range quotedPattern().FindAllString(operand, -1) {
		texts = append(texts, unquote(text))
	}
	takesList := strings.HasSuffix(operator, "IN")
	if len(texts) == 0 || takesList != strings.HasPrefix(operand, "(") {
		return nil
	}
	switch operator {
	case "=", "IN":
		return func(value any) bool { return slices.Contains(texts, value.(string)) }
	case "!=", "NOT IN":
		return func(value any) bool { return !slices.Contains(texts, value.(string)) }
	case "LIKE":
		return likeTest("(?s)", texts[0])
	case "ILIKE":
		return likeTest("(?si)", texts[0])
	}
	return nil
}

func likeTest(flags, pattern string) func(any) bool {
	wildcards := strings.NewReplacer("%", ".*", "_", ".")
	expression, err := regexp.Compile(flags + "^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$")
	if err != nil {
		return nil
	}
	return func(value any) bool { return expression.MatchString(value.(string)) }
}
