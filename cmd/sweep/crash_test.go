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

const earlyPruning = "[prune]\nfirst = 2\neta = 2"

// mixedBayes searches the ranges of mixedGrid.
var mixedBayes = "method = 'bayes'\ntrials = 30\n" + strings.Replace(mixedGrid, ", count = 24", "", 1)

var crashSweeps = map[string]string{
	"grid":         mixedGrid,
	"pruned grid":  mixedGrid + earlyPruning,
	"pruned bayes": mixedBayes + earlyPruning,

	"forecast grid":  "prune = true\nbudget.steps = 1000\n" + mixedGrid,
	"forecast bayes": "prune = true\nbudget.steps = 600\n" + mixedBayes,
}

// brokenRuns finds the runs that seem to run still, or have ended without all their points.
const brokenRuns = `SELECT id, status FROM runs r
	WHERE status = 'running' OR status != 'pending' AND steps != (SELECT count(*) FROM history WHERE run_id = r.id)`

func TestKillsAtRandomMomentsChangeNothing(t *testing.T) {
	signals := []os.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT}
	for name, text := range crashSweeps {
		t.Run(name, func(t *testing.T) {
			calm := newDesk(t, "s.toml", text)
			began := time.Now()
			calm.sweep("start", "s.toml", "--workers", "1")
			longestLife := time.Since(began) / 6

			d := newDesk(t, "s.toml", text)
			random := rand.New(rand.NewPCG(7, 7))
			for range 25 {
				c := d.launchSweep("start", "s.toml", "--workers", fmt.Sprint(1+random.IntN(4)))
				time.Sleep(time.Duration(random.Int64N(int64(longestLife))))
				_ = c.Process.Signal(signals[random.IntN(len(signals))]) // it may have finished
				_ = c.Wait()
				if strings.Contains(c.String(), "to do") { // by then the database exists
					d.expect(brokenRuns, "[]")
				}
			}
			d.sweep("start", "s.toml")
			d.expectSameAs(calm)
		})
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	calm := newDesk(t, "s.toml", mixedGrid)
	calm.sweep("start", "s.toml")
	d := newDesk(t, "s.toml", mixedGrid)
	for _, blocks := range []int{100, 700, 1200} {
		output := d.exits(1, d.launch("sh", "-c", fmt.Sprintf("ulimit -f %d; exec sweep start s.toml", blocks)))
		d.expectContains(output, "cannot write")
	}
	d.expect(brokenRuns, "[]")
	d.sweep("start", "s.toml")
	d.expectSameAs(calm)
}

const twoQuickAndOneEndless = `task = "logistic"
params.epochs = [2]
params.batch_size = [1, 32]
when.batch_size.1.epochs = [1000000, 3]`

