package tasks

import (
	"fmt"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/tasks/arrange"
	"github.com/sweep/sweep/internal/tasks/table"
)

// Data is a table made ready for one task.
type Data struct {
	Name        string
	Fingerprint string
	Table       *table.Table
	Options     table.Options // with which it was read
	Classes     []string      // nil for a regression
	Labels      []string      // the classes as the file spells them

	targets           []float64 // by row: numbers, or indexes of classes
	merges            []string  // of categories and classes
	partsEqualNumbers bool      // some classes differ only in their spelling
	maxInputs         int       // a split has fewer if its training rows lack a category or a gap
	maxNonzeroInputs  int       // of one row
	firstGaps         []int     // by feature: the first row in which its number is missing, or noGap
	unscaled          bool

	arrangement     arrange.Arrangement
	pool            []int32 // the rows to train on, and to draw validation rows from
	test            []int32
	fixedValidation []int32 // the rows that validate every seed; nil if each draws its own
	validationShare float64 // of the pool
	validationCount int     // of seed 0; other seeds differ only if rows are grouped

	ranking ranking
}

// Load reads the source and checks that it suits the task.
func (t *Task) Load(source *Source) (*Data, error) {
	name, rows, err := source.load(t)
	if err != nil {
		return nil, err
	}
	d := &Data{
		Name:     name,
		Table:    rows,
		Options:  source.Options,
		Classes:  rows.Target.Categories,
		Labels:   rows.Target.Labels,
		targets:  rows.Targets,
		merges:   slices.Clone(rows.Merges),
		unscaled: source.Unscaled,
	}
	tableHash := make(chan string, 1)
	go func() { tableHash <- rows.Fingerprint() }() // nothing changes the table any more
	d.countInputs()
	if err := d.prepare(t, source); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d.Fingerprint = d.fingerprint(source, <-tableHash)
	return d, nil
}

func (d *Data) prepare(task *Task, source *Source) error {
	if err := d.prepareTargets(task); err != nil {
		return err
	}
	if err := d.arrangeAndHoldOut(source); err != nil {
		return err
	}
	return d.chooseRanking(source.WantsRanking)
}

const noGap = math.MaxInt

func (d *Data) countInputs() {
	d.firstGaps = slices.Repeat([]int{noGap}, len(d.Table.Features))
	for row := len(d.targets) - 1; row >= 0; row-- {
		for feature, cell := range d.Table.Row(row) {
			if table.IsGap(cell) {
				d.firstGaps[feature] = row
			}
		}
	}
	for i, feature := range d.Table.Features {
		d.maxInputs += max(1, len(feature.Categories))
		d.maxNonzeroInputs++
		if d.firstGaps[i] != noGap {
			d.maxInputs++
			d.maxNonzeroInputs++
		}
	}
}
