package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// These tests need no zig. Those of the built release are in cmd/sweep.

func python(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.Command("python", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("python %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// versions is in rising order.
var versions = []struct{ inGo, inPython string }{
	{inGo: "(devel)", inPython: "0.0.0.dev0"},
	{inGo: "v0.0.0-20260102030405-012345678901", inPython: "0.0.0.dev20260102030405+g012345678901"},
	{inGo: "v0.0.0-20260102030405-012345678901+dirty", inPython: "0.0.0.dev20260102030405+g012345678901.dirty"},
	{inGo: "v1.2.0-alpha.0", inPython: "1.2.0a0"},
	{inGo: "v1.2.0-beta2", inPython: "1.2.0b2"},
	{inGo: "v1.2.0-rc.1", inPython: "1.2.0rc1"},
	{inGo: "v1.2.0-rc.1.0.20260102030405-abcdefabcdef", inPython: "1.2.0rc1.post20260102030405+gabcdefabcdef"},
	{inGo: "v1.2.0", inPython: "1.2.0"},
	{inGo: "v1.2.0+dirty", inPython: "1.2.0+dirty"},
	{inGo: "v1.2.1-0.20260102030405-abcdefabcdef", inPython: "1.2.1.dev20260102030405+gabcdefabcdef"},
	{inGo: "v1.2.1", inPython: "1.2.1"},
}

func TestPythonVersion(t *testing.T) {
	for _, version := range versions {
		if got, err := pythonVersion(version.inGo); got != version.inPython || err != nil {
			t.Errorf("%s gave %q and %v, want %s", version.inGo, got, err, version.inPython)
		}
	}
	if got, err := pythonVersion("v1.2.0-nightly"); err == nil {
		t.Errorf("got %s", got)
	}
}

func TestPythonTakesTheVersionsAsNormalAndInOrder(t *testing.T) {
	testkit.Need(t, "python", "-c", "import packaging")
	const script = `import sys, packaging.version as v; print(*sorted(map(v.Version, sys.argv[1:])))`
	var want []string
	for _, version := range versions {
		want = append(want, version.inPython)
	}
	got := python(t, append([]string{"-c", script}, want...)...)
	if strings.TrimSpace(got) != strings.Join(want, " ") {
		t.Errorf("got %s", got)
	}
}

// Python's own tools are the judges: wheel checks the hashes, packaging the metadata, and pip the tags.
func TestEachTargetsWheelIsValid(t *testing.T) {
	testkit.Need(t, "python", "-c", "import packaging, pip, wheel")
	const checkMetadata = `import sys, packaging.metadata as m; m.Metadata.from_email(open(sys.argv[1]).read())`
	for _, target := range targets {
		folder := t.TempDir()
		binary := filepath.Join(folder, target.binaryName())
		testkit.Check(t, os.WriteFile(binary, []byte("program"), 0o666))
		w := wheel{version: "1.2.1.dev3+gabc", platforms: target.platforms, binary: binary, licences: []byte("MIT")}
		path, err := w.write(folder)
		testkit.Check(t, err)

		python(t, "-m", "wheel", "unpack", "--dest", folder, path)
		name := "sweep-" + w.version
		python(t, "-c", checkMetadata, filepath.Join(folder, name, name+".dist-info/METADATA"))
		python(t, "-m", "pip", "install", "--no-index", "--only-binary=:all:", "--platform", target.platforms[0],
			"--target", filepath.Join(folder, "site"), "--find-links", folder, "sweep")
		info, err := os.Stat(filepath.Join(folder, "site/bin", target.binaryName()))
		testkit.Check(t, err)
		if info.Mode()&0o100 == 0 {
			t.Errorf("%s: the program has the mode %s", target, info.Mode())
		}
	}
}

func TestTheStubsOfMacOSHoldWhatGoImports(t *testing.T) {
	t.Chdir("../..")
	chosen, err := chooseTargets([]string{"darwin-arm64"})
	testkit.Check(t, err)
	folder := t.TempDir()
	testkit.Check(t, writeStubs(chosen[0], folder))
	for name, symbol := range map[string]string{
		"libresolv.tbd":                               "_res_9_ninit",
		"Security.framework/Security.tbd":             "_SecTrustEvaluateWithError",
		"CoreFoundation.framework/CoreFoundation.tbd": "_CFRelease",
	} {
		stub, err := os.ReadFile(filepath.Join(folder, name))
		testkit.Check(t, err)
		if !strings.Contains(string(stub), symbol) {
			t.Errorf("%s lacks %s:\n%s", name, symbol, stub)
		}
	}
}

func TestAnUnknownTargetIsRefused(t *testing.T) {
	err := release(t.TempDir(), []string{"linux/amd64"})
	if err == nil || !strings.Contains(err.Error(), "choose from linux-amd64, ") {
		t.Errorf("got %v", err)
	}
}
