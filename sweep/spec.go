package sweep

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// A Spec describes a sweep. Its fields are the keys of a sweep file, and one that is left out has that key's default.
type Spec struct {
	// Name is the sweep's identity in the database. If it is not set, it is the name of the Func, or "sweep".
	Name string
	// Tasks names built-in tasks. For a Func, it may hold one label.
	Tasks  []string
	Params []space.Axis
	When   []When
	// Configs run first, with any method. What one leaves out comes from Params, where it must have one value.
	Configs []param.Values
	Seeds   []int64

	Method     string
	Trials     int
	SearchSeed int64
	Prune      *Prune
	// AutoPrune is prune = true: the search decides when to stop a run. Prune must then be nil.
	AutoPrune bool
	Budget    Budget

	// Confirm makes Start end with the race of Sweep.Confirm. So does ConfirmRuns, which caps the race's runs.
	Confirm     bool
	ConfirmRuns int

	// Goal is "minimize" or "maximize", and At is "final" or "best".
	Metric, Goal, At string
	// Metrics and Goals take the place of Metric and Goal in a sweep with two or three.
	Metrics, Goals []string
	// Require holds limits such as "latency_ms <= 2". A config that breaks one is never the winner.
	Require []string
	// Data holds the keys of the [data] table, such as "file" and "target".
	Data map[string]any

	file *sweepfile.Spec // that it was read from, if any
}

// When adds to a spec's Params, or replaces them, wherever the parameter Name has the Value.
type When struct {
	Name   string
	Value  any
	Params []space.Axis
}

// Prune is successive halving: configs are compared after First reports of the metric, then after Eta times as many,
// and so on. Each time the best 1/Eta go on. Both are 3 if not set.
type Prune struct{ First, Eta int }

// A Budget is the most that the search may spend over all starts of the sweep. A field that is 0 sets no limit.
type Budget struct {
	Steps int64 // reports of the metric
	Time  time.Duration
}

// Load reads a sweep file.
func Load(path string) (*Spec, error) {
	file, err := sweepfile.Load(path)
	if err != nil {
		return nil, err
	}
	return specOf(file), nil
}

// Parse reads the text of a sweep file. The path gives the default name, and the folder that other paths start from.
func Parse(path, text string) (*Spec, error) {
	file, err := sweepfile.Parse(path, text)
	if err != nil {
		return nil, err
	}
	return specOf(file), nil
}

// specOf shares no memory with the file, so that a change to the spec can be told.
func specOf(file *sweepfile.Spec) *Spec {
	spec := &Spec{
		Name:       file.Name,
		Tasks:      slices.Clone(file.Tasks),
		Seeds:      slices.Clone(file.Seeds),
		Method:     file.Method,
		Trials:     file.Trials,
		SearchSeed: file.SearchSeed,
		AutoPrune:  file.AutoPrune,
		Budget:     Budget(file.Budget),
		Data:       file.DataTable(),
		file:       file,

		Confirm:     file.Confirm,
		ConfirmRuns: file.ConfirmRuns,
	}
	spec.takeObjectives(file)
	if file.Prune != nil {
		spec.Prune = new(Prune(*file.Prune))
	}
	for _, entry := range file.Entries {
		spec.add(entry)
	}
	for _, entries := range file.Listed {
		config := param.Values{}
		for _, entry := range entries {
			config[entry.Name] = entry.Values[0]
		}
		spec.Configs = append(spec.Configs, config)
	}
	return spec
}

func (s *Spec) add(entry *sweepfile.Entry) {
	axis := space.List(entry.Name, slices.Clone(entry.Values)...)
	if entry.Range != nil {
		axis = space.Between(entry.Name, *entry.Range)
	}
	if entry.When == nil {
		s.Params = append(s.Params, axis)
		return
	}
	last := len(s.When) - 1
	if last < 0 || s.When[last].Name != entry.When.Name || s.When[last].Value != entry.When.Value {
		s.When = append(s.When, When{Name: entry.When.Name, Value: entry.When.Value})
		last++
	}
	s.When[last].Params = append(s.When[last].Params, axis)
}

func (s *Spec) isAsRead() bool { return s.file != nil && reflect.DeepEqual(s, specOf(s.file)) }

// asFile returns the sweep file that says the same. So a spec is checked as a file is, and the database has the text
// from which `sweep replay` and `sweep best` work.
func (s *Spec) asFile(defaultName string) (*sweepfile.Spec, error) {
	if s.isAsRead() {
		return s.file, nil
	}
	text, err := s.text(defaultName)
	if err != nil {
		return nil, err
	}
	path := ""
	if s.file != nil {
		path = s.file.Path
	}
	file, err := sweepfile.Parse(path, text)
	return file, s.explain(err)
}

var filePosition = words.Pattern(`^(:\d+)?: `)

// explain takes the line's number out of an error about a text that the user has never seen.
func (s *Spec) explain(err error) error {
	if err == nil || s.isAsRead() {
		return err
	}
	message := err.Error()
	if s.file != nil {
		message = strings.TrimPrefix(message, s.file.Path)
	}
	if position := filePosition().FindString(message); position != "" {
		return errors.New(message[len(position):])
	}
	return err
}
