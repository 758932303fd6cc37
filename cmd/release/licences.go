package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// licencesName is the file that goes with a binary, since most of what is in one may only be passed on with its notice.
const licencesName = "LICENSES.txt"

// A component is something that is linked into the binary, with the folder that holds its licence.
type component struct{ name, folder string }

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|copyright|notice)`)

// licencesOf returns the project's own licence, followed by those of all else in the target's binary.
func licencesOf(t target) ([]byte, error) {
	components, err := componentsOf(t)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, c := range components {
		entries, err := os.ReadDir(c.folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceFile.MatchString(entry.Name()) {
				continue
			}
			licence, err := os.ReadFile(filepath.Join(c.folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "==== %s: %s\n\n%s\n", c.name, entry.Name(), licence)
		}
	}
	credits, err := os.ReadFile("internal/tasks/data/README.md")
	fmt.Fprintf(&text, "==== The built-in data sets\n\n%s", credits)
	return text.Bytes(), err
}

func componentsOf(t target) ([]component, error) {
	goRoot, err := t.goCommand("env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	components := []component{{name: "sweep", folder: "."}, {name: "Go", folder: strings.TrimSpace(string(goRoot))}}

	modules, err := listPackages(t, `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`)
	if err != nil {
		return nil, err
	}
	slices.Sort(modules)
	for _, module := range slices.Compact(modules) {
		name, folder, _ := strings.Cut(module, " ")
		components = append(components, component{name: name, folder: folder})
	}

	library, isLinked := cLibraries[t.system]
	if !isLinked {
		return components, nil
	}
	folder, err := cLibraryFolder()
	return append(components, component{name: library, folder: filepath.Join(folder, library)}), err
}

// cLibraries holds the C library that zig links into the binary. macOS has its own.
var cLibraries = map[string]string{"linux": "musl", "windows": "mingw"}
