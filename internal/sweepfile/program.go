package sweepfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/words"
)

// Program holds the keys that are about a command.
type Program struct {
	Command []string
	Pattern *regexp.Regexp
	Timeout time.Duration
	GPUs    []string
	// Capture lists the sources that are read. It is nil if the file leaves that open.
	Capture []record.Source
}

// programKeys are those that need a command.
var programKeys = []string{"pattern", "timeout", "gpus", "capture"}

func (s *Spec) parseProgram(root *table) {
	if !root.has("command") {
		root.refuse("applies only to a command", programKeys...)
		return
	}
	s.Command = parseCommand(root)
	s.GPUs = parseGPUs(root)
	s.Timeout = parseTimeout(root)
	s.Pattern = parsePattern(root)
	s.Capture = parseCapture(root)
	switch {
	case len(s.Tasks) > 1:
		root.failf("task", "with a command, task is one label")
	case root.has("epochs"):
		root.failf("epochs", "a command gets only what is under [params]; move epochs there")
	case root.has("data"):
		root.failf("data", "[data] applies only to built-in tasks; a command reads its own")
	}
}

func parseCommand(root *table) []string {
	root.notEmpty("command")
	command := root.texts("command")
	if len(command) != 1 {
		return command
	}
	// A space may also be part of a program's path.
	fields := strings.Fields(command[0])
	if len(fields) > 1 && !strings.ContainsAny(fields[0], `/\`) {
		root.failf("command", `command runs without a shell, so list its words: ["%s"]`, strings.Join(fields, `", "`))
	}
	return command
}

func parseGPUs(root *table) []string {
	gpus := lists.Distinct(root.texts("gpus"))
	if root.has("gpus") && (!root.isList("gpus") || len(gpus) == 0) {
		root.failf("gpus", "gpus must list the devices, as in gpus = [0, 1]")
	}
	return gpus
}

func parseTimeout(root *table) time.Duration {
	if !root.has("timeout") {
		return 0
	}
	text := strings.ReplaceAll(root.text("timeout"), " ", "")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		root.failf("timeout", `timeout must be a number of seconds, or a time such as "90m" or "2h"`)
	}
	return timeout
}

func parsePattern(root *table) *regexp.Regexp {
	if !root.has("pattern") {
		return nil
	}
	pattern, err := regexp.Compile(root.text("pattern"))
	if err != nil {
		root.fail("pattern", err)
	} else if pattern.NumSubexp() == 0 {
		root.failf("pattern", `pattern needs a group around each number, as in 'error is (?P<val_loss>\S+)'`)
	}
	return pattern
}

func parseCapture(root *table) []record.Source {
	if !root.has("capture") {
		return nil
	}
	root.notEmpty("capture")
	sources, err := ParseSources(root.texts("capture"))
	root.fail("capture", err)
	return sources
}

// ParseSources reads the names of sources, in any letter case.
func ParseSources(names []string) ([]record.Source, error) {
	var known []string
	for _, source := range record.Sources {
		known = append(known, string(source))
	}
	var sources []record.Source
	for _, name := range names {
		lower := strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(known, lower) {
			return nil, words.Unknown("source", name, known)
		}
		sources = append(sources, record.Source(lower))
	}
	return sources, nil
}
