package program

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sweep/sweep/internal/runner/program/configfile"
	"github.com/sweep/sweep/internal/sweepfile"
)

// writeConfig gives the run its copy of the config file, if there is one.
func (in *Invocation) writeConfig() error {
	if in.spec.Config == "" {
		return nil
	}
	file, err := configfile.Read(in.spec.Resolve(in.spec.Config))
	if err != nil {
		return err
	}
	for _, name := range in.given.Names() {
		if in.placed[name] && !file.Has(name) { // it has another way to the program, which may refuse unknown keys
			continue
		}
		if err := file.Set(name, in.given[name]); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(in.configPath()), 0o777); err != nil {
		return err
	}
	return file.Write(in.configPath())
}

// checkConfig makes sure that the config file can take the parameters. It warns of those that are new to it.
func checkConfig(spec *sweepfile.Spec) (warnings []string, err error) {
	if spec.Config == "" {
		return nil, nil
	}
	var names []string
	for _, entry := range spec.AllEntries() {
		names = append(names, entry.Name)
	}
	if spec.Has("seeds") {
		names = append(names, "seed")
	}
	file, err := configfile.Read(spec.Resolve(spec.Config))
	if err != nil {
		return nil, spec.Blame(err, "config")
	}
	var added []string
	for _, name := range names {
		switch {
		case name == "config":
			return nil, spec.Blame(errors.New("{config} cannot be both this file and a parameter"), "config")
		case file.Has(name) || spec.Places(name) || spec.Places("--"+name):
			continue
		}
		if err := file.Set(name, 0.0); err != nil {
			return nil, spec.Blame(err, "config")
		}
		added = append(added, name)
	}
	if added != nil {
		slip := fmt.Errorf("%s has no %s, which each run's copy gets in addition; check that the program reads that",
			spec.Config, strings.Join(added, ", "))
		warnings = append(warnings, spec.Blame(slip, "config").Error())
	}
	return warnings, nil
}
