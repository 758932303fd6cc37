package sweepfile

import (
	"fmt"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/space"
)

var bareKey = words.Pattern(`^[\w-]+$`)

// KeyText writes a name as the key of a sweep file.
func KeyText(name string) string {
	if bareKey().MatchString(name) {
		return name
	}
	return scalar.Literal(name)
}

// AxisText writes an axis's values as a sweep file does.
func AxisText(axis space.Axis) string {
	if axis.Range != nil {
		return rangeText(*axis.Range)
	}
	var literals []string
	for _, value := range axis.Values {
		literals = append(literals, scalar.Literal(value))
	}
	return "[" + strings.Join(literals, ", ") + "]"
}

func rangeText(r space.Range) string {
	text := fmt.Sprintf("{ min = %s, max = %s", scalar.Literal(r.Min), scalar.Literal(r.Max))
	switch r.Scale {
	case space.Log:
		text += ", log = true"
	case space.LogOfRest:
		text += `, log = "1-x"`
	}
	if r.Whole {
		text += ", int = true"
	}
	if r.Count != 0 {
		text += ", count = " + scalar.Literal(r.Count)
	}
	if r.Step != 0 {
		text += ", step = " + scalar.Literal(r.Step)
	}
	return text + " }"
}

// ValueText writes the one value of a parameter. A list is put in another, or its items would be the values.
func ValueText(value any) string {
	if list, isList := value.(scalar.List); isList {
		return "[" + string(list) + "]"
	}
	return scalar.Literal(value)
}
