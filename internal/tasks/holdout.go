package tasks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/support/words"
)

const minTrainingRows = 2

// holdOut sets the test rows aside, the same for every seed, and checks that the rest can be trained and validated on.
func (d *Data) holdOut(source *Source) error {
	files := d.rowsByFile()
	d.pool = files[0]
	if source.Validation.File != "" {
		d.fixedValidation = files[1]
	}
	if source.Test.File != "" {
		d.test = files[len(files)-1]
	} else {
		d.pool, d.test = d.stratifiedSplit(d.pool, source.Test.Share, newRandom(0, testStream))
		if source.Test.Share > 0 && len(d.test) == 0 {
			return fmt.Errorf("%s are too few to hold out test rows", words.Count(len(d.pool), "row"))
		}
	}

	// The source's validation share is of all rows, so 0.2 and 0.2 leave 60% to train on.
	d.validationShare = source.Validation.Share / (1 - source.Test.Share)
	train, validation := d.trainAndValidationRows(0)
	d.validationCount = len(validation)
	lacksValidation := d.validationShare > 0 && len(validation) == 0
	if len(train) < minTrainingRows || lacksValidation {
		return fmt.Errorf("%s are too few to train and validate on", words.Count(len(d.pool), "row"))
	}
	return d.checkClassesAreKnown(slices.Concat(files[1:]...))
}

// rowsByFile returns the indexes of each file's rows.
func (d *Data) rowsByFile() [][]int32 {
	var files [][]int32
	start := 0
	for _, end := range d.Table.Ends {
		rows := make([]int32, end-start)
		for i := range rows {
			rows[i] = int32(start + i)
		}
		files = append(files, rows)
		start = end
	}
	return files
}

// checkClassesAreKnown refuses a label that only a validation or test file has: it is nearly always another spelling.
func (d *Data) checkClassesAreKnown(heldOut []int32) error {
	if d.Classes == nil {
		return nil
	}
	known := make([]bool, len(d.Classes))
	for _, row := range d.pool {
		known[d.classOf(row)] = true
	}
	for _, row := range heldOut {
		class := d.classOf(row)
		if !known[class] {
			return fmt.Errorf("no row has the class %q, which the validation or test file has", d.Classes[class])
		}
	}
	return nil
}

// classOf returns a row's class. In a regression it is 0 for every row.
func (d *Data) classOf(row int32) int {
	if d.Classes == nil {
		return 0
	}
	return int(d.targets[row])
}

func (d *Data) trainAndValidationRows(seed int64) (train, validation []int32) {
	if d.fixedValidation != nil {
		return d.pool, d.fixedValidation
	}
	return d.stratifiedSplit(d.pool, d.validationShare, newRandom(seed, validationStream))
}

// stratifiedSplit holds out a share of each class's rows, but never all of them. Both parts keep the file's order.
func (d *Data) stratifiedSplit(rows []int32, share float64, rng *rand.Rand) (kept, heldOut []int32) {
	if share == 0 {
		return rows, nil
	}
	remaining := make([]int, max(1, len(d.Classes)))
	for _, row := range rows {
		remaining[d.classOf(row)]++
	}
	wanted := make([]int, len(remaining))
	for class, count := range remaining {
		rounded := int(math.Round(share * float64(count)))
		wanted[class] = min(rounded, max(count-1, 0))
	}

	// Selection sampling: each row is taken with the probability wanted/remaining.
	for _, row := range rows {
		class := d.classOf(row)
		if rng.IntN(remaining[class]) < wanted[class] {
			heldOut = append(heldOut, row)
			wanted[class]--
		} else {
			kept = append(kept, row)
		}
		remaining[class]--
	}
	return kept, heldOut
}
