package main

import (
	"fmt"
	"slices"
	"strings"
)

// A target is a system and a processor to build for.
type target struct {
	system    string   // as GOOS
	arch      string   // as GOARCH
	zig       string   // as zig names both
	platforms []string // the tags by which pip chooses a wheel
}

// A static binary needs no C library, so one wheel serves glibc and musl. Go itself needs macOS 12.
var targets = []target{
	{
		system:    "linux",
		arch:      "amd64",
		zig:       "x86_64-linux-musl",
		platforms: []string{"manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"},
	},
	{
		system:    "linux",
		arch:      "arm64",
		zig:       "aarch64-linux-musl",
		platforms: []string{"manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"},
	},
	{system: "windows", arch: "amd64", zig: "x86_64-windows-gnu", platforms: []string{"win_amd64"}},
	{system: "darwin", arch: "arm64", zig: "aarch64-macos.12.0", platforms: []string{"macosx_12_0_arm64"}},
	{system: "darwin", arch: "amd64", zig: "x86_64-macos.12.0", platforms: []string{"macosx_12_0_x86_64"}},
}

func (t target) String() string { return t.system + "-" + t.arch }

func (t target) binaryName() string {
	if t.system == "windows" {
		return "sweep.exe"
	}
	return "sweep"
}

func targetNames() string {
	var names []string
	for _, t := range targets {
		names = append(names, t.String())
	}
	return strings.Join(names, ", ")
}

func chooseTargets(names []string) ([]target, error) {
	if len(names) == 0 {
		return targets, nil
	}
	var chosen []target
	for _, name := range names {
		at := slices.IndexFunc(targets, func(t target) bool { return t.String() == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no target %q; choose from %s", name, targetNames())
		}
		chosen = append(chosen, targets[at])
	}
	return chosen, nil
}
