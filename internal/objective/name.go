package objective

import (
	"slices"
	"strings"
	"unicode"
)

// Words splits a metric's name into lower-case words and numbers: "val/mAP@0.5" has val, map and 0.5.
func Words(name string) []string {
	var words []string
	runes := []rune(name)
	for start := 0; start < len(runes); {
		end := wordEnd(runes, start)
		if end == start {
			start++
			continue
		}
		words = append(words, strings.ToLower(string(runes[start:end])))
		start = end
	}
	return words
}

// wordEnd returns the end of the word or number at start, or start itself at a separator.
func wordEnd(runes []rune, start int) int {
	end := start
	if unicode.IsDigit(runes[start]) {
		for is(unicode.IsDigit, runes, end) {
			end++
			if is(unicode.IsDigit, runes, end+1) && runes[end] == '.' {
				end++
			}
		}
		return end
	}
	// A capital starts a word in valLoss, but not in mAP or mIoU.
	const shortestWord = 3
	for is(unicode.IsLetter, runes, end) {
		end++
		afterWord := end-start >= shortestWord && unicode.IsLower(runes[end-1]) && unicode.IsLower(runes[end-2])
		if afterWord && is(unicode.IsUpper, runes, end) {
			break
		}
	}
	return end
}

func is(class func(rune) bool, runes []rune, i int) bool {
	return i < len(runes) && class(runes[i])
}

// Key is equal for names that differ only in letter case and separators, such as "Acc@1" and "acc1".
func Key(name string) string {
	var key strings.Builder
	afterNumber := false
	for _, word := range Words(name) {
		if afterNumber && isNumber(word) {
			key.WriteByte('_')
		}
		key.WriteString(word)
		afterNumber = isNumber(word)
	}
	if key.Len() == 0 {
		return name
	}
	return key.String()
}

func isNumber(word string) bool {
	return word[0] >= '0' && word[0] <= '9'
}

// splits maps the words that say which part of the data a metric is about to their short forms.
var splits = map[string]string{
	"train": "train", "training": "train", "learn": "train", "trn": "train", "tr": "train",
	"val": "val", "valid": "val", "validation": "val", "validating": "val", "validate": "val",
	"va": "val", "vld": "val", "vali": "val", "valset": "val", "validset": "val",
	"trainset": "train", "testset": "test", "devset": "dev",
	"eval": "eval", "evaluation": "eval", "evaluating": "eval", "dev": "dev",
	"test": "test", "testing": "test", "tst": "test",
	"cv": "cv", "oof": "oof", "oob": "oob", "holdout": "holdout", "heldout": "holdout",
	"held-out": "holdout", "hold-out": "holdout",
}

// SplitOfWord returns the part of the data that a lower-case word names, such as "val" for "validation", or "".
func SplitOfWord(word string) string {
	return splits[word]
}

// SplitOf returns the part of the data that a metric is about, or "" if its name does not say.
func SplitOf(name string) string {
	return parseName(name).split
}

// HeldOut reports whether a split is one that the model is not trained on.
func HeldOut(split string) bool {
	return split != "" && split != "train"
}

// Alias returns "loss" or "val_loss" if the name is another spelling of it, and otherwise "".
func Alias(name string) string {
	if name == "loss" || name == "val_loss" {
		return ""
	}
	parsed := parseName(name)
	if !slices.Equal(withoutEpoch(parsed.words), []string{"loss"}) || parsed.isRepeat() {
		return ""
	}
	switch parsed.split {
	case "", "train":
		return "loss"
	case "val":
		return "val_loss"
	}
	return ""
}

// Quantity is equal for names that say the same in another order or form, such as val_acc and "Accuracy/validation".
func Quantity(name string) string {
	var named []string
	for _, word := range wordsApart(name) {
		if split := splits[word]; split != "" && !slices.Contains(named, split) {
			named = append(named, split)
		}
	}
	words := withoutEpoch(parseName(name).words)
	if len(words) == 0 {
		return Key(name)
	}
	return strings.Join(named, " ") + "/" + Key(strings.Join(words, " "))
}

// withoutEpoch leaves out the word by which Keras and Lightning tell an epoch's value from a batch's.
func withoutEpoch(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "epoch" })
}

