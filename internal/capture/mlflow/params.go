package mlflow

import (
	"maps"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// Clients send parameters as text. They are stored as values, so that SQL can compare numbers as numbers.
// Where the value would be written otherwise, as 1.0 is written 1, a tag keeps the spelling.

const (
	ownTagPrefix      = "sweep.mlflow." // clients do not see these
	spellingTagPrefix = ownTagPrefix + "spelling."
)

// notANumber matches what Python would not print for one: a version such as 3.10, or a hash such as 1234e56.
var notANumber = words.Pattern(`^[1-9]\d*\.[1-9]0$|^\d{2,}[eE]\d+$|^\d[eE]\d{3,}$`)

func fromPython(text string) any {
	if text == "True" || text == "False" {
		return text == "True"
	}
	if notANumber().MatchString(text) {
		return text
	}
	return scalar.FromText(text)
}

func pythonText(value any) string {
	switch value {
	case true:
		return "True"
	case false:
		return "False"
	}
	return scalar.Text(value)
}

// toStored returns parameters and tags as the database holds them.
func toStored(params, tags map[string]string) (param.Values, map[string]string) {
	values := param.Values{}
	storedTags := map[string]string{}
	maps.Copy(storedTags, tags)
	for name, text := range params {
		values[name] = fromPython(text)
		if pythonText(values[name]) != text {
			storedTags[spellingTagPrefix+name] = text
		}
	}
	return values, storedTags
}

// fromStored reverses toStored.
func fromStored(values param.Values, storedTags map[string]string) (params, tags map[string]string) {
	params = map[string]string{}
	for name, value := range values {
		params[name] = pythonText(value)
		// The value of a flag or a sweep file goes before a logged one.
		if text, ok := storedTags[spellingTagPrefix+name]; ok && fromPython(text) == value {
			params[name] = text
		}
	}
	tags = maps.Clone(storedTags)
	maps.DeleteFunc(tags, func(name, _ string) bool { return strings.HasPrefix(name, ownTagPrefix) })
	return params, tags
}
