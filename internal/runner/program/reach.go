package program

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// This file finds a program's source files without running it.

var scriptEndings = []string{
	".py", ".sh", ".bash", ".r", ".jl", ".js", ".mjs", ".ts", ".rb", ".pl", ".lua", ".go", ".m", ".ipynb",
	".bat", ".cmd", ".ps1",
}

func isScript(name string) bool {
	return slices.Contains(scriptEndings, strings.ToLower(filepath.Ext(name)))
}

// findScript prefers a known ending, then a Python module, then a program in the folder, then the first argument.
// It returns "" if none of those is a file.
func findScript(folder string, command []string) string {
	var known, modules, others []string
	for i, word := range command {
		isLocalProgram := i == 0 && !filepath.IsAbs(word) && hasFolder(word)
		isInterpreted := i == 1 && !hasFolder(command[0])
		switch {
		case isScript(word):
			known = append(known, word)
		case i > 0 && command[i-1] == "-m":
			modules = append(modules, moduleFiles(word)...)
		case isLocalProgram || isInterpreted:
			others = append(others, word)
		}
	}
	for _, name := range slices.Concat(known, modules, others) {
		if isFile(folder, name) {
			return cleanName(name)
		}
	}
	return ""
}

func hasFolder(name string) bool { return strings.Contains(filepath.ToSlash(name), "/") }

// moduleFiles returns the files that a Python module may be.
func moduleFiles(module string) []string {
	name := strings.ReplaceAll(module, ".", "/")
	return []string{name + ".py", name + "/__main__.py", "src/" + name + ".py", name + "/__init__.py"}
}

func cleanName(name string) string { return filepath.ToSlash(filepath.Clean(name)) }

func isFile(folder, name string) bool {
	info, err := os.Stat(inFolder(folder, name))
	return err == nil && info.Mode().IsRegular()
}

func inFolder(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

const (
	maxReached     = 2000
	maxScriptBytes = 1 << 20
)

// reachedFiles returns the script, the scripts that it or the command names, the modules that they import, and so on.
func reachedFiles(folder, script string, command []string) []string {
	var reached []string
	tried := map[string]bool{}
	add := func(from string, names ...string) {
		for _, name := range names {
			for _, candidate := range []string{cleanName(name), path.Join(path.Dir(from), name)} {
				if !tried[candidate] && isFile(folder, candidate) {
					reached = append(reached, candidate)
				}
				tried[candidate] = true
			}
		}
	}
	add("", script)
	add("", mentions(strings.Join(command, " "))...)
	for i := 0; i < min(len(reached), maxReached); i++ {
		text := readText(inFolder(folder, reached[i]))
		if path.Ext(reached[i]) == ".py" {
			add(reached[i], imports(text)...)
		}
		add(reached[i], mentions(text)...)
	}
	return reached
}

// readText returns "" for a file that is no text, or cannot be read.
func readText(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxScriptBytes)) // what could be read will do
	if slices.Contains(text, 0) {
		return ""
	}
	return string(text)
}

var (
	comment    = words.Pattern(`(?m)^\s*#.*`)
	variable   = words.Pattern(`\$\w+/`)
	fileName   = words.Pattern(`(>\s*["']?)?([-\pL\w./]+\.\w+)`)
	runModule  = words.Pattern(`\s-m\s+([\w.]+)`)
	importLine = words.Pattern(`(?m)^\s*(?:from\s+(\.*)([\w.]*)\s+)?import\s+(\([^)]*|.*)`)
	importName = words.Pattern(`[\w.]+`)
)

// mentions returns the scripts that a text names, other than those that it writes.
func mentions(text string) []string {
	text = comment().ReplaceAllString(filepath.ToSlash(text), "")
	text = variable().ReplaceAllString(text, "") // most often, it holds the script's own folder
	var names []string
	for _, match := range fileName().FindAllStringSubmatch(text, -1) {
		if match[1] == "" && isScript(match[2]) {
			names = append(names, match[2])
		}
	}
	for _, match := range runModule().FindAllStringSubmatch(text, -1) {
		names = append(names, moduleFiles(match[1])...)
	}
	return names
}

// imports returns the files that Python source may import.
func imports(source string) []string {
	var names []string
	for _, match := range importLine().FindAllStringSubmatch(source, -1) {
		up := strings.Repeat("../", max(len(match[1])-1, 0))
		modules := []string{match[2]}
		for _, name := range importName().FindAllString(match[3], -1) {
			modules = append(modules, strings.TrimPrefix(match[2]+"."+name, "."))
		}
		for _, module := range modules {
			for _, file := range moduleFiles(module) {
				names = append(names, up+strings.TrimPrefix(file, "/"))
			}
		}
	}
	return names
}
