package tasks

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks/arrange"
	"github.com/sweep/sweep/internal/tasks/table"
)

const minTrainingRows = 2

// arrangeAndHoldOut falls back on a free split if an arrangement that nobody asked for leaves nothing to learn from.
func (d *Data) arrangeAndHoldOut(source *Source) error {
	if source.File == "" {
		return d.holdOut(source)
	}
	if source.Validation.Share == 0 && source.Test.Share == 0 {
		d.arrangement.Reasons = []string{"none, since no share of the file is held out"}
		return d.holdOut(source)
	}
	d.arrangement = arrange.Find(d.Table, source.Options)
	if d.arrangement.IsFree() {
		d.arrangement.Reasons = slices.Insert(d.arrangement.Reasons, 0, whyFree(source.Options))
		return d.holdOut(source)
	}
	err := d.holdOut(source)
	if err == nil {
		err = d.checkTrainingTargetsDiffer()
	}
	if err == nil {
		return nil
	}
	err = fmt.Errorf("where %s, %w", d.arrangement.Reasons[0], err)
	if source.Options.Group != "" || source.Options.Time != "" {
		return err
	}
	d.arrangement = arrange.Arrangement{Reasons: []string{"at random, since " + err.Error()}}
	return d.holdOut(source)
}

func whyFree(options table.Options) string {
	if options.NoGroup || options.NoTime {
		return "at random, as [data] asks"
	}
	return "at random, since nothing binds the rows to each other or to an order in time"
}

func (d *Data) checkTrainingTargetsDiffer() error {
	train, _ := d.trainAndValidationRows(0)
	if !slices.ContainsFunc(train, func(row int32) bool { return d.targets[row] != d.targets[train[0]] }) {
		return errors.New("all training rows have the same target")
	}
	return nil
}

// holdOut sets the test rows aside, the same for every seed, and checks that the rest can be trained and validated on.
func (d *Data) holdOut(source *Source) error {
	files := d.rowsByFile()
	d.pool = files[0]
	d.fixedValidation = nil
	if source.Validation.File != "" {
		d.fixedValidation = files[1]
	}
	if source.Test.File != "" {
		d.test = files[len(files)-1]
	} else {
		d.pool, d.test = d.split(d.pool, source.Test.Share, newRandom(0, testStream))
		if source.Test.Share > 0 && len(d.test) == 0 {
			return fmt.Errorf("%s are too few to hold out test rows", words.Count(len(d.pool), "row"))
		}
	}

	// The source's validation share is of all rows, so 0.2 and 0.2 leave 60% to train on.
	d.validationShare = source.Validation.Share / (1 - source.Test.Share)
	train, validation := d.trainAndValidationRows(0)
	d.validationCount = len(validation)
	if d.arrangement.Times != nil && len(validation) > 0 { // the latest rows are the same for every seed
		d.pool = train
		d.fixedValidation = validation
	}
	lacksValidation := d.validationShare > 0 && len(validation) == 0
	if len(train) < minTrainingRows || lacksValidation {
		return fmt.Errorf("%s are too few to train and validate on", words.Count(len(d.pool), "row"))
	}
	return d.checkClassesAreKnown(files[0], slices.Concat(files[1:]...))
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
func (d *Data) checkClassesAreKnown(mainRows, heldOut []int32) error {
	if d.Classes == nil {
		return nil
	}
	counts := d.countClasses(mainRows)
	for _, row := range heldOut {
		class := d.classOf(row)
		if counts[class] == 0 {
			return fmt.Errorf("no row has the class %q, which the validation or test file has", d.Labels[class])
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
	return d.split(d.pool, d.validationShare, newRandom(seed, validationStream))
}

func (d *Data) split(rows []int32, share float64, rng *rand.Rand) (kept, heldOut []int32) {
	if share == 0 || d.arrangement.IsFree() {
		return d.stratifiedSplit(rows, share, rng)
	}
	return d.arrangement.Split(rows, share, d.classOf, rng)
}

// stratifiedSplit holds out a share of each class's rows, but never all of them. Both parts keep the file's order.
func (d *Data) stratifiedSplit(rows []int32, share float64, rng *rand.Rand) (kept, heldOut []int32) {
	if share == 0 {
		return rows, nil
	}
	remaining := d.countClasses(rows)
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
