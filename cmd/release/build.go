package main

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
)

const mainPackage = "./cmd/sweep"

// buildTags leave out all that would load a shared library while the program runs.
const buildTags = "-tags=netgo,osusergo,sqlite_omit_load_extension"

// goCommand runs the Go command for the target, whatever the caller's own processor can do.
func (t target) goCommand(args ...string) *exec.Cmd {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(),
		"GOOS="+t.system,
		"GOARCH="+t.arch,
		"GOAMD64=v1",
		"GOARM64=v8.0",
		"CGO_ENABLED=1",
		"CGO_CFLAGS="+cmp.Or(os.Getenv("CGO_CFLAGS"), "-O2"),
		"CC=zig cc -target "+t.zig,
	)
	command.Stderr = os.Stderr
	return command
}

func build(t target, binary string) error {
	zigFlags := "-s" // again, since Go follows its own -s with -g
	switch t.system {
	case "linux":
		zigFlags += " -static"
	case "darwin":
		stubs, err := os.MkdirTemp("", "sweep-stubs-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(stubs)
		if err := writeStubs(t, stubs); err != nil {
			return err
		}
		zigFlags += ` "-L` + stubs + `" "-F` + stubs + `"`
	}
	linkerFlags := "-ldflags=-s -w '-extldflags=" + zigFlags + "'"
	return t.goCommand("build", buildTags, "-trimpath", "-buildvcs=auto", linkerFlags, "-o", binary, mainPackage).Run()
}

// listPackages fills in a template of `go list` for each package in the binary, and returns the lines.
func listPackages(t target, template string) ([]string, error) {
	output, err := t.goCommand("list", buildTags, "-deps", "-f", template, mainPackage).Output()
	lines := strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' })
	return lines, err
}
