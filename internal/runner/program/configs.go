package program

import (
	"path"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// This file finds the config files that a program reads by itself. It must not take one that the program writes,
// since each run would then look like an edit.

func isYAML(name string) bool { return slices.Contains([]string{".yaml", ".yml"}, path.Ext(name)) }

var (
	configWord = words.Pattern(`(?i)conf|cfg`)
	writeWord  = words.Pattern(`(?i)["'][wax][bt+]?["']|dump|save|writ|out|\b(?:cp|mv|tee)\b|>`)
)

// configFiles returns the YAML files that the command and its scripts read.
func configFiles(folder string, command, scripts []string) []string {
	commandLine := strings.Join(command, " ")
	var found, written []string
	addNamed := func(from, text string) {
		read, wrote := namedConfigs(text)
		written = append(written, wrote...)
		for _, name := range read {
			found = append(found, cleanName(name), path.Join(path.Dir(from), name))
		}
	}
	addNamed("", commandLine)
	var hydraConfigs []string
	for _, script := range scripts {
		text := comment().ReplaceAllString(readText(inFolder(folder, script)), "")
		addNamed(script, text)
		if path.Ext(script) != ".py" {
			commandLine += " " + text
		} else if strings.Contains(text, "hydra") {
			hydraConfigs = append(hydraConfigs, hydraFiles(folder, script, text, commandLine)...)
		}
	}
	found = slices.DeleteFunc(found, func(name string) bool {
		return slices.Contains(written, path.Base(name)) || !isFile(folder, name)
	})
	return append(found, hydraConfigs...)
}

// namedConfigs returns the paths such as conf/train.yaml in a text, and the base names of those that it may write.
func namedConfigs(text string) (read, written []string) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, ".yaml") && !strings.Contains(line, ".yml") {
			continue
		}
		line = variable().ReplaceAllString(line, "")
		for _, match := range fileName().FindAllStringSubmatch(line, -1) {
			name := match[2]
			switch {
			case !isYAML(name):
			case writeWord().MatchString(surroundings(line, name)):
				written = append(written, path.Base(name))
			case configWord().MatchString(surroundings(line, name) + name):
				read = append(read, name)
			}
		}
	}
	return read, written
}

// surroundings returns the words that say what a line does with a file: in a command, its flag or what comes before.
func surroundings(line, name string) string {
	before, after, _ := strings.Cut(line, name)
	if flag := strings.LastIndex(before, " -"); flag >= 0 {
		return before[flag:]
	}
	after, _, _ = strings.Cut(after, ")")
	if !strings.Contains(before, "(") {
		return before
	}
	return before + after
}
