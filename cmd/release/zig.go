package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// zigLibraryField matches the line of `zig env` that names the folder with zig's sources.
var zigLibraryField = regexp.MustCompile(`lib_dir"?\s*[:=]\s*"(.+)"`)

// cLibraryFolder is where zig keeps the source of C libraries, such as musl.
func cLibraryFolder() (string, error) {
	settings, err := exec.Command("zig", "env").Output()
	if err != nil {
		return "", err
	}
	match := zigLibraryField.FindSubmatch(settings)
	if match == nil {
		return "", fmt.Errorf("`zig env` names no lib_dir:\n%s", settings)
	}
	return filepath.Abs(filepath.Join(string(match[1]), "libc"))
}

// compileAllocator compiles the other of musl's two allocators into a folder, and returns the object files.
// The default one unmaps pages as soon as they are free. SQLite frees some after each statement, and so would spend
// much of its time in the kernel.
func compileAllocator(t target, folder string) ([]string, error) {
	libraries, err := cLibraryFolder()
	if err != nil {
		return nil, err
	}
	processor, _, _ := strings.Cut(t.zig, "-")
	flags := []string{"cc", "-target", t.zig, "-c", "-O2", "-std=c99", "-ffreestanding", "-w", "-D_XOPEN_SOURCE=700"}
	for _, headers := range []string{"arch/" + processor, "arch/generic", "src/include", "src/internal"} {
		flags = append(flags, "-I", filepath.Join(libraries, "musl", headers))
	}
	var objects []string
	for _, name := range []string{"malloc", "aligned_alloc", "malloc_usable_size"} {
		source := filepath.Join(libraries, "musl/src/malloc/oldmalloc", name+".c")
		object := filepath.Join(folder, name+".o")
		command := exec.Command("zig", append(flags, "-o", object, source)...)
		command.Stderr = os.Stderr
		if err := command.Run(); err != nil {
			return nil, fmt.Errorf("cannot compile musl's allocator, as zig 0.15 has it: %w", err)
		}
		objects = append(objects, object)
	}
	return objects, nil
}
