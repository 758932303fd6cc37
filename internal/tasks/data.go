package tasks

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/param"
)

// A Source says where rows come from: a file, or else a built-in data set.
type Source struct {
	File    string
	Options table.Options

	Builtin  string       // by default the task's own
	Settings param.Values // of the built-in data set

	Validation, Test Holdout

	read *table.Table // the file's rows, kept for a sweep's further tasks
}

// A Holdout is a share of the rows, or a file of further rows.
type Holdout struct {
	Share float64
	File  string
}

// Data is a table made ready for one task.
type Data struct {
	Name        string
	Fingerprint string
	Table       *table.Table
	Classes     []string // nil for a regression

	targets          []float64 // numbers, or indexes of classes
	inputs           int       // with every category
	pool, test       []int32   // pool holds the rows to train on, and to draw validation rows from
	validation       []int32   // from a file
	validationShare  float64
	validationPerRun int
}

func (d *Data) validates() bool { return d.validationPerRun > 0 }

// Load reads the source and checks that it suits the task.
func (t *Task) Load(source *Source) (*Data, error) {
	d := &Data{validationShare: source.Validation.Share}
	var err error
	if d.Name, d.Table, err = source.table(t); err != nil {
		return nil, err
	}
	if err := d.findTargets(t); err != nil {
		return nil, fmt.Errorf("%s: %w", d.Name, err)
	}
	for _, feature := range d.Table.Features {
		d.inputs += max(1, len(feature.Categories))
	}
	if err := d.holdOut(source); err != nil {
		return nil, fmt.Errorf("%s: %w", d.Name, err)
	}
	sum := sha256.Sum256(fmt.Append(nil, d.Table.Fingerprint(), source.Validation.Share, source.Test.Share, len(d.test)))
	d.Fingerprint = fmt.Sprintf("%x", sum[:12])
	return d, nil
}

// FindBuiltin returns the built-in data set that the source gives the task.
func (s *Source) FindBuiltin(task *Task) (Builtin, error) {
	name := s.Builtin
	if name == "" {
		name = task.Data
	}
	var names []string
	for _, b := range Builtins {
		if names = append(names, b.Name); strings.EqualFold(b.Name, name) {
			return b, nil
		}
	}
	return Builtin{}, words.Unknown("built-in data set", name, names)
}

func (s *Source) table(task *Task) (name string, t *table.Table, err error) {
	if s.File != "" {
		if s.read == nil {
			names := slices.DeleteFunc([]string{s.File, s.Validation.File, s.Test.File}, func(name string) bool { return name == "" })
			s.read, err = table.Read(func(name string) (fs.File, error) { return os.Open(name) }, s.Options, names...)
		}
		return filepath.Base(s.File), s.read, err
	}
	builtin, err := s.FindBuiltin(task)
	if err != nil {
		return "", nil, err
	}
	settings, err := param.Resolve(builtin.Settings, s.Settings)
	if err != nil {
		return "", nil, err
	}
	t, err = builtin.make(task, settings)
	return builtin.Name, t, err
}

func (d *Data) findTargets(task *Task) error {
	column := d.Table.Target
	d.targets, d.Classes = d.Table.Targets, column.Categories
	if slices.Min(d.targets) == slices.Max(d.targets) {
		return fmt.Errorf("the target %q has the same value in every row", column.Name)
	}
	if task.target != number && d.Classes == nil {
		d.numberClasses()
	}
	fitting := "softmax or mlp"
	if len(d.Classes) == 2 {
		fitting = "logistic or mlp"
	}
	switch {
	case task.target == number && d.Classes != nil:
		return fmt.Errorf("%s predicts a number, but the target %q holds text (%s); use the task %s", task.Name, column.Name, words.List(d.Classes), fitting)
	case task.target != number && d.Classes == nil:
		return fmt.Errorf("%s predicts up to %s classes, but the target %q holds measurements; use the task linear or mlp-regression",
			task.Name, words.Number(table.MaxCategories), column.Name)
	case task.target == twoClasses && len(d.Classes) != 2:
		return fmt.Errorf("logistic needs two classes, but the target %q has %d (%s); use the task %s", column.Name, len(d.Classes), words.List(d.Classes), fitting)
	}
	return nil
}

