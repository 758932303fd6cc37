//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/support/testkit"
)

const mixedGrid = `task = ["logistic", "mlp-regression"]
seeds = 2
epochs = 10
[params]
optimizer = ["momentum", "adam"]
batch_size = [8, 32]
lr = { min = 1e-4, max = 10, log = true, count = 24 }
`

var crashSweeps = map[string]string{
	"grid":         mixedGrid,
	"pruned grid":  mixedGrid + "[prune]\nfirst = 2\neta = 2",
	"pruned bayes": "method = 'bayes'\ntrials = 30\n" + strings.Replace(mixedGrid, ", count = 24", "", 1) + "[prune]\nfirst = 2\neta = 2",
}

const brokenRuns = `SELECT id, status FROM runs r WHERE status = 'running' OR status != 'pending' AND steps != (SELECT count(*) FROM history WHERE run_id = r.id)`

func TestKillsAtRandomMomentsChangeNothing(t *testing.T) {
	for name, text := range crashSweeps {
		t.Run(name, func(t *testing.T) {
			calm, d := newDesk(t, "s.toml", text), newDesk(t, "s.toml", text)
			began := time.Now()
			calm.sweep("start", "s.toml", "--workers", "1")
			whole, rng := time.Since(began), rand.New(rand.NewPCG(7, 7))
			for range 25 {
				c := d.launch("sweep", "start", "s.toml", "--workers", fmt.Sprint(1+rng.IntN(4)))
				time.Sleep(time.Duration(rng.Int64N(int64(whole / 6))))
				_ = c.Process.Signal([]os.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT}[rng.IntN(3)])
				if _ = c.Wait(); strings.Contains(c.String(), "to do") {
					d.expect(brokenRuns, "[]")
				}
			}
			d.sweep("start", "s.toml")
			d.expectSameAs(calm)
		})
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	calm, d := newDesk(t, "s.toml", mixedGrid), newDesk(t, "s.toml", mixedGrid)
	calm.sweep("start", "s.toml")
	for _, blocks := range []int{100, 700, 1200} {
		output := d.exits(1, d.launch("sh", "-c", fmt.Sprintf("ulimit -f %d; exec sweep start s.toml", blocks)))
		if !strings.Contains(output, "cannot write") {
			t.Error(output)
		}
	}
	d.expect(brokenRuns, "[]")
	d.sweep("start", "s.toml")
	d.expectSameAs(calm)
}

const quickThenEndless = "task = 'logistic'\nparams.epochs = [2]\nparams.batch_size = [1, 32]\nwhen.batch_size.1.epochs = [1000000, %d]"

func TestARunningSweepIsLeftAloneAndCanBeInterrupted(t *testing.T) {
	d := newDesk(t, "s.toml", fmt.Sprintf(quickThenEndless, 3))
	first := d.launch("sweep", "start", "s.toml", "--workers", "2")
	d.untilSQL(`SELECT sum(status = 'completed') = 2 AND sum(status = 'running' AND steps > 0) = 1 FROM runs`)
	for _, args := range [][]string{{"start", "s.toml"}, {"rm", "s", "--yes"}} {
		if output := d.exits(1, d.launch(append([]string{"sweep"}, args...)...)); !strings.Contains(output, "running") {
			t.Error(output)
		}
	}
	d.expect(`SELECT status FROM sweeps`, "[[running]]")
	testkit.Check(t, first.Process.Signal(os.Interrupt))
	d.exits(130, first)
	d.expect(`SELECT epochs, status FROM run JOIN configs c ON c.id = config_id ORDER BY 1`, "[[2 completed] [3 completed] [1000000 pending]]")

	second := d.launch("sweep", "start", "s.toml")
	d.untilSQL(`SELECT sum(status = 'running') FROM runs`)
	testkit.Check(t, second.Process.Kill())
	d.exits(-1, second)
	if output := d.sweep("runs") + d.sweep("show", "1") + d.sweep("list", "--format", "json"); strings.Contains(output, " running") || strings.Contains(output, `:"running"`) {
		t.Error(output)
	}

	d.write("s.toml", "task = 'logistic'\nepochs = 4")
	d.sweep("start", "s.toml")
	d.expect(`SELECT epochs, status FROM runs ORDER BY 1`, "[[2 completed] [3 completed] [4 completed]]")
	if files, _ := filepath.Glob(d.Path + "*"); len(files) != 1 {
		t.Errorf("files are left: %v", files)
	}
}

