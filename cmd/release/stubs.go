package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// A macOS binary is linked against stubs, which are text files that list what each of the system's libraries exports.
// zig has the one for libSystem. Go's own source names every symbol that it takes from the others, so their stubs can
// be written from that, and Apple's SDK is not needed.

// dynamicImport matches the directive by which Go takes a symbol from a library.
var dynamicImport = regexp.MustCompile(`(?m)^//go:cgo_import_dynamic \S+ (\S+) "(/.+)"`)

const libSystem = "/usr/lib/libSystem.B.dylib"

const stubFormat = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '%s'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ %s ]
...
`

func writeStubs(t target, folder string) error {
	symbols, err := importedSymbols(t)
	if err != nil {
		return err
	}
	delete(symbols, libSystem)
	for library, names := range symbols {
		file := filepath.Join(folder, stubName(library))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		text := fmt.Sprintf(stubFormat, library, strings.Join(names, ", "))
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// importedSymbols returns the names that the binary takes from each library, as the linker spells them.
func importedSymbols(t target) (map[string][]string, error) {
	files, err := listPackages(t, `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`)
	if err != nil {
		return nil, err
	}
	symbols := map[string][]string{}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for _, match := range dynamicImport.FindAllStringSubmatch(string(source), -1) {
			library := match[2]
			symbols[library] = append(symbols[library], "_"+match[1])
		}
	}
	return symbols, nil
}

// stubName is where the linker looks: libresolv.tbd for -lresolv, and Security.framework/Security.tbd for a framework.
func stubName(library string) string {
	name, _, _ := strings.Cut(path.Base(library), ".")
	if strings.Contains(library, ".framework/") {
		return filepath.Join(name+".framework", name+".tbd")
	}
	return name + ".tbd"
}
