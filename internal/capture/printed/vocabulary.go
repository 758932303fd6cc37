package printed

import (
	"hash/fnv"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/words"
)

// A role is what a word does in a line. The order matters: those from epochWord to splitWord may have a count.
type role int

const (
	plainWord   role = iota
	epochWord        // counts the steps of a curve
	stepWord         // does so where there is no epoch
	batchWord        // counts within a step
	foldWord         // counts the folds of a cross-validation
	rankWord         // counts parallel copies of the program
	deviceWord       // does so in brackets
	splitWord        // names a part of the data
	fillerWord       // says nothing about what a number is
	levelWord        // ends the prefix that a logger puts before the message
	remarkWord       // says that the number is not a new measurement
	bestWord         // says that the number may be an old one
	indexedWord      // takes the number behind it into the name, as in "top 5"
	startWord        // may stand in the heading of an epoch
	finishWord       // may say that training is over
)

var roles = rolesOf(map[role]string{
	epochWord:  "epoch ep epoch_num",
	stepWord:   "step global_step iter iteration itr round episode update timestep",
	batchWord:  "batch minibatch mini-batch batch_idx batch_id batch_num",
	foldWord:   "fold",
	rankWord:   "rank local_rank global_rank",
	deviceWord: "gpu worker process",
	fillerWord: "the a an of on in at for to is was are were with and after over by this using used set dataset data " +
		"model network images samples examples current got has achieved reached took result results metrics " +
		"summary value now new end saving saved",
	levelWord:   "info debug",
	remarkWord:  "previous prev old improved improve improvement decreased increased from than expected",
	bestWord:    "best",
	indexedWord: "top class task layer level head label dataloader",
	startWord:   "start starting begin beginning running",
	finishWord:  "finished complete completed done ended",
})

func rolesOf(lists map[role]string) map[string]role {
	all := map[string]role{}
	for role, list := range lists {
		for _, text := range strings.Fields(list) {
			all[text] = role
		}
	}
	return all
}

// settingWords end the names of settings, and of facts about the model or the machine.
var settingWords = strings.Fields("params parameters flops seed size epochs workers threads cores gpus devices " +
	"version port pid mb gb lr rate momentum decay dropout config args arguments hyperparameters hparams settings")

// timeWords name a time without saying so.
var timeWords = []string{"elapsed", "duration", "latency", "eta"}

// meanWords name a mean.
var meanWords = []string{"average", "avg", "mean"}

// camelHump is where a new word begins in MeanDice, which would not show in lower case.
var camelHump = words.Pattern(`([A-Za-z][a-z]{2})([A-Z])`)

// A word is a token of a line, with what is known about it. A name such as val/loss is one token.
type word struct {
	text, lower string
	// joined is how the word is written as part of a longer name.
	joined string
	hash   uint64
	role   role
	// split is the part of the data that the word names, alone or as part of a name.
	split string
	// measure is set for the usual metrics, and for the sweep's own.
	measure bool
	setting bool
	// variant and changing are set for a name that ends in one of the variantWords or changingWords.
	variant, changing bool
	// unit is the one that the name ends in, and timed is set if it speaks of time.
	unit  unit
	timed bool
}

func (w *word) countsSteps() bool {
	return w.role == epochWord || w.role == stepWord
}

func (w *word) headsColumn() bool {
	return w.measure || w.countsSteps()
}

// A vocabulary remembers words, since a program prints the same ones again and again.
type vocabulary struct {
	metricKeys, metricEnds []string
	words                  map[string]*word
}

func newVocabulary(metrics []string) *vocabulary {
	v := &vocabulary{words: map[string]*word{}}
	for _, metric := range metrics {
		if metric != "" {
			v.metricKeys = append(v.metricKeys, objective.Key(metric))
		}
		if parts := objective.Words(metric); len(parts) > 0 {
			v.metricEnds = append(v.metricEnds, parts[len(parts)-1])
		}
	}
	return v
}

func (v *vocabulary) lookUp(text string) *word {
	if known := v.words[text]; known != nil {
		return known
	}
	if len(v.words) >= maxWords {
		clear(v.words)
	}
	w := v.describe(strings.Clone(text))
	v.words[w.text] = w
	return w
}

// lookUpBytes makes no string of a word that is known.
func (v *vocabulary) lookUpBytes(text []byte) *word {
	if known := v.words[string(text)]; known != nil {
		return known
	}
	return v.lookUp(string(text))
}

func (v *vocabulary) describe(text string) *word {
	w := &word{text: text, lower: strings.ToLower(text)}
	w.joined = strings.ReplaceAll(w.lower, " ", "")
	if text != w.lower {
		w.joined = strings.ToLower(strings.ReplaceAll(camelHump().ReplaceAllString(text, "${1}_$2"), " ", ""))
	}
	w.role = roles[w.lower]
	w.split = objective.SplitOfWord(w.lower)
	if w.split != "" {
		w.role = splitWord
	} else {
		w.split = objective.SplitOf(text)
	}
	parts := objective.Words(text)
	last := ""
	if len(parts) > 0 {
		last = parts[len(parts)-1]
	}
	isMetric := len(v.metricKeys) > 0 && slices.Contains(v.metricKeys, objective.Key(text))
	if isMetric && w.role != splitWord && !w.countsSteps() {
		w.role = plainWord
	}
	w.measure = isMetric || objective.GoalOf(text) != "" || w.role == plainWord && slices.Contains(v.metricEnds, last)
	w.setting = !w.measure && slices.Contains(settingWords, last)
	w.variant = !w.measure && slices.Contains(variantWords, last)
	w.changing = slices.Contains(changingWords, last)
	w.unit = unitNamedIn(w.lower, parts)
	w.timed = strings.Contains(w.lower, "time") || slices.Contains(timeWords, last)
	// Digits are left out, so that lines which differ only in their numbers have one shape.
	hash := fnv.New64a()
	for _, part := range parts {
		if !isDigit(part[0]) {
			hash.Write([]byte(part))
		}
	}
	w.hash = hash.Sum64()
	return w
}
