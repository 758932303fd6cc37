// Package secret finds passwords, keys and tokens, and masks them. It knows them by the name that they go under, by
// their place in a URL, and by the prefixes of well-known services.
package secret

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// Mask stands in place of a secret.
const Mask = "***"

var maskPattern = words.Pattern(`^\*\*\*([0-9a-f]{8})?$`)

func isMask(text string) bool {
	return strings.HasPrefix(text, Mask) && maskPattern().MatchString(text)
}

func plainMask(string) string { return Mask }

// distinctMask adds a digest, so that different values stay different.
func distinctMask(secret string) string {
	if isMask(secret) {
		return secret
	}
	return fmt.Sprintf("%s%.4x", Mask, sha256.Sum256([]byte("sweep secret "+secret)))
}

func replace(text string, spans []span, mask func(secret string) string) string {
	if len(spans) == 0 {
		return text
	}
	var masked strings.Builder
	done := 0
	for _, s := range spans {
		masked.WriteString(text[done:s.start])
		masked.WriteString(mask(text[s.start:s.end]))
		done = s.end
	}
	return masked.String() + text[done:]
}

// Text masks the secrets in any text.
func Text(text string) string { return new(Masker).Text(text) }

// Named masks the value of a tag or an environment variable.
func Named(name, value string) string { return new(Masker).Named(name, value) }

// Command returns a masked copy of a command's words.
func Command(command []string) []string { return new(Masker).Command(command) }

// Param masks the value of a parameter. Its mask has a digest, so that configs which differ in it stay apart.
func Param(name string, value any) any { return new(Masker).Param(name, value) }

// A Masker remembers the secrets that it has met, and also masks those where nothing else gives them away, as in
// "hunter2 was refused". The zero value is ready to use. It is not safe for concurrent use.
type Masker struct {
	known   []string
	metMask bool
}

const (
	// shortestKnown keeps a password such as "test" from being masked wherever that word appears.
	shortestKnown = 6
	mostKnown     = 1000
)

// MetMask reports whether any secret that it has met was masked already.
func (m *Masker) MetMask() bool { return m.metMask }

// Learn takes over what another has met.
func (m *Masker) Learn(other *Masker) {
	m.metMask = m.metMask || other.metMask
	for _, secret := range other.known {
		m.remember(secret)
	}
}

func (m *Masker) remember(secret string) {
	switch {
	case isMask(secret):
		m.metMask = true
	case len(secret) >= shortestKnown && len(m.known) < mostKnown && !slices.Contains(m.known, secret):
		m.known = append(m.known, secret)
	}
}

func (m *Masker) rememberAll(text string, spans []span) {
	for _, s := range spans {
		m.remember(text[s.start:s.end])
	}
}

// withKnown adds the places of the secrets that it remembers.
func (m *Masker) withKnown(text string, spans []span) []span {
	for _, secret := range m.known {
		for from := 0; ; {
			at := strings.Index(text[from:], secret)
			if at < 0 {
				break
			}
			from += at + len(secret)
			spans = append(spans, span{start: from - len(secret), end: from})
		}
	}
	return merged(spans)
}

// Text masks any text. It remembers nothing from it, since prose such as "bad token: expected" misleads.
func (m *Masker) Text(text string) string {
	return replace(text, m.withKnown(text, inText(text)), plainMask)
}

// Named masks the value of a tag or an environment variable.
func (m *Masker) Named(name, value string) string { return m.value(name, value, plainMask) }

func (m *Masker) value(name, value string, mask func(string) string) string {
	spans := inValue(name, value)
	masked := replace(value, m.withKnown(value, slices.Clone(spans)), mask)
	m.rememberAll(value, spans)
	return masked
}

// Command returns a masked copy of a command's words.
func (m *Masker) Command(command []string) []string {
	masked := slices.Clone(command)
	before := ""
	for i, word := range command {
		spans := inWord(before, word)
		masked[i] = replace(word, m.withKnown(word, slices.Clone(spans)), plainMask)
		m.rememberAll(word, spans)
		before = word
	}
	return masked
}

// Param masks the value of a parameter. Its mask has a digest, so that configs which differ in it stay apart.
func (m *Masker) Param(name string, value any) any {
	switch value := value.(type) {
	case string:
		return m.value(name, value, distinctMask)
	case scalar.List:
		return m.list(name, value)
	case float64, int64:
		if suspected := suspicionOf(name); suspected != harmless && suspected.fits(scalar.Text(value)) {
			return m.value(name, scalar.Text(value), distinctMask)
		}
	}
	return value
}

func (m *Masker) list(name string, list scalar.List) scalar.List {
	items := list.Items()
	for i, item := range items {
		items[i] = m.Param(name, item)
	}
	if slices.Equal(items, list.Items()) {
		return list
	}
	return scalar.ListOf(items...)
}

// Params returns a masked copy of parameters. A URL with a query reads as name=value, so a name may hold a secret too.
func (m *Masker) Params(params map[string]any) map[string]any {
	masked := make(map[string]any, len(params))
	for name, value := range params { // first to remember them all, so that the order does not matter
		m.Param(name, value)
	}
	for name, value := range params {
		masked[Text(name)] = m.Param(name, value)
	}
	return masked
}
