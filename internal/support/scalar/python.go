package scalar

import "strings"

// Null is the text that stands for None where a value goes to Python, since a parameter always has a value.
const Null = "null"

// Python writes a value as Python's str does.
func Python(value any) string {
	if text, isText := value.(string); isText && text != Null {
		return text
	}
	return Repr(value)
}

var pythonEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// Repr writes a value as a literal of Python.
func Repr(value any) string {
	switch value {
	case Null:
		return "None"
	case true:
		return "True"
	case false:
		return "False"
	}
	switch value := value.(type) {
	case string:
		return "'" + pythonEscapes.Replace(value) + "'"
	case List:
		var items []string
		for _, item := range value.Items() {
			items = append(items, Repr(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return Literal(value)
}

// JSON is Literal, but writes Null as JSON's null.
func JSON(value any) string {
	if value == Null {
		return Null
	}
	return Literal(value)
}
