package printed

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// letterLength returns the length of the letter that a text starts with, or 0.
func letterLength(text string) int {
	if text[0] < utf8.RuneSelf {
		if isLetter(text[0]) {
			return 1
		}
		return 0
	}
	r, length := utf8.DecodeRuneInString(text)
	if !unicode.IsLetter(r) {
		return 0
	}
	return length
}

// tokenLength returns the length of the name that a text starts with, such as coco/bbox_mAP or mAP@0.5:0.95.
func tokenLength(text string) int {
	end := 0
	for end < len(text) {
		c := text[end]
		length := 1
		switch {
		case isLetter(c) || isDigit(c) || c == '/' || c == '.' || c == '@':
		case c == '-' && byteAt(text, end+1) != '>':
		case c == ':':
			length = rangeLength(text, end)
		case c == '[' || c == '(' || c == ' ':
			length = asideLength(text, end)
		default:
			length = letterLength(text[end:])
		}
		if length == 0 {
			break
		}
		end += length
	}
	return end
}

// rangeLength returns the length of the ":0.95" of a name such as mAP@0.5:0.95, or 0 where the colon ends the name.
func rangeLength(text string, colon int) int {
	if !isDigit(byteAt(text, colon-1)) {
		return 0
	}
	end := colon + 1
	for isDigit(byteAt(text, end)) || byteAt(text, end) == '.' {
		end++
	}
	after := skipSpaces(text[end:])
	separated := strings.HasPrefix(after, ":") || strings.HasPrefix(after, "=")
	spaced := isDigit(byteAt(after, 0)) && strings.Contains(text[max(0, colon-5):colon], "@")
	if end > colon+1 && (separated || spaced) {
		return end - colon
	}
	return 0
}

// asideLength returns the length of brackets that belong to a name, as in mAP@[IoU=0.5] and "loss (val):", or 0.
func asideLength(text string, start int) int {
	const longest = 64
	open := start
	if text[start] == ' ' {
		open++
	}
	if c := byteAt(text, open); c != '(' && c != '[' {
		return 0
	}
	length := bracketLength(text[open:min(len(text), open+longest)])
	if length == 0 || byteAt(text, start-1) == '@' {
		return length
	}
	inside := text[open+1 : open+length-1]
	after := skipSpaces(text[open+length:])
	separated := strings.HasPrefix(after, ":") || strings.HasPrefix(after, "=")
	isCount := digitsAt(inside) > 0 && !strings.Contains(inside, ".")
	spaced := splitBehind(text[start:]) != "" && isDigit(byteAt(after, 0))
	if !separated && !spaced || isCount || strings.ContainsAny(inside, " =") {
		return 0
	}
	return open + length - start
}
