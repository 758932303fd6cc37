// Command release builds sweep for each system, as a binary and as a wheel that holds it. It publishes nothing.
//
// From the root of a checkout, with zig on the PATH:
//
//	go run ./cmd/release [-o FOLDER] [SYSTEM-ARCH...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	folder := flag.String("o", "dist", "write into this `folder`")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: go run ./cmd/release [-o folder] [target...]\nTargets: %s\n", targetNames())
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := release(*folder, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// release builds the named targets, or all if none is named.
func release(folder string, names []string) error {
	chosen, err := chooseTargets(names)
	if err != nil {
		return err
	}
	if _, err := os.Stat(mainPackage); err != nil {
		return errors.New("run this in the root of a checkout")
	}
	if _, err := exec.LookPath("zig"); err != nil {
		return errors.New("zig, which compiles SQLite for each system, is not on the PATH")
	}
	for _, t := range chosen {
		if err := releaseTarget(t, folder); err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
	}
	return nil
}

func releaseTarget(t target, folder string) error {
	binary := filepath.Join(folder, t.String(), t.binaryName())
	if err := build(t, binary); err != nil {
		return err
	}
	fmt.Println(binary)
	version, err := versionOf(binary)
	if err != nil {
		return err
	}
	licences, err := licencesOf(t)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, t.String(), licencesName), licences, 0o666); err != nil {
		return err
	}
	w := wheel{version: version, platforms: t.platforms, binary: binary, licences: licences}
	path, err := w.write(folder)
	if err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}
