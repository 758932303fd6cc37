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
	scratch, err := os.MkdirTemp("", "sweep-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	arguments, err := linkArguments(t, scratch)
	if err != nil {
		return err
	}
	forZig := "-s" // again, since Go follows its own -s with -g
	for _, argument := range arguments {
		forZig += ` "` + argument + `"`
	}
	// The build id would differ with the name of the scratch folder.
	linkerFlags := "-ldflags=-s -w -buildid= '-extldflags=" + forZig + "'"
	return t.goCommand("build", buildTags, "-trimpath", "-buildvcs=auto", linkerFlags, "-o", binary, mainPackage).Run()
}

// linkArguments returns what zig needs to link for the target, and writes the files that this names.
func linkArguments(t target, scratch string) ([]string, error) {
	switch t.system {
	case "linux":
		objects, err := compileAllocator(t, scratch)
		return append(objects, "-static"), err
	case "darwin":
		return []string{"-L" + scratch, "-F" + scratch}, writeStubs(t, scratch)
	default:
		return nil, nil
	}
}

// listPackages fills in a template of `go list` for each package in the binary, and returns the lines.
func listPackages(t target, template string) ([]string, error) {
	output, err := t.goCommand("list", buildTags, "-deps", "-f", template, mainPackage).Output()
	lines := strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' })
	return lines, err
}
