//go:build linux

package main

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// The tests of installing run only where this variable names the folder that cmd/release has written.
const releaseVariable = "SWEEP_TEST_RELEASE"

func releaseFolder(t *testing.T) string {
	folder := os.Getenv(releaseVariable)
	if folder == "" {
		t.Skip(releaseVariable, "is not set")
	}
	return folder
}

// succeeds runs a program, and returns its output. Wine's helpers may keep that open for a while after it.
func (d *desk) succeeds(argv ...string) string {
	d.Helper()
	c := d.launch(argv...)
	c.WaitDelay = patience
	return d.exits(0, c)
}

// expectMainJob follows the README with an installed program, and compares each point with the ordinary build's.
func expectMainJob(d *desk, program ...string) {
	d.Helper()
	run := func(args ...string) string { return d.succeeds(append(program, args...)...) }
	run("init")
	run("start", "grid.toml")
	got := run("best", "--task", "logistic", "--top", "3")
	run("plot", "sensitivity", "--task", "linear", "-o", "rates.png")
	d.expectContains(d.read("rates.png"), "PNG")

	ordinary := newDesk(d.TB.(*testing.T), "grid.toml", d.read("grid.toml"))
	ordinary.sweep("start", "grid.toml")
	d.expectSameAs(ordinary)
	d.expectContains(got, ordinary.sweep("best", "--task", "logistic", "--top", "3"))
}

func TestInstallTheWheelWithoutGo(t *testing.T) {
	release := releaseFolder(t)
	testkit.Need(t, "python", "-m", "venv", "--help")
	d := newDesk(t,
		"train.py", "import sys; print('loss =', sys.argv[1].partition('=')[2])",
		"program.toml", "command = ['python', 'train.py']\nparams.lr = [0.5, 0.25]",
	)
	d.succeeds("python", "-m", "venv", "venv")
	programs := filepath.Join(d.folder, "venv/bin")
	alone := func(argv ...string) []string {
		return append([]string{"env", "-i", "PATH=" + programs, "HOME=" + d.folder}, argv...)
	}
	d.succeeds(alone("pip", "install", "--no-index", "--find-links", release, "sweep")...)
	expectStatic(t, filepath.Join(programs, "sweep"))

	expectMainJob(d, alone("sweep")...)
	d.succeeds(alone("sweep", "start", "program.toml")...)
	d.expect(`SELECT value FROM metrics JOIN runs r ON r.id = run_id WHERE sweep = 'program'`, "[[0.5] [0.25]]")

	d.succeeds(alone("pip", "uninstall", "--yes", "sweep")...)
	if d.read("venv/bin/sweep") != "" {
		t.Error("pip left the program behind")
	}
}

func expectStatic(t *testing.T, path string) {
	binary, err := elf.Open(path)
	testkit.Check(t, err)
	defer binary.Close()
	for _, segment := range binary.Progs {
		if segment.Type == elf.PT_INTERP || segment.Type == elf.PT_DYNAMIC {
			t.Errorf("%s needs a dynamic linker", path)
		}
	}
}

func TestInstallOnArm64(t *testing.T) {
	binary := filepath.Join(releaseFolder(t), "linux-arm64/sweep")
	if _, err := os.Stat(binary); err != nil || runtime.GOARCH == "arm64" {
		t.Skip("there is nothing to emulate")
	}
	testkit.Need(t, "qemu-aarch64", "--version")
	expectStatic(t, binary)
	expectMainJob(newDesk(t), "qemu-aarch64", binary)
}

// The module's address leads to a repository on this machine, and its dependencies come from the module cache.
func TestInstallWithGoFromGit(t *testing.T) {
	releaseFolder(t) // it needs none, but adds a version to the module cache, as an everyday test should not
	testkit.Need(t, "git", "--version")
	const module = "github.com/sweep/sweep"
	root, err := filepath.Abs("../..")
	testkit.Check(t, err)
	d := newDesk(t)
	git := func(args ...string) string {
		inRepository := []string{"git", "--git-dir", filepath.Join(d.folder, "sweep.git"), "--work-tree", root}
		return strings.TrimSpace(d.succeeds(append(inRepository, args...)...))
	}
	d.succeeds("git", "init", "--bare", "sweep.git")
	git("add", "--all")
	git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "-m", "Test")
	commit := git("rev-parse", "HEAD")

	d.succeeds("go", "-C", root, "mod", "graph") // which fetches the go.mod files that a build does without
	cache, err := exec.Command("go", "env", "GOMODCACHE").Output()
	testkit.Check(t, err)
	d.env = []string{
		"GOBIN=" + d.folder,
		"GOPRIVATE=" + module,
		"GOPROXY=file://" + filepath.Join(strings.TrimSpace(string(cache)), "cache/download"),
		"GOSUMDB=off",
		"GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + filepath.Join(d.folder, "sweep.git") + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + module,
	}
	d.succeeds("go", "install", module+"/cmd/sweep@"+commit)
	const shortHash = 12
	d.expectContains(d.succeeds("./sweep", "--version"), commit[:shortHash])
	expectMainJob(d, "./sweep")
}