func TestAnEndlessQueryStreamsAndCanBeInterrupted(t *testing.T) {
	d := newDesk(t, "s.toml", "task = 'beale'")
	d.sweep("start", "s.toml")
	c := d.launch("sweep", "sql", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i < 50000")
	d.until("rows arrive", func() bool { return strings.Contains(c.String(), "40000") })
	testkit.Check(t, c.Process.Signal(os.Interrupt))
	d.exits(130, c)
}

func TestManyProcessesShareANewDatabase(t *testing.T) {
	d := newDesk(t)
	var writers, readers []*child
	for i := range 32 {
		d.write(fmt.Sprint(i, ".toml"), "task = 'logistic'\nseeds = 2\nparams.lr = { min = 0.001, max = 1, count = 20 }")
	}
	for i := range 32 {
		writers, readers = append(writers, d.launch("sweep", "start", fmt.Sprint(i, ".toml"))), append(readers, d.launch("sweep", []string{"list", "runs"}[i%2]))
	}
	for i, reader := range readers {
		if d.exits(0, writers[i]); reader.Wait() != nil && !strings.Contains(reader.String(), "no database") {
			t.Error(reader)
		}
	}
	d.expect(`SELECT count(*), count(DISTINCT sweep), (SELECT count(*) FROM history) FROM runs WHERE status = 'completed'`, "[[1280 32 25600]]")
}

func TestAReadOnlyCopyCanBeRead(t *testing.T) {
	d := newDesk(t, "s.toml", "task = 'beale'")
	d.sweep("start", "s.toml")
	for path, mode := range map[string]os.FileMode{filepath.Dir(d.folder): 0o755, d.folder: 0o555, d.Path: 0o444} {
		testkit.Check(t, os.Chmod(path, mode))
	}
	defer func() { testkit.Check(t, os.Chmod(d.folder, 0o755)) }()
	argv := []string{"sweep", "best"}
	if os.Getuid() == 0 { // who may write anywhere
		argv = append([]string{"setpriv", "--reuid=65534", "--clear-groups", "--regid=65534"}, argv...)
	}
	if output := d.exits(0, d.launch(argv...)); !strings.Contains(output, "adam") {
		t.Error(output)
	}
}

// family starts a child, and a grandchild in a session of its own. All ignore SIGTERM.
const family = `trap '' TERM
sleep 999 & echo $! >> pids
(setsid sleep 999 & echo $! >> pids)
echo $$ >> pids
echo loss=$1
[ "$2" = stay ] && wait
echo loss=0
exit 0`

func TestNoProgramOutlivesUs(t *testing.T) {
	const command = `command = ["sh", "family.sh", "{x}", "{then}"]` + "\n"
	for name, c := range map[string]struct {
		text   string
		signal os.Signal
		code   int
		status string
	}{
		"exit":    {command + "params = { x = 1, then = 'leave' }", nil, 0, "completed"},
		"timeout": {command + "timeout = 1\nparams = { x = 1, then = 'stay' }", nil, 1, "failed"},
		"pruning": {command + "params = { x = [1, 2], then = 'leave' }\nwhen.x.2.then = 'stay'\nprune.first = 1", nil, 0, "pruned"},
		"Ctrl-C":  {command + "params = { x = 1, then = 'stay' }", os.Interrupt, 130, "pending"},
		"kill -9": {command + "params = { x = 1, then = 'stay' }", os.Kill, -1, "pending"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, "s.toml", c.text, "family.sh", family)
			started := d.launch("sweep", "start", "s.toml")
			if d.until("all have started", func() bool { return len(strings.Fields(d.read("pids"))) >= 3 }); c.signal != nil {
				testkit.Check(t, started.Process.Signal(c.signal))
			}
			d.exits(c.code, started)
			for _, pid := range strings.Fields(d.read("pids")) {
				gone := func() bool { _, err := os.Stat("/proc/" + pid); return err != nil }
				if c.signal == os.Kill {
					d.until(pid+" is gone", gone)
				} else if !gone() {
					t.Errorf("%s is alive", pid)
				}
			}
			d.expect(`SELECT status FROM runs ORDER BY id DESC LIMIT 1`, "[["+c.status+"]]")
		})
	}
}

func TestARunThatStartsAgainKeepsItsFolderAndDropsItsPoints(t *testing.T) {
	d := newDesk(t, "s.toml", `command = ["sh", "run.sh"]`, "run.sh", `cd "$SWEEP_RUN_DIR"
		if [ -f checkpoint ]; then echo step=6 loss=$SWEEP_RUN_ID; else touch checkpoint; echo step=5 loss=9; sleep 999; fi`)
	c := d.launch("sweep", "start", "s.toml")
	d.untilSQL(`SELECT count(*) FROM history`)
	testkit.Check(t, c.Process.Kill())
	d.exits(-1, c)
	d.sweep("start", "s.toml")
	d.expect(`SELECT run_id, step, loss FROM history`, "[[1 6 1]]")
	if log := d.exits(0, d.launch("sweep", "show", "1", "--log")); log != "step=5 loss=9\n\n[the run starts again]\nstep=6 loss=1\n" {
		t.Errorf("the log is %q", log)
	}
}

func TestEndlessOutputTakesLittleMemoryAndDisk(t *testing.T) {
	d := newDesk(t, "s.toml", `command = ["sh", "-c", "head -c 600000000 /dev/zero | tr '\\0' x; echo; echo loss=1"]`)
	c := d.launch("sweep", "start", "s.toml")
	d.exits(0, c)
	log := d.sweep("show", "1", "--log")
	if kilobytes := c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; kilobytes > 300_000 || len(log) > 40<<20 || !strings.HasSuffix(log, "loss=1\n") {
		t.Errorf("%d KB of memory, and a log of %d bytes", kilobytes, len(log))
	}
}
