package tasks

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/tasks/table"
)

// A fingerprint is a hash of the values and the shares, and then a mark for each step of preparation that they need,
// as in 6d52af09+one-hot+groups.41c2. Databases keep it, so it must never change while the runs' numbers do not.

const markSeparator = "+"

// The marks. Those of a split are followed by a dot and a hash.
const (
	oneHotMark   = "one-hot"
	gapsMark     = "gaps"
	unscaledMark = "unscaled"
	classesMark  = "classes"
	groupsMark   = "groups"
	timeMark     = "time"
	rankingMark  = "auc"
)

var markSubjects = map[string]string{
	oneHotMark:   "how categories become inputs",
	gapsMark:     "the inputs that say that a number is missing",
	unscaledMark: "the scaling of numbers",
	classesMark:  "which spellings are one class",
	groupsMark:   "which rows stay on one side of a split",
	timeMark:     "the split by time",
	rankingMark:  "whether val_auc and val_average_precision are recorded",
}

func (d *Data) fingerprint(source *Source, tableHash string) string {
	testRows := d.freeTestRows(source)
	identity := fmt.Append(nil, tableHash, source.Validation.Share, source.Test.Share, testRows)
	sum := sha256.Sum256(identity)
	values := hex.EncodeToString(sum[:table.FingerprintBytes])
	return strings.Join(append([]string{values}, d.marks()...), markSeparator)
}

// freeTestRows returns the number of test rows without an arrangement, which so does not touch the values' hash.
func (d *Data) freeTestRows(source *Source) int {
	if d.arrangement.IsFree() || source.Test.File != "" {
		return len(d.test)
	}
	_, test := d.stratifiedSplit(d.rowsByFile()[0], source.Test.Share, newRandom(0, testStream))
	return len(test)
}

func (d *Data) marks() []string {
	var marks []string
	add := func(applies bool, mark string) {
		if applies {
			marks = append(marks, mark)
		}
	}
	add(slices.ContainsFunc(d.Table.Features, func(c table.Column) bool { return c.Categories != nil }), oneHotMark)
	add(d.mayTrainOnGaps(), gapsMark)
	add(d.unscaled, unscaledMark)
	if d.partsEqualNumbers {
		marks = append(marks, classesMark+shortHash(d.targets))
	}
	if d.arrangement.Times != nil {
		marks = append(marks, timeMark+shortHash(slices.Concat(d.fixedValidation, d.test)))
	} else if d.arrangement.Groups != nil {
		marks = append(marks, groupsMark+shortHash(d.arrangement.Groups))
	}
	add(d.ranking.onRequest, rankingMark)
	return marks
}

func (d *Data) mayTrainOnGaps() bool {
	if slices.Min(d.firstGaps) == noGap {
		return false
	}
	hasGap := func(row int32) bool { return slices.ContainsFunc(d.Table.Row(int(row)), table.IsGap) }
	return slices.ContainsFunc(d.pool, hasGap)
}

func shortHash[N int32 | float64](numbers []N) string {
	const hashBytes = 6
	hash := sha256.New()
	_ = binary.Write(hash, binary.LittleEndian, numbers) // a hash takes any write
	return "." + hex.EncodeToString(hash.Sum(nil)[:hashBytes])
}

// A Difference says how the data behind two fingerprints differs.
type Difference struct {
	// InValues is set if other values were read, or other shares are held out.
	InValues bool
	// InPreparation names the steps that differ.
	InPreparation []string
}

// Compare compares two fingerprints.
func Compare(a, b string) Difference {
	partsOfA := strings.Split(a, markSeparator)
	partsOfB := strings.Split(b, markSeparator)
	difference := Difference{InValues: partsOfA[0] != partsOfB[0]}
	for _, mark := range slices.Concat(partsOfA[1:], partsOfB[1:]) {
		name, _, _ := strings.Cut(mark, ".")
		inBoth := slices.Contains(partsOfA, mark) && slices.Contains(partsOfB, mark)
		if !inBoth && !slices.Contains(difference.InPreparation, markSubjects[name]) {
			difference.InPreparation = append(difference.InPreparation, markSubjects[name])
		}
	}
	return difference
}
