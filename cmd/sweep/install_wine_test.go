//go:build linux

package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/support/words"
)

// windowsPythonVariable names a folder with python.exe.
const windowsPythonVariable = "SWEEP_TEST_WINDOWS_PYTHON"

// A wine is a new Windows in which pip has installed the wheel into a virtual environment.
type wine struct {
	env    []string
	sweep  string
	python string
}

func TestInstallUnderWine(t *testing.T) {
	w := newWine(t)
	t.Run("the main job", func(t *testing.T) { expectMainJob(w.newDesk(t), "wine", w.sweep) })
	t.Run("a timeout", w.testTimeout)
	t.Run("a kill, Ctrl-C and a resume", w.testResume)
	t.Run("progress", w.testProgress)
	t.Run("the hooks", w.testHooks)
}

// onDriveZ is the name that Wine has for a file of this machine.
func onDriveZ(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

func newWine(t *testing.T) *wine {
	release := releaseFolder(t)
	python := filepath.Join(os.Getenv(windowsPythonVariable), "python.exe")
	testkit.Need(t, "test", "-f", python)
	testkit.Need(t, "wine", "--version")
	testkit.Need(t, "zig", "version")
	testkit.Need(t, "pgrep", "--version")
	d := newDesk(t)
	programs := filepath.Join(d.folder, "venv/Scripts")
	libraries := filepath.Join(filepath.Dir(python), "Library/bin")
	d.env = []string{
		"WINEPREFIX=" + filepath.Join(d.folder, "wine"),
		"WINEPATH=" + onDriveZ(programs) + ";" + onDriveZ(libraries),
		"WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree,mshtml=", // or it would offer to download these
		"LC_ALL=C.UTF-8",
	}
	startWine(d)
	d.succeeds("wine", python, "-m", "venv", "--without-pip", "venv")
	w := &wine{env: d.env, sweep: filepath.Join(programs, "sweep.exe"), python: filepath.Join(programs, "python.exe")}
	// pip runs from the archive that comes with Python, since installing it first would take long.
	archives, err := filepath.Glob(filepath.Join(filepath.Dir(python), "Lib/ensurepip/_bundled/pip-*.whl"))
	if len(archives) != 1 {
		t.Fatal("found no single pip:", archives, err)
	}
	pip := onDriveZ(filepath.Join(archives[0], "pip"))
	d.succeeds("wine", w.python, pip, "install", "--no-index", "--find-links", onDriveZ(release), "sweep")
	return w
}

// startWine keeps Wine up until the test ends, so that it is never Wine's own end that ends a program.
func startWine(d *desk) {
	shell := exec.Command("wine", "cmd", "/k", "echo up>up")
	shell.Dir = d.folder
	shell.Env = append(os.Environ(), d.env...)
	_, err := shell.StdinPipe() // on which it waits
	testkit.Check(d, err)
	testkit.Check(d, shell.Start())
	d.Cleanup(func() {
		d.succeeds("sh", "-c", "wineserver --kill; wineserver --wait")
		_ = shell.Wait() // it was killed
	})
	d.until("Wine is up", func() bool { return d.read("up") != "" })

	// Go needs one function of a library that Wine 8 lacks. This one sends the call to the function's older name.
	library := filepath.Join(d.folder, "wine/drive_c/windows/system32/bcryptprimitives.dll")
	if _, err := os.Stat(library); err == nil {
		return
	}
	d.write("empty.s", "")
	d.succeeds("zig", "cc", "-target", "x86_64-windows-gnu", "-c", "empty.s", "-o", "empty.obj")
	d.succeeds("zig", "lld-link", "/dll", "/noentry", "/export:ProcessPrng=advapi32.SystemFunction036",
		"/out:"+library, "empty.obj")
}

func (w *wine) newDesk(t *testing.T) *desk {
	d := newDesk(t)
	d.env = w.env
	testkit.Check(t, os.CopyFS(d.folder, os.DirFS("testdata/windows")))
	return d
}

// writeProgramSweep writes p.toml. It returns a function that tells whether any of that sweep's processes is left.
func writeProgramSweep(d *desk, more string) (isLeft func() bool) {
	tag := rand.Text()
	const file = "command = ['python', '.\\train.py', '--tag=%s']\r\noutputs = ['model.log']\r\n%s\r\n"
	d.write("p.toml", fmt.Sprintf(file, tag, more))
	d.write("hold", "")
	return func() bool { return exec.Command("pgrep", "--full", tag).Run() == nil }
}

func (w *wine) testTimeout(t *testing.T) {
	d := w.newDesk(t)
	isLeft := writeProgramSweep(d, "timeout = '3s'\nparams.lr = 0.5")
	d.exits(exitFailed, d.launch("wine", w.sweep, "start", "p.toml"))
	d.expect(`SELECT status, error FROM runs`, "[[failed timeout after 3s]]")
	d.until("the programs are gone", func() bool { return !isLeft() })
}

func (w *wine) testResume(t *testing.T) {
	d := w.newDesk(t)
	isLeft := writeProgramSweep(d, "params.lr = [0.5, 0.25]")
	for _, ending := range []struct {
		signal os.Signal
		code   int
	}{{signal: os.Kill, code: endedBySignal}, {signal: os.Interrupt, code: exitInterrupted}} {
		d.write("waiting", "")
		c := d.launch("wine", w.sweep, "start", "p.toml")
		d.until("the program waits", func() bool { return d.read("waiting") != "" })
		d.until("its first point is kept", func() bool {
			values := d.succeeds("wine", w.sweep, "sql", "SELECT value FROM metrics")
			return strings.Contains(values, "3.5")
		})
		d.expectContains(d.exits(exitFailed, d.launch("wine", w.sweep, "start", "p.toml")), "already running")
		if !isLeft() {
			t.Fatal("the programs cannot be seen")
		}
		d.signal(c, ending.signal, ending.code)
		d.until("the programs are gone", func() bool { return !isLeft() })
	}

	testkit.Check(t, os.Remove(filepath.Join(d.folder, "hold")))
	d.expectContains(d.succeeds("wine", w.sweep, "start", "p.toml"), "epoch, model.log")
	d.expect(`SELECT run_id, step, value FROM metrics ORDER BY 1, 2`,
		"[[1 0 3.5] [1 1 2.5] [1 2 1.5] [2 0 3.25] [2 1 2.25] [2 2 1.25]]")
	d.expectContains(d.succeeds("wine", w.sweep, "show", "1", "--log"), "✓ from epoch number b")
	d.until("the programs are gone", func() bool { return !isLeft() })

	// A path that begins with a backslash is neither absolute nor within the current folder.
	d.succeeds("wine", w.sweep, "rm", "p", "--yes", "--db", strings.TrimPrefix(onDriveZ(d.Path), "Z:"))
	if files, _ := filepath.Glob(d.Path + "-runs/*/*"); len(files) > 0 {
		t.Errorf("rm left %v", files)
	}
}

// Wine's console, like an old one of Windows, shows an escape code as text.
func (w *wine) testProgress(t *testing.T) {
	testkit.Need(t, "script", "--version")
	d := w.newDesk(t)
	writeProgramSweep(d, "params.lr = 0.5")
	command := "stty cols 100 rows 20; " + words.Shell("wine", w.python, "screen.py", "sweep", "start", "p.toml")
	c := d.launch("script", "--quiet", "--return", "--command", command, os.DevNull)
	d.until("the bar shows", func() bool { return strings.Contains(d.read("screen"), "░ 0 of 1 run") })
	testkit.Check(t, os.Remove(filepath.Join(d.folder, "hold")))
	d.exits(0, c)

	screens := strings.Split(strings.TrimSpace(d.read("screen")), "\n")
	for _, screen := range screens {
		if strings.Contains(screen, "[K") || strings.Contains(screen, "[J") || strings.Count(screen, "of 1 run") > 1 {
			t.Fatalf("the screen shows %q", screen)
		}
	}
	d.expectContains(screens[len(screens)-1], "p: 1 completed in")
}

func (w *wine) testHooks(t *testing.T) {
	d := w.newDesk(t)
	d.expectContains(d.succeeds("wine", w.sweep, "track", "--", "python", "append.py"), "lines = 800")
}
