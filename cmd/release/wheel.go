package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A wheel is a Python package, here one without any Python: pip moves what is in its scripts folder onto the PATH.
// The format is at https://packaging.python.org/specifications/binary-distribution-format/.
type wheel struct {
	version   string
	platforms []string
	binary    string // its path
	licences  []byte
}

// A member is a file in a wheel.
type member struct {
	name    string
	content []byte
	mode    fs.FileMode
}

const (
	plainMode      = 0o644
	executableMode = 0o755
)

// anyPython is a tag's first two parts: any Python 3, whatever its binary interface.
const anyPython = "py3-none-"

const metadataFormat = `Metadata-Version: 2.4
Name: sweep
Version: %s
Summary: Runs hyperparameter sweeps, and says which config won and whether to believe it
License-File: %s
Classifier: Environment :: Console
Classifier: Programming Language :: Go
`

// write puts the wheel into a folder, and returns its path.
func (w wheel) write(folder string) (string, error) {
	binary, err := os.ReadFile(w.binary)
	if err != nil {
		return "", err
	}
	name := "sweep-" + w.version
	info := name + ".dist-info/"
	members := []member{
		{name: name + ".data/scripts/" + filepath.Base(w.binary), content: binary, mode: executableMode},
		{name: info + "licenses/" + licencesName, content: w.licences, mode: plainMode},
		{name: info + "METADATA", content: fmt.Appendf(nil, metadataFormat, w.version, licencesName), mode: plainMode},
		{name: info + "WHEEL", content: w.description(), mode: plainMode},
	}
	archive, err := zipped(append(members, recordOf(members, info+"RECORD")))
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, name+"-"+anyPython+strings.Join(w.platforms, ".")+".whl")
	return path, os.WriteFile(path, archive, 0o666)
}

// description is the text of the file WHEEL.
func (w wheel) description() []byte {
	text := "Wheel-Version: 1.0\nGenerator: sweep-release\nRoot-Is-Purelib: false\n"
	for _, platform := range w.platforms {
		text += "Tag: " + anyPython + platform + "\n"
	}
	return []byte(text)
}

// recordOf lists each member with its hash and size, and last itself, with neither.
func recordOf(members []member, name string) member {
	var text bytes.Buffer
	for _, m := range members {
		hash := sha256.Sum256(m.content)
		fmt.Fprintf(&text, "%s,sha256=%s,%d\n", m.name, base64.RawURLEncoding.EncodeToString(hash[:]), len(m.content))
	}
	fmt.Fprintf(&text, "%s,,\n", name)
	return member{name: name, content: text.Bytes(), mode: plainMode}
}

// fixedTime makes the same binary give the same wheel.
var fixedTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func zipped(members []member) ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(m.mode)
		file, err := writer.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(m.content); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}
