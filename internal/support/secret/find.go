package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// This file finds where the secrets stand in a text.

// A span is the place of one secret, or of its mask.
type span struct{ start, end int }

// inText returns the places of the secrets, in order.
func inText(text string) []span {
	if text == "" || !hasHint(text, textHints) {
		return nil
	}
	return merged(slices.Concat(afterNames(text), inURLs(text), byShape(text)))
}

// inValue is inText for the value of a name, which may make a secret of all of it.
func inValue(name, value string) []span {
	if suspicionOf(name).fits(value) {
		return []span{{start: 0, end: len(value)}}
	}
	return inText(value)
}

var (
	flagWord       = words.Pattern(`^--?[A-Za-z][\w.-]*$`)
	assignmentWord = words.Pattern(`(?s)^([-+]*[\w.-]+)=(.*)$`)
	nextAssignment = words.Pattern(`[,;&][\w.-]+[=:]`)
)

// inWord is inText for a word of a command, which may be the value of the word before it.
func inWord(before, word string) []span {
	isFlag := strings.HasPrefix(word, "--") || flagWord().MatchString(word)
	if !isFlag && flagWord().MatchString(before) && suspicionOf(before).fits(word) {
		return inValue(before, word)
	}
	match := assignmentWord().FindStringSubmatch(word)
	if match == nil || !suspicionOf(match[1]).fits(match[2]) {
		return inText(word)
	}
	// The rest may be a line for a shell, or further settings. Masking those would hide a change to them.
	if !isFlag && (strings.ContainsAny(word, " \n") || nextAssignment().MatchString(word)) {
		return inText(word)
	}
	return []span{{start: len(match[1]) + 1, end: len(word)}}
}

func merged(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var result []span
	for _, s := range spans {
		if last := len(result) - 1; last >= 0 && s.start <= result[last].end {
			result[last].end = max(result[last].end, s.end)
		} else {
			result = append(result, s)
		}
	}
	return result
}

var (
	// As in NAME=, "name": and --name with a space.
	introduction  = words.Pattern(`([\w.-]+)(?:\\?["'])?(?:=|[ \t]+=[ \t]*|:[ \t]*)|(--[\w.-]+)[ \t]+`)
	signatureName = words.Pattern(`(?i)^(.*-)?(sig|signature)$`)
	scheme        = words.Pattern(`(?i)^(bearer|basic|token) +`)
	quotedValue   = words.Pattern(`^(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|\\"([^"\n]*)\\")`)
	bareValue     = words.Pattern(`^[^\s"'&;]+`)
)

// longestValue keeps the time that a text takes in step with its length.
const longestValue = 8192

func afterNames(text string) []span {
	var spans []span
	done := 0
	for _, at := range introduction().FindAllStringSubmatchIndex(text, -1) {
		if at[0] < done {
			continue
		}
		name := firstGroup(at)
		suspected := suspicionOf(text[name.start:name.end])
		isInQuery := at[0] > 0 && strings.ContainsRune("?&", rune(text[at[0]-1]))
		if isInQuery && (suspected != harmless || signatureName().MatchString(text[name.start:name.end])) {
			suspected = certain
		}
		if suspected == harmless {
			continue
		}
		rest := text[at[1]:min(at[1]+longestValue, len(text))]
		if value := leadingValue(rest); suspected.fits(rest[value.start:value.end]) {
			done = at[1] + value.end
			spans = append(spans, span{start: at[1] + value.start, end: done})
		}
	}
	return spans
}

// firstGroup returns the first group that took part in a match.
func firstGroup(at []int) span {
	for i := 2; i < len(at); i += 2 {
		if at[i] >= 0 {
			return span{start: at[i], end: at[i+1]}
		}
	}
	return span{}
}

// leadingValue returns the value with which a text starts, without its quotes. It is empty if there is none.
func leadingValue(text string) span {
	if at := quotedValue().FindStringSubmatchIndex(text); at != nil {
		return firstGroup(at)
	}
	start := len(scheme().FindString(text))
	value := bareValue().FindString(text[start:])
	if strings.HasPrefix(value, "--") {
		return span{}
	}
	if next := nextAssignment().FindStringIndex(value); next != nil {
		value = value[:next[0]]
	}
	if !reference().MatchString(value) {
		value = strings.TrimRight(value, `,)}]{[\`)
	}
	return span{start: start, end: start + len(value)}
}

var (
	urlPassword = words.Pattern(`://[^\s/:@"']*:([^\s/"]+|[^\s\d/"@][^\s"@]*)@`)
	urlToken    = words.Pattern(`https?://([\w-]{16,}|\*\*\*[0-9a-f]*)(?::x-oauth-basic|:)?@`)
)

func inURLs(text string) []span {
	var spans []span
	matches := slices.Concat(
		urlPassword().FindAllStringSubmatchIndex(text, -1), urlToken().FindAllStringSubmatchIndex(text, -1))
	for _, at := range matches {
		if s := firstGroup(at); !reference().MatchString(text[s.start:s.end]) {
			spans = append(spans, s)
		}
	}
	return spans
}

var (
	// The prefix stays in sight. It tells which service the token is for, and that the asterisks are a mask.
	prefixedToken = words.Pattern(`\b(?:hf_|sk-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|wandb_v1_|AKIA|ASIA|AIza|` +
		`eyJ|[Bb]earer )([\w-]{16,}(?:\.[\w-]{16,})*|\*\*\*[0-9a-f]*)`)
	privateKey = words.Pattern(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.+?)(?:-----END|$)`)
)

func byShape(text string) []span {
	var spans []span
	for _, at := range prefixedToken().FindAllStringSubmatchIndex(text, -1) {
		s := firstGroup(at)
		if token := text[s.start:s.end]; isMask(token) || looksRandom(token) {
			spans = append(spans, s)
		}
	}
	for _, at := range privateKey().FindAllStringSubmatchIndex(text, -1) {
		spans = append(spans, firstGroup(at))
	}
	return spans
}
