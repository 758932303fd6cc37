package sweepfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/secret"
	"github.com/sweep/sweep/internal/support/words"
)

// A document is a TOML file. It knows where each key stands, and keeps the first mistake found in it.
type document struct {
	path       string
	positions  map[string]position // by joinKey
	numbers    map[typedNumber]bool
	hasCommand bool
	err        error
}

type position struct{ line, offset int }

func joinKey(key []string) string { return strings.ToLower(strings.Join(key, "\x00")) }

func (d *document) blame(err error, key []string) error {
	for ; len(key) > 0; key = key[:len(key)-1] {
		if at, ok := d.positions[joinKey(key)]; ok {
			return input.Errorf("%s:%d: %w", d.path, at.line, err)
		}
	}
	return input.Errorf("%s: %w", d.path, err)
}

// readDocument returns the file's top-level table.
func readDocument(path, text string) (*table, error) {
	d := &document{path: path, positions: map[string]position{}, numbers: map[typedNumber]bool{}}
	source, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), []byte(text))
	if err != nil {
		return nil, d.blame(err, nil)
	}
	root := &table{document: d}
	if err := toml.Unmarshal(source, &root.values); err != nil {
		return nil, d.syntaxError(err, source)
	}
	finder := keyFinder{source: source, positions: d.positions, numbers: d.numbers, at: position{line: 1}}
	finder.findAll()
	_, d.hasCommand = d.positions["command"]
	return root, nil
}

func (d *document) syntaxError(err error, source []byte) error {
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return d.blame(err, nil)
	}
	number, column := syntax.Position()
	lines := strings.Split(string(source), "\n")
	written := lines[min(number, len(lines))-1]
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	// The parser names only the first byte of a curly quote or a no-break space, as if that were a letter.
	char, size := utf8.DecodeRuneInString(written[min(column-1, len(written)):])
	if size > 1 {
		cause = fmt.Sprintf("unexpected character %#U; outside quotes, type only ASCII", char)
	}
	line := secret.Text(strings.TrimSpace(written))
	return input.Errorf("%s:%d: not valid TOML (%s): %s", d.path, number, cause, words.Shorten(line, 80))
}

// maxKeyDepth is the limit for the parts of a key, such as when.NAME.VALUE.model.encoder.dropout.min.
const maxKeyDepth = 32

// A keyFinder walks through a valid document, and notes where each key first appears.
type keyFinder struct {
	source    []byte
	positions map[string]position
	numbers   map[typedNumber]bool
	at        position
}

func (f *keyFinder) findAll() {
	var parser unstable.Parser
	var heading []string
	parser.Reset(f.source)
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			f.visit(node, heading)
		} else {
			heading = f.visit(node, nil)
		}
	}
}

// visit notes the keys of a heading or an assignment, and returns its full key.
func (f *keyFinder) visit(node *unstable.Node, prefix []string) []string {
	key := slices.Clone(prefix)
	for parts := node.Key(); parts.Next(); {
		f.moveTo(int(parts.Node().Raw.Offset))
		if len(key) > maxKeyDepth {
			continue
		}
		key = append(key, string(parts.Node().Data))
		if _, known := f.positions[joinKey(key)]; !known {
			f.positions[joinKey(key)] = f.at
		}
	}
	if node.Kind == unstable.KeyValue && len(key) <= maxKeyDepth {
		f.noteNumbers(parameterName(key), node.Value())
		f.visitWithin(node.Value(), key)
	}
	return key
}

// visitWithin visits the keys of an inline table, or of those in a list.
func (f *keyFinder) visitWithin(value *unstable.Node, key []string) {
	for children := value.Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			f.visit(child, key)
		} else if child.Kind == unstable.InlineTable {
			f.visitWithin(child, key)
		}
	}
}

func (f *keyFinder) moveTo(offset int) {
	if offset > f.at.offset {
		f.at.line += bytes.Count(f.source[f.at.offset:offset], []byte("\n"))
		f.at.offset = offset
	}
}