func TestARunningSweepIsLeftAloneAndCanBeInterrupted(t *testing.T) {
	d := newDesk(t, "s.toml", twoQuickAndOneEndless)
	first := d.launchSweep("start", "s.toml", "--workers", "2")
	d.untilSQL(`SELECT sum(status = 'completed') = 2 AND sum(status = 'running' AND steps > 0) = 1 FROM runs`)
	for _, args := range [][]string{{"start", "s.toml"}, {"rm", "s", "--yes"}} {
		output := d.exits(1, d.launchSweep(args...))
		d.expectContains(output, "running")
	}
	d.expect(`SELECT status FROM sweeps`, "[[running]]")
	d.signal(first, os.Interrupt, 130)
	d.expect(`SELECT epochs, status FROM run JOIN configs c ON c.id = config_id ORDER BY 1`,
		"[[2 completed] [3 completed] [1000000 pending]]")

	second := d.launchSweep("start", "s.toml")
	d.untilSQL(`SELECT sum(status = 'running') FROM runs`)
	d.signal(second, os.Kill, endedBySignal)
	output := d.sweep("runs") + d.sweep("show", "1") + d.sweep("list", "--format", "json")
	if strings.Contains(output, " running") || strings.Contains(output, `:"running"`) {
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
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i < 50000"
	c := d.launchSweep("sql", endless)
	d.untilPrinted(c, "40000")
	d.signal(c, os.Interrupt, 130)
}

func TestManyProcessesShareANewDatabase(t *testing.T) {
	const sweeps = 32
	d := newDesk(t)
	for i := range sweeps {
		d.write(fmt.Sprint(i, ".toml"), `task = "logistic"
			seeds = 2
			params.lr = { min = 0.001, max = 1, count = 20 }`)
	}
	readingCommands := []string{"list", "runs"}
	var writers, readers []*child
	for i := range sweeps {
		writers = append(writers, d.launchSweep("start", fmt.Sprint(i, ".toml")))
		readers = append(readers, d.launchSweep(readingCommands[i%2]))
	}
	for i := range sweeps {
		d.exits(0, writers[i])
		if err := readers[i].Wait(); err != nil {
			d.expectContains(readers[i].String(), "no database")
		}
	}
	const counts = `SELECT count(*), count(DISTINCT sweep), (SELECT count(*) FROM history)
		FROM runs WHERE status = 'completed'`
	d.expect(counts, "[[1280 32 25600]]")
}

func TestAReadOnlyCopyCanBeRead(t *testing.T) {
	d := newDesk(t, "s.toml", "task = 'beale'")
	d.sweep("start", "s.toml")
	d.expectContains(d.sweepReadOnly("best"), "adam")
}

// sweepReadOnly runs the binary as a user who can write neither the database nor its folder.
func (d *desk) sweepReadOnly(args ...string) string {
	for path, mode := range map[string]os.FileMode{filepath.Dir(d.folder): 0o755, d.folder: 0o555, d.Path: 0o444} {
		testkit.Check(d, os.Chmod(path, mode))
	}
	defer func() { testkit.Check(d, os.Chmod(d.folder, 0o755)) }()
	argv := append([]string{"sweep"}, args...)
	if os.Getuid() == 0 { // who may write anywhere
		argv = append([]string{"setpriv", "--reuid=65534", "--clear-groups", "--regid=65534"}, argv...)
	}
	return d.exits(0, d.launch(argv...))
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
	const leaves = "params = { x = 1, then = 'leave' }"
	const stays = "params = { x = 1, then = 'stay' }"
	const worseOneStays = "params = { x = [1, 2], then = 'leave' }\nwhen.x.2.then = 'stay'\n"
	for name, test := range map[string]struct {
		text   string
		signal os.Signal
		code   int
		status string // of the last run
	}{
		"exit":    {text: leaves, code: 0, status: "completed"},
		"timeout": {text: "timeout = 1\n" + stays, code: 1, status: "failed"},
		"pruning": {text: worseOneStays + "prune.first = 1", code: 0, status: "pruned"},
		"Ctrl-C":  {text: stays, signal: os.Interrupt, code: 130, status: "pending"},
		"kill -9": {text: stays, signal: os.Kill, code: endedBySignal, status: "pending"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, "s.toml", command+test.text, "family.sh", family)
			started := d.launchSweep("start", "s.toml")
			d.until("all have started", func() bool { return len(strings.Fields(d.read("pids"))) >= 3 })
			if test.signal != nil {
				testkit.Check(t, started.Process.Signal(test.signal))
			}
			d.exits(test.code, started)

			for _, pid := range strings.Fields(d.read("pids")) {
				if test.signal == os.Kill { // the supervisor cleans up after sweep is gone
					d.until(pid+" is gone", func() bool { return !isAlive(pid) })
				} else if isAlive(pid) {
					t.Errorf("%s is alive", pid)
				}
			}
			d.expect(`SELECT status FROM runs ORDER BY id DESC LIMIT 1`, "[["+test.status+"]]")
		})
	}
}

func isAlive(pid string) bool {
	_, err := os.Stat("/proc/" + pid)
	return err == nil
}

func TestARunThatStartsAgainKeepsItsFolderAndItsEarlierPoints(t *testing.T) {
	d := newDesk(t, "s.toml", `command = ["sh", "run.sh"]`, "run.sh", `cd "$SWEEP_RUN_DIR"
		if [ -f checkpoint ]; then
			echo step=6 loss=$SWEEP_RUN_ID
		else
			touch checkpoint; echo step=5 loss=9; sleep 999
		fi`)
	c := d.launchSweep("start", "s.toml")
	d.untilSQL(`SELECT count(*) FROM history`)
	d.signal(c, os.Kill, endedBySignal)
	d.sweep("start", "s.toml")
	d.expect(`SELECT run_id, step, loss FROM history`, "[[1 5 9] [1 6 1]]")
	log := d.sweep("show", "1", "--log")
	if log != "step=5 loss=9\n\n[the run starts again]\nstep=6 loss=1\n" {
		t.Errorf("the log is %q", log)
	}
}

func TestEndlessOutputTakesLittleMemoryAndDisk(t *testing.T) {
	d := newDesk(t, "s.toml", `command = ["sh", "-c", "head -c 600000000 /dev/zero | tr '\\0' x; echo; echo loss=1"]`)
	c := d.launchSweep("start", "s.toml")
	d.exits(0, c)
	log := d.sweep("show", "1", "--log")
	kilobytes := c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if kilobytes > 300_000 || len(log) > 40<<20 || !strings.HasSuffix(log, "loss=1\n") {
		t.Errorf("%d KB of memory, and a log of %d bytes", kilobytes, len(log))
	}
}