// numberClasses makes classes of a numeric target, unless it looks like measurements.
func (d *Data) numberClasses() {
	values := slices.Compact(slices.Sorted(slices.Values(d.targets)))
	fractional := slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) })
	if len(values) > table.MaxCategories || len(values) > 10 && (fractional || len(values) > len(d.targets)/2) {
		return
	}
	d.targets = slices.Clone(d.targets)
	for row, x := range d.targets {
		class, _ := slices.BinarySearch(values, x)
		d.targets[row] = float64(class)
	}
	for _, x := range values {
		d.Classes = append(d.Classes, strconv.FormatFloat(x, 'g', -1, 64))
	}
}

func (d *Data) holdOut(source *Source) error {
	var files [][]int32
	from := 0
	for _, end := range d.Table.Ends {
		rows := make([]int32, end-from)
		for i := range rows {
			rows[i] = int32(from + i)
		}
		files, from = append(files, rows), end
	}
	if d.pool = files[0]; source.Validation.File != "" {
		d.validation = files[1]
	}
	if source.Test.File != "" {
		d.test = files[len(files)-1]
	} else if d.pool, d.test = d.draw(d.pool, source.Test.Share, 0, testStream); source.Test.Share > 0 && len(d.test) == 0 {
		return fmt.Errorf("%s are too few to hold out test rows", words.Count(len(d.pool), "row"))
	}
	// The validation share is of all rows, so 0.2 and 0.2 leave 60% to train on.
	d.validationShare /= 1 - source.Test.Share
	train, validation := d.divide(0)
	if d.validationPerRun = len(validation); len(train) < 2 || d.validationShare > 0 && len(validation) == 0 {
		return fmt.Errorf("%s are too few to train and validate on", words.Count(len(d.pool), "row"))
	}
	return d.checkClasses(slices.Concat(files[1:]...))
}

// checkClasses refuses a label that only a validation or test file has: it is nearly always another spelling.
func (d *Data) checkClasses(further []int32) error {
	if d.Classes == nil {
		return nil
	}
	known := make([]bool, len(d.Classes))
	for _, row := range d.pool {
		known[int(d.targets[row])] = true
	}
	for _, row := range further {
		if class := int(d.targets[row]); !known[class] {
			return fmt.Errorf("no row has the class %q, which the validation or test file has", d.Classes[class])
		}
	}
	return nil
}

func (d *Data) divide(seed int64) (train, validation []int32) {
	if d.validation != nil {
		return d.pool, d.validation
	}
	return d.draw(d.pool, d.validationShare, seed, validationStream)
}

// draw holds out a share of the rows, of each class if there are classes. Both parts keep the file's order.
func (d *Data) draw(rows []int32, share float64, seed int64, stream uint64) (kept, held []int32) {
	if share == 0 {
		return rows, nil
	}
	class := func(row int32) int {
		if d.Classes == nil {
			return 0
		}
		return int(d.targets[row])
	}
	left, wanted := make([]int, len(d.Classes)+1), make([]int, len(d.Classes)+1)
	for _, row := range rows {
		left[class(row)]++
	}
	for c, n := range left {
		wanted[c] = min(int(math.Round(share*float64(n))), max(n-1, 0))
	}
	rng := newRandom(seed, stream)
	for _, row := range rows {
		c := class(row)
		if rng.IntN(left[c]) < wanted[c] {
			held, wanted[c] = append(held, row), wanted[c]-1
		} else {
			kept = append(kept, row)
		}
		left[c]--
	}
	return kept, held
}

// Describe says in a few lines what is used and what is left out.
func (d *Data) Describe() []string {
	var categorical []string
	for _, feature := range d.Table.Features {
		if feature.Categories != nil {
			categorical = append(categorical, feature.Name)
		}
	}
	rows := fmt.Sprintf("%s to train on, %s to validate", words.Count(len(d.pool)+len(d.validation)-d.validationPerRun, "row"), words.Number(d.validationPerRun))
	if len(d.test) > 0 {
		rows += ", " + words.Number(len(d.test)) + " to test"
	}
	target := d.Table.Target.Name
	if d.Classes != nil {
		target += fmt.Sprintf(" (%d classes)", len(d.Classes))
	}
	lines := []string{fmt.Sprintf("%s: %s; %s from %s", d.Name, rows, target, words.Count(len(d.Table.Features), "column"))}
	if len(categorical) > 0 {
		lines = append(lines, "  as categories: "+words.List(categorical))
	}
	if len(d.Table.Notes) > 0 {
		lines = append(lines, "  left out: "+words.List(d.Table.Notes), "  features, ignore and categorical under [data] change which columns are used")
	}
	return lines
}