// A parsedName is a name in a form that lets different spellings be compared.
type parsedName struct {
	text string
	// split is "val" for eval and dev too.
	split string
	// words holds the other words, in their short forms.
	words []string
}

var shortForms = map[string]string{"accuracy": "acc", "error": "err", "perplexity": "ppl", "average": "avg"}

// wordsApart is Words, which also parts a split from a measure that it is run together with, as in valloss and vloss.
func wordsApart(name string) []string {
	var words []string
	for _, word := range Words(name) {
		words = append(words, partWord(word)...)
	}
	return words
}

func partWord(word string) []string {
	if word == "vloss" { // as PyTorch's tutorial has it
		return []string{"val", "loss"}
	}
	for _, measure := range []string{"loss", "acc", "accuracy", "err", "error"} {
		if split, found := strings.CutSuffix(word, measure); found && splits[split] != "" {
			return []string{split, measure}
		}
	}
	return []string{word}
}

func parseName(name string) parsedName {
	parsed := parsedName{text: name}
	for _, word := range wordsApart(name) {
		split := splits[word]
		switch {
		case split == "eval" || split == "dev":
			split = "val"
		case split == "" && shortForms[word] != "":
			parsed.words = append(parsed.words, shortForms[word])
		case split == "":
			parsed.words = append(parsed.words, word)
		}
		// "cv" and "eval" also name the procedure, as in cv_train_loss, so any other split says more.
		if parsed.split == "" || split != "" && (parsed.split == "cv" || parsed.split == "val") {
			parsed.split = split
		}
	}
	return parsed
}

func (n parsedName) hasAny(words []string) bool {
	return slices.ContainsFunc(n.words, func(word string) bool { return slices.Contains(words, word) })
}

// stem returns the words up to the one that says what is measured.
func (n parsedName) stem() []string {
	end := len(n.words)
	for end > 1 && (isNumber(n.words[end-1]) || slices.Contains(trailingWords, n.words[end-1])) {
		end--
	}
	return n.words[:end]
}

func (n parsedName) measure() string {
	stem := n.stem()
	if len(stem) == 0 {
		return ""
	}
	return stem[len(stem)-1]
}

func (n parsedName) endsIn(wanted parsedName) bool {
	if len(wanted.words) == 0 || wanted.split != "" && wanted.split != n.split {
		return false
	}
	for end := len(n.words); end >= max(len(n.stem()), len(wanted.words)); end-- {
		// In f1 and mAP@0.5:0.95 the last number belongs to the name.
		last := n.words[end-1]
		cutsName := end < len(n.words) && isNumber(n.words[end]) && (len(last) == 1 || isNumber(last))
		if !cutsName && slices.Equal(n.words[end-len(wanted.words):end], wanted.words) {
			return true
		}
	}
	return false
}

func (n parsedName) isLoss() bool {
	return strings.HasSuffix(n.measure(), "loss") || n.measure() == "nll" || n.measure() == "crossentropy"
}

// isMeanLoss reports whether the series is a loss's mean over the batches.
func (n parsedName) isMeanLoss() bool {
	return len(n.words) == 2 && n.isLoss() && n.hasAny([]string{"avg", "mean"})
}

func (n parsedName) isScore() bool {
	return GoalOf(n.text) != "" && !n.hasAny(bookkeepingWords)
}

// isRepeat reports whether the series measures another one again outside the training loop, maybe on other data.
// Lightning's validate() and test() give names such as test/val_loss.
func (n parsedName) isRepeat() bool {
	method, rest, _ := strings.Cut(n.text, "/")
	isOfMethod := (method == "validate" || method == "test") && parseName(rest).split == "val"
	return isOfMethod || strings.HasSuffix(n.text, AfterTraining) || strings.HasSuffix(n.text, BeforeTraining)
}

func (n parsedName) isEvaluatorScore() bool {
	return strings.Contains(n.text, "/") && n.isScore() && !slices.ContainsFunc(n.words, isErrorWord)
}

func (n parsedName) mayBeHeldOutScore() bool {
	return HeldOut(n.split) && !n.hasAny(bookkeepingWords)
}

func (n parsedName) isWhole() bool {
	if n.hasAny(wholeWords) {
		return true
	}
	one := slices.Index(n.words, "1")
	return one > 0 && slices.Contains([]string{"top", "acc", "err", "prec"}, n.words[one-1])
}
