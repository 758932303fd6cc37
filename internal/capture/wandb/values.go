package wandb

import (
	"bytes"
	"encoding/json"
	"math"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

type object = map[string]any

// nonFinite holds the words that the client writes for numbers that JSON lacks, with quotes or without.
var nonFinite = map[string]float64{"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1)}

// decode reads the client's JSON. Numbers keep their digits, as json.Number.
func decode(text string, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(scalar.QuoteNonFinite(text)))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// flatten visits the values of nested objects under dotted names. It leaves out images, histograms and other media.
func flatten(prefix string, fields object, visit func(name string, value any)) {
	for name, value := range fields {
		child, isObject := value.(object)
		if !isObject {
			visit(prefix+name, value)
		} else if child["_type"] == nil {
			flatten(prefix+name+".", child, visit)
		}
	}
}

// numbers returns the numbers in a row of the history, or in the summary.
func numbers(fields object) map[string]float64 {
	found := make(map[string]float64, len(fields))
	flatten("", fields, func(name string, value any) {
		switch value := value.(type) {
		case json.Number:
			found[name], _ = value.Float64() // a whole number out of range becomes infinite
		case string:
			if x, ok := nonFinite[value]; ok {
				found[name] = x
			}
		}
	})
	return found
}

// toParams returns a config as parameters. A list becomes its JSON text, and None is left out.
func toParams(config object) param.Values {
	params := param.Values{}
	flatten("", config, func(name string, value any) {
		switch value := value.(type) {
		case json.Number:
			params[name] = scalar.FromText(value.String())
		case string, bool:
			params[name] = value
		case []any:
			text, _ := json.Marshal(value) // it came from JSON
			params[name] = string(text)
		}
	})
	return params
}
