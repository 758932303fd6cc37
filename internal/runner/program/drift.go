package program

import (
	"slices"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// This file finds the ways in which today's runs differ from earlier ones with the same parameters.

// Changed returns the files that any of the earlier codes had, and that differ in today's. A file that is new to the
// list does not count: for a program to use it, another must change. That does not hold for the file's own settings.
func Changed(today *record.Code, earlier []record.Code) []string {
	var changed []string
	for _, code := range earlier {
		for name, hash := range code.Files {
			if today.Files[name] != hash {
				changed = append(changed, name)
			}
		}
		for _, name := range []string{argsSetting, configSetting, envSetting} {
			if today.Files[name] != code.Files[name] {
				changed = append(changed, name)
			}
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

// A Respelling is a number that a finished run got as 1 and would now get as 1.0, or the other way around.
type Respelling struct{ Name, Was, Is string }

// Respellings compares what a run got with what it would get today. The former follows from the sweep file of its
// time, unless its command, which may be nil, shows otherwise.
func Respellings(today, then *sweepfile.Spec, params param.Values, seed int64, command []string) []Respelling {
	var found []Respelling
	for _, name := range params.Names() {
		if !today.Gives(name, params[name]) {
			continue
		}
		earlier := then
		if !then.Gives(name, params[name]) { // the value was left out for a while
			earlier = today
		}
		is := today.Spelled(params)[name]
		was := earlier.Spelled(params)[name]
		if was != params[name] && lacksPoints(command, Invoke(earlier, params, seed, "").Argv) {
			was = params[name]
		}
		if was != is {
			found = append(found, Respelling{Name: name, Was: scalar.Text(was), Is: scalar.Text(is)})
		}
	}
	return found
}

var emptyFraction = words.Pattern(`\.0\b`)

// lacksPoints recognizes the command of a release that passed 1.0 as 1.
func lacksPoints(recorded, expected []string) bool {
	strip := func(word string) string { return emptyFraction().ReplaceAllString(word, "") }
	for i := range min(len(recorded), len(expected)) {
		if len(recorded[i]) < len(expected[i]) && strip(recorded[i]) == strip(expected[i]) {
			return true
		}
	}
	return false
}

// PassesSeed reports whether a sweep file tells its program the seed.
func PassesSeed(spec *sweepfile.Spec) bool {
	return spec.Has("seeds") || spec.Places("seed") || spec.Places("--seed")
}
