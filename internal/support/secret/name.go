package secret

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// This file decides whether a value is a secret by the name that it goes under.

// A suspicion is how strongly a name suggests a secret. The weaker it is, the more the value must look like one.
type suspicion int

const (
	harmless suspicion = iota
	possible           // key, sort_key
	likely             // token, auth
	certain            // password, api_key
)

var (
	// These also count at the end of a longer word, as in PGPASSWORD.
	certainEndings = strings.Fields(`password passwords passwd passphrase secret apikey apikeys accesskey secretkey
		privatekey apitoken authtoken accesstoken authorization`)
	// These make a credential of the key, token or pass that follows them.
	owners = strings.Fields(`api access secret private auth bearer refresh session license encryption signing ssh
		subscription account client app master service storage admin db database smtp proxy
		wandb hf hub huggingface github gitlab openai anthropic aws azure comet neptune mlflow tracking kaggle slack`)
	// These make a piece of text of the token that follows them.
	tokenKinds = strings.Fields(`eos bos pad padding unk unknown oov cls class sep mask start end stop eot eod eol
		special first last next per max min num n new image video audio blank prefix suffix sentinel placeholder`)
	// These say which of several secrets is meant, as in API_KEY_PROD.
	variants = strings.Fields(`value string str prod production dev staging`)

	nameWord = words.Pattern(`[A-Z]?[a-z]+|[A-Z]+`)
)

// suspicionOf goes by a name's last words, since password_file is a file, and key_dim a size.
func suspicionOf(name string) suspicion {
	if !hasHint(name, nameHints) || name == "PWD" {
		return harmless
	}
	parts := strings.Fields(strings.ToLower(strings.Join(nameWord().FindAllString(name, -1), " ")))
	for len(parts) > 0 && slices.Contains(variants, parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 || parts[0] == "no" {
		return harmless
	}
	before := ""
	if len(parts) > 1 {
		before = parts[len(parts)-2]
	}
	return suspicionOfWords(before, parts[len(parts)-1])
}

func suspicionOfWords(before, last string) suspicion {
	endsWith := func(ending string) bool { return strings.HasSuffix(before+last, ending) }
	if slices.ContainsFunc(certainEndings, endsWith) || last == "pwd" {
		return certain
	}
	if slices.Contains(owners, before) && slices.Contains([]string{"key", "token", "pass", "pw"}, last) {
		return certain
	}
	switch {
	case last == "token" && !slices.Contains(tokenKinds, before):
		return likely
	case (last == "pass" || last == "pw") && before == "":
		return likely
	case slices.Contains([]string{"auth", "credential", "credentials", "cookie"}, last):
		return likely
	case last == "key":
		return possible
	}
	return harmless
}

var (
	switches = strings.Fields(`true false none null nil yes no on off auto`)
	// A reference says where the value is to be found: a placeholder, a shell's variable, or a file.
	reference = words.Pattern(`^(\{[\w.-]+\}|\$[A-Z_][A-Z0-9_]*|\$[{(].*|[\w./~-]+\.(json|ya?ml|txt|pem|toml))$`)
	// A short word is more likely a setting, and so is a tokenizer's <s> or [PAD].
	setting      = words.Pattern(`^([A-Za-z_]{1,5}|<.*>|\[.*\])$`)
	longRun      = words.Pattern(`[A-Za-z0-9]{16,}`)
	numberString = words.Pattern(`^\d{6,}$`)
)

// fits reports whether a value under a name of this suspicion is a secret.
func (s suspicion) fits(value string) bool {
	if s == harmless || value == "" || slices.Contains(switches, strings.ToLower(value)) {
		return false
	}
	if isMask(value) {
		return true
	}
	if reference().MatchString(value) {
		return false
	}
	const shortestPIN = 4
	if digits := strings.Trim(value, "0123456789") == ""; digits {
		return s == certain && len(value) >= shortestPIN || s == likely && numberString().MatchString(value)
	}
	if _, isNumber := scalar.FromText(value).(float64); isNumber {
		return false
	}
	switch s {
	case possible:
		return looksRandom(value) && !strings.ContainsAny(value, "/.")
	case likely:
		return !setting().MatchString(value)
	default:
		return true
	}
}

// looksRandom reports whether the text has a long run of letters and digits that is no word.
func looksRandom(text string) bool {
	isMixed := func(run string) bool { return strings.ContainsAny(run, "0123456789") || run != strings.ToLower(run) }
	return slices.ContainsFunc(longRun().FindAllString(text, -1), isMixed)
}

// Hints spare most text the regular expressions. All that those find holds one of them.
var (
	nameHints = strings.Fields(`key token pass pw secret auth credential cookie`)
	textHints = append(strings.Fields(`:// sig bearer hf_ sk- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox
		wandb_v1_ akia asia aiza eyj`), nameHints...)
)

func hasHint(text string, hints []string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(lower, hint) })
}
