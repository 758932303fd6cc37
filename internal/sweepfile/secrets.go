package sweepfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/secret"
)

// MaskedText returns a sweep file with its secrets masked, and all else as it was written. It describes the same
// space as the masked parameters of its configs.
func MaskedText(text string) string {
	m := maskFile(text, maskFile(text, nil).secrets) // a comment may repeat a secret that comes later
	if !m.changed {
		return text
	}
	return m.masked.String()
}

// Secrets returns a masker that knows the file's secrets.
func (s *Spec) Secrets() *secret.Masker { return maskFile(s.Text, nil).secrets }

// CheckUnmasked refuses a file that has a mask where its program needs a secret.
func (s *Spec) CheckUnmasked() error {
	key := maskFile(s.Text, nil).firstMask
	if key == nil {
		return nil
	}
	err := fmt.Errorf("%s stands here for a password, key or token, which sweep does not store; "+
		"put the real value in its place", secret.Mask)
	return s.Blame(err, key...)
}

// A fileMasker copies a file from start to end, and rewrites the values that hold a secret.
type fileMasker struct {
	source    []byte
	done      int
	masked    strings.Builder
	changed   bool
	secrets   *secret.Masker
	firstMask []string // the first key whose value was masked already
}

// maskFile starts from the secrets that are known, which may be nil.
func maskFile(text string, known *secret.Masker) *fileMasker {
	source, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), []byte(text)) // as far as it goes
	m := &fileMasker{source: source, secrets: cmp.Or(known, &secret.Masker{})}
	var parser unstable.Parser
	var heading []string
	parser.Reset(source)
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			m.assignment(node, heading)
		} else {
			heading = m.key(node, nil)
		}
	}
	m.copyUpTo(len(source))
	return m
}

// copyUpTo copies what stands between keys and values. Only its comments can hold a secret.
func (m *fileMasker) copyUpTo(offset int) {
	between := string(m.source[m.done:offset])
	masked := m.secrets.Text(between)
	m.changed = m.changed || masked != between
	m.masked.WriteString(masked)
	m.done = offset
}

// write copies a key or a value, in its masked form if that differs.
func (m *fileMasker) write(node *unstable.Node, masked string) {
	start := int(node.Raw.Offset)
	m.copyUpTo(start)
	m.done = start + int(node.Raw.Length)
	if masked == string(node.Data) {
		m.masked.Write(m.source[start:m.done])
		return
	}
	m.changed = true
	m.masked.WriteString(scalar.Literal(masked))
}

// key returns the full key. In [when.NAME.VALUE] a part of it is a parameter's value.
func (m *fileMasker) key(node *unstable.Node, prefix []string) []string {
	key := slices.Clone(prefix)
	for parts := node.Key(); parts.Next(); {
		part := string(parts.Node().Data)
		masked := part
		if len(key) == 2 && strings.EqualFold(key[0], "when") {
			masked = scalar.Text(secret.Param(key[1], part))
		}
		m.write(parts.Node(), masked)
		key = append(key, part)
	}
	return key
}

func (m *fileMasker) assignment(node *unstable.Node, prefix []string) {
	m.value(node.Value(), m.key(node, prefix), "")
}

// value masks a value. In a list it comes after the item before.
func (m *fileMasker) value(node *unstable.Node, key []string, before string) {
	switch node.Kind {
	case unstable.String, unstable.Integer:
		m.write(node, maskedValue(m.secrets, key, before, string(node.Data)))
		if m.secrets.MetMask() && m.firstMask == nil {
			m.firstMask = key
		}
	case unstable.KeyValue:
		m.assignment(node, key)
	case unstable.Array, unstable.InlineTable:
		previous := ""
		for children := node.Children(); children.Next(); {
			m.value(children.Node(), key, previous)
			previous = string(children.Node().Data)
		}
	default:
	}
}

// maskedValue masks each value by itself, as the database does, and lets all remember its secrets.
func maskedValue(all *secret.Masker, key []string, before, value string) string {
	var own secret.Masker
	defer all.Learn(&own)
	switch strings.ToLower(key[0]) {
	case "params", "when", "configs":
		return scalar.Text(own.Param(writtenName(key), value))
	case "env":
		return own.Named(key[len(key)-1], value)
	case "command", "slurm":
		return own.Command([]string{before, value})[1]
	}
	return value
}

// writtenName returns the name of the parameter at a key, in its own case.
func writtenName(key []string) string {
	const whenParts = 3 // when.NAME.VALUE
	if strings.EqualFold(key[0], "when") && len(key) > whenParts {
		return strings.Join(key[whenParts:], ".")
	}
	return strings.Join(key[1:], ".")
}
