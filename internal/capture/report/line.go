package report

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/words"
)

// A pair is one name and number from a line.
type pair struct {
	name  string
	value float64
}

func isLetter(c byte) bool   { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || strings.IndexByte("/.@-", c) >= 0 }

// phases are words that say what the names after them are about, as in "Val Loss: 0.3 Acc: 0.9".
var phases = map[string]string{
	"train": "train", "training": "train", "val": "val", "valid": "val", "validation": "val", "validating": "val",
	"test": "test", "testing": "test", "eval": "eval", "evaluating": "eval", "dev": "dev",
}

// pairsOf appends what a line of free text reports: name=value, name: value, "Epoch 3" and "loss 0.5".
func pairsOf(pairs []pair, line string) []pair {
	phase, best := "", ""
	for at := 0; at < len(line); {
		start := at
		for at < len(line) && isNameByte(line[at]) {
			at++
		}
		name := strings.TrimLeft(line[start:at], "-.")
		if at = max(at, start+1); name == "" || !isLetter(name[0]) {
			continue
		}
		if value, length := valueAfter(name, line[at:]); length > 0 {
			if best != "" && !isCounter(name) {
				name, best = best+strings.ToLower(inPhase(phase, name, nil)), ""
			}
			name = inPhase(phase, name, pairs)
			pairs, at = append(pairs, pair{name, value}), at+length
		} else if lower := strings.ToLower(name); phases[lower] != "" {
			phase = phases[lower]
		} else {
			best = pick.If(lower == "best", "best_", "")
		}
	}
	return pairs
}

// inPhase joins the phase to a name, unless the name has one, is about no phase, or has had it on this line.
func inPhase(phase, name string, earlier []pair) string {
	if phase == "" || isCounter(name) {
		return name
	}
	lower := strings.ToLower(name)
	first := lower[:strings.IndexAny(lower+"_", "_/.-")]
	if phases[first] != "" || first == "lr" || first == "best" || slices.ContainsFunc(earlier, func(p pair) bool { return p.name == phase+"_"+lower }) {
		return name
	}
	return phase + "_" + lower
}

// aliases maps other spellings of the two losses to the names that rank and plot by default.
var aliases = func() map[string]string {
	all := map[string]string{}
	for word, phase := range phases {
		if usual := map[string]string{"train": "loss", "val": "val_loss", "eval": "val_loss", "dev": "val_loss"}[phase]; usual != "" {
			for _, joint := range []string{"_", "/", "-", "."} {
				all[word+joint+"loss"], all["loss"+joint+word] = usual, usual
			}
		}
	}
	delete(all, "val_loss")
	return all
}()

func isCounter(name string) bool {
	return strings.EqualFold(name, "epoch") || strings.EqualFold(name, "step")
}

// wrappers are how Python prints a number that is still in a tensor or a NumPy type.
var wrappers = []string{"tensor(", "tf.Tensor(", "Array(", "array(", "np.float64(", "np.float32(", "np.int64(", "'", `"`}

// valueAfter reads the separator and number that follow a name, and returns their length, or 0.
func valueAfter(name, text string) (value float64, length int) {
	rest := strings.TrimLeft(text, `'" `)
	separator := byte(0)
	if rest != "" && (rest[0] == '=' || rest[0] == ':') {
		separator, rest = rest[0], rest[1:]
	}
	counter, tight := isCounter(name), !strings.HasPrefix(rest, " ")
	if separator == 0 && !counter && (len(name) < 4 || !strings.EqualFold(name[len(name)-4:], "loss")) {
		return 0, 0
	}
	if rest = strings.TrimLeft(rest, " \t"); counter {
		rest = strings.TrimLeft(rest, "[# ")
	}
	for i := 0; i < len(wrappers) && rest != "" && !isDigit(rest[0]); i++ {
		rest = strings.TrimPrefix(rest, wrappers[i])
	}
	value, n := numberAt(rest)
	switch after := rest[n:]; {
	case n == 0 || strings.HasPrefix(after, "%|"): // the latter is a progress bar
		return 0, 0
	case separator == ':' && tight && !counter && !strings.ContainsAny(rest[:n], ".eEaAfF") && !strings.Contains(strings.ToLower(name), "loss"):
		return 0, 0 // cuda:0, train.py:12
	case separator == 0 && !counter && !strings.ContainsAny(rest[:n], ".nN"): // "loss 3 times"
		return 0, 0
	case strings.HasPrefix(after, "/") && !counter: // 9800/10000
		return 0, 0
	}
	return value, len(text) - len(rest) + n
}

// numberAt reads a number that ends where a word would. Dates, times, versions and 12ms are none.
func numberAt(text string) (value float64, length int) {
	for length < len(text) && (isLetter(text[length]) || isDigit(text[length]) || text[length] == '.' ||
		(text[length] == '-' || text[length] == '+') && (length == 0 || text[length-1]|0x20 == 'e')) {
		length++
	}
	if after := text[length:]; len(after) > 1 && (after[0] == ':' || after[0] == '-') && isDigit(after[1]) {
		return 0, 0
	} else if len(after) > 3 && after[0] == ',' && isDigit(after[1]) {
		length = max(length, len(grouped().FindString(text)))
	}
	value, ok := parseNumber(strings.ReplaceAll(strings.TrimRight(text[:length], "."), ",", ""))
	if !ok {
		return 0, 0
	}
	return value, length
}

var grouped = words.Pattern(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?\b`)

func parseNumber(text string) (float64, bool) {
	if strings.EqualFold(text, "-nan") { // as C prints it
		text = text[1:]
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, (err == nil || value != 0) && !strings.ContainsAny(text, "xX_") // too large is infinite
}

// bareWords matches strings, to pass over them, and the words that Python writes although JSON has none for them.
var bareWords = words.Pattern(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// pairsOfJSON appends the numbers of a JSON object. Nested names are joined with "_".
func pairsOfJSON(pairs []pair, line string) ([]pair, bool) {
	if strings.Contains(line, "NaN") || strings.Contains(line, "Infinity") {
		line = bareWords().ReplaceAllStringFunc(line, func(word string) string { return `"` + strings.Trim(word, `"`) + `"` })
	}
	var object map[string]any
	if json.Unmarshal([]byte(line), &object) != nil {
		return pairs, false
	}
	return flatten(pairs, "", object), true
}

func flatten(pairs []pair, prefix string, object map[string]any) []pair {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		switch value := object[name].(type) {
		case float64:
			pairs = append(pairs, pair{prefix + name, value})
		case string:
			if x, ok := parseNumber(value); ok {
				pairs = append(pairs, pair{prefix + name, x})
			}
		case map[string]any:
			pairs = flatten(pairs, prefix+name+"_", value)
		}
	}
	return pairs
}

// pairsOfPattern appends what the user's pattern matches. A group's name is its metric's, a group without one
// is the sweep's metric, and the groups `name` and `value` make one pair.
func pairsOfPattern(pairs []pair, line string, pattern *regexp.Regexp, metric string) []pair {
	for _, match := range pattern.FindAllStringSubmatch(line, -1) {
		for group, name := range pattern.SubexpNames()[1:] {
			if named := pattern.SubexpIndex("name"); name == "value" && named > 0 {
				name = match[named]
			} else if name == "" || name == "value" {
				name = metric
			}
			if value, n := numberAt(strings.TrimSpace(match[1+group])); n > 0 && name != "name" {
				pairs = append(pairs, pair{name, value})
			}
		}
	}
	return pairs
}
