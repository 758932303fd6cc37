// Package configfile sets values by dotted name in a program's own YAML, JSON or TOML file.
package configfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A document is a file of one format. A path holds keys, and indexes from 0 where it passes through a list.
type document interface {
	has(path []string) bool
	// set adds the tables that are missing on the way. The value is one of param.Values.
	set(path []string, value any) error
	encode() ([]byte, error)
}

var parsers = map[string]func(text []byte) (document, error){
	".yaml": parseYAML,
	".yml":  parseYAML,
	".json": parseJSON,
	".toml": parseTOML,
}

const maxBytes = 16 << 20

var errNoTable = errors.New("a part of that name holds no table")

// A File is a config file in memory.
type File struct {
	path     string
	document document
}

// Read tells the format by the file's ending.
func Read(path string) (*File, error) {
	parse := parsers[strings.ToLower(filepath.Ext(path))]
	if parse == nil {
		return nil, fmt.Errorf("the config file %s must end in .yaml, .yml, .json or .toml", path)
	}
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	text, err := io.ReadAll(io.LimitReader(source, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxBytes>>20)
	}
	parsed, err := parse(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &File{path: path, document: parsed}, nil
}

// pathOf splits a name at its dots, unless the file has a key with the dots in it.
func (f *File) pathOf(name string) []string {
	if whole := []string{name}; f.document.has(whole) {
		return whole
	}
	return strings.Split(name, ".")
}

// Has reports whether the file has a key, even if its value is null.
func (f *File) Has(name string) bool { return f.document.has(f.pathOf(name)) }

// Set replaces or adds a value.
func (f *File) Set(name string, value any) error {
	if err := f.document.set(f.pathOf(name), value); err != nil {
		return fmt.Errorf("cannot set %s in %s: %w", name, f.path, err)
	}
	return nil
}

// Write saves the file under another path. Only those who may read the original may read the copy.
func (f *File) Write(path string) error {
	text, err := f.document.encode()
	if err != nil {
		return err
	}
	original, err := os.Stat(f.path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, original.Mode().Perm()|0o600)
}

// indexIn reads a part of a path as a place in a list of the length.
func indexIn(length int, part string) (index int, ok bool) {
	index, err := strconv.Atoi(part)
	return index, err == nil && index >= 0 && index < length
}
