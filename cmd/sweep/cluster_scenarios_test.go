//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// clusterScenarios run one after another, on one cluster.
var clusterScenarios = []struct {
	name string
	run  func(*testing.T, *cluster)
}{
	{name: "BuiltInEqualsLocal", run: builtInEqualsLocal},
	{name: "ShortRunsShareJobs", run: shortRunsShareJobs},
	{name: "ProgramsArePruned", run: programsArePruned},
	{name: "ProgramsAreForecast", run: programsAreForecast},
	{name: "LostJobsRunAgain", run: lostJobsRunAgain},
	{name: "JobsOutliveTheStarter", run: jobsOutliveTheStarter},
	{name: "TheFileOutranksVariables", run: theFileOutranksVariables},
	{name: "FromInsideAnAllocation", run: fromInsideAnAllocation},
	{name: "AnotherCluster", run: anotherCluster},
	{name: "TheSpoolIsPrivate", run: theSpoolIsPrivate},
	{name: "CancelledProgramsSave", run: cancelledProgramsSave},
	{name: "WarningsReachTheProgram", run: warningsReachTheProgram},
	{name: "RequeuedProgramsResume", run: requeuedProgramsResume},
	{name: "AnEditBetweenJobsStopsTheSweep", run: anEditBetweenJobsStopsTheSweep},
	{name: "ExactSources", run: exactSources},
	{name: "ADoubtStopsTheSweep", run: aDoubtStopsTheSweep},
	{name: "Refusals", run: refusals},
	{name: "FullQueue", run: fullQueue},
	{name: "ControllerAway", run: controllerAway},
	{name: "TimeLimit", run: timeLimit},
	{name: "MemoryLimit", run: memoryLimit},
}

var startOnSlurm = []string{"start", "s.toml", "--on", "slurm"}

func builtInEqualsLocal(t *testing.T, c *cluster) {
	shortBayes := strings.Replace(crashSweeps["pruned bayes"], "trials = 30", "trials = 16", 1)
	for _, text := range []string{crashSweeps["grid"], crashSweeps["pruned grid"], shortBayes} {
		local := newDesk(t, "s.toml", text)
		d := c.newDesk(t, "s.toml", text)
		local.sweep("start", "s.toml")
		d.sweep(startOnSlurm...)
		d.expectSameAs(local)
	}
}

func shortRunsShareJobs(t *testing.T, c *cluster) {
	d := c.newDesk(t)
	d.folder = filepath.Join(d.folder, `it's 100%a "$(odd)"`)
	d.Path = filepath.Join(d.folder, "sweep.db")
	testkit.Check(t, os.Mkdir(d.folder, 0o755))
	d.write("s.toml", `command = [
			"sh", "-c", "[ \"$0\" = '$(touch hit); #SBATCH' ] && echo loss={x} from_setup=$FROM_SETUP", "{text}",
		]
		params = { x = { min = 1, max = 1000, step = 1 }, text = "$(touch hit); #SBATCH" }
		[slurm]
		partition = "main"
		time = "0:10:00"
		cpus = 1
		setup = ["export FROM_SETUP=7"]
		options = ["--comment=a #b"]`)
	before := c.jobs()
	d.sweep(startOnSlurm...)
	d.expect(`SELECT count(*), sum(loss), min(final ->> 'from_setup') FROM runs WHERE status = 'completed'`,
		"[[1000 500500 7]]")
	if jobs := c.jobs() - before; jobs < 2 || jobs > 24 {
		t.Errorf("%d jobs", jobs)
	}
	comments := c.slurm("squeue", "--states=all", "--format=%k")
	d.expectContains(comments, "a #b")
}

func programsArePruned(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", `
		command = ["sh", "-c", "echo val_loss={x}; [ {x} = 1 ] || sleep 999; echo val_loss=0.5"]
		params.x = [1, 2, 3]
		prune = { first = 1, eta = 3 }`)
	d.sweep("start", "s.toml", "--on", "slurm", "--workers", "1")
	d.expect(`SELECT status, steps FROM runs`, "[[completed 2] [pruned 1] [pruned 1]]")
}

// gatedCommand holds each run at its first point until the file "open" exists, and notes each start.
const gatedCommand = `command = [
	"sh", "-c", "echo {x} >> starts; echo loss=9; until [ -f open ]; do sleep 0.1; done; echo loss={x}",
]
`

const gated = gatedCommand + "params.x = [1, 2, 3, 4]"

// startGated returns once that many runs wait at the gate.
func (d *desk) startGated(running int) *child {
	started := d.launchSweep(startOnSlurm...)
	d.untilSQL(fmt.Sprintf(`SELECT count(*) = %d FROM history`, running)) // so curves arrive while jobs run
	return started
}

func (d *desk) starts() int {
	return len(strings.Fields(d.read("starts")))
}

func (d *desk) expectGatedResults() {
	d.expect(`SELECT status, group_concat(h.loss, ' ') FROM runs JOIN history h ON run_id = id GROUP BY id`,
		"[[completed 9.0 1.0] [completed 9.0 2.0] [completed 9.0 3.0] [completed 9.0 4.0]]")
}

func lostJobsRunAgain(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", gated)
	started := d.startGated(4)

	c.slurm("scancel", c.jobIDs("--nodelist=n1")[0])
	d.until("the cancelled run starts again", func() bool { return d.starts() == 5 })
	d.until("it runs", func() bool { return len(c.jobIDs("--states=running")) == 4 })

	c.slurm("scontrol", "requeue", c.jobIDs("--nodelist=n1", "--states=running")[0])
	d.until("the requeued run starts again", func() bool { return d.starts() == 6 })

	c.slurm("scontrol", "update", "nodename=n2", "state=down", "reason=test")
	d.until("the loss is noticed", func() bool { return strings.Count(started.String(), "ended early") == 4 })
	d.write("open", "")
	d.exits(0, started)
	d.expectGatedResults()
	if d.starts() != 8 {
		t.Errorf("%d starts", d.starts())
	}
	c.slurm("scontrol", "update", "nodename=n2", "state=resume")
	c.until("the node is back", c.isIdle)
}

func jobsOutliveTheStarter(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", gated)
	before := c.jobs()
	started := d.startGated(4)
	d.signal(started, os.Kill, endedBySignal)
	started = d.startGated(4)
	d.untilSQL(`SELECT sum(status = 'running') = 4 FROM runs`)
	d.signal(started, syscall.SIGHUP, endedBySignal)
	d.write("open", "")
	c.until("the jobs end", c.isQueueEmpty)
	d.sweep(startOnSlurm...)
	d.expectGatedResults()
	if d.starts() != 4 || c.jobs() != before+4 {
		t.Errorf("%d starts in %d jobs", d.starts(), c.jobs()-before)
	}

	// Ctrl-C, by contrast, cancels them.
	d = c.newDesk(t, "s.toml", gated)
	started = d.startGated(4)
	d.signal(started, os.Interrupt, 130)
	c.until("the jobs are cancelled", c.isQueueEmpty)
	d.expect(`SELECT DISTINCT status FROM runs`, "[[pending]]")
}

func refusals(t *testing.T, c *cluster) {
	for table, want := range map[string]string{
		`partition = "nowhere"`:         "Invalid partition name",
		`setup = "module load nothing"`: "module: command not found",
	} {
		d := c.newDesk(t, "s.toml", "task = 'beale'\n[slurm]\n"+table)
		output := d.exits(1, d.launchSweep(startOnSlurm...))
		d.expectContains(output, want)
		d.expect(`SELECT status FROM runs`, "[[pending]]")
	}
}

// A user's limit on jobs needs Slurm's accounting, so a script before sbatch refuses as that would, at over two jobs.
func fullQueue(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", "command = ['echo', 'loss={x}']\nparams.x = [1, 2, 3, 4, 5]")
	d.standIn("sbatch", `
		more=$(echo "$*" | sed 's/.*--array=0-\([0-9]*\).*/\1/')
		[ $(($(squeue -h -r | wc -l) + more)) -lt 2 ] && exec "$real" "$@"
		echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1`)
	output := d.sweep(startOnSlurm...)
	d.expectContains(output, "Waiting for Slurm: sbatch: error: QOSMax")
	d.expect(`SELECT count(*), sum(loss) FROM runs WHERE status = 'completed'`, "[[5 15]]")
}

func controllerAway(t *testing.T, c *cluster) {
	testkit.Check(t, c.controller.Process.Signal(syscall.SIGTERM))
	_ = c.controller.Wait()
	d := c.newDesk(t, "s.toml", "task = 'beale'")
	started := d.launchSweep(startOnSlurm...)
	d.untilPrinted(started, "Waiting for Slurm")
	c.controller = c.launch("slurmctld", "-D")
	d.exits(0, started)
	d.expect(`SELECT status FROM runs`, "[[completed]]")
}

func timeLimit(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", gatedCommand+"params.x = [1]\nslurm.time = 30")
	started := d.startGated(1)
	job := c.slurm("squeue", "--noheader", "--format=%A")
	c.slurm("scontrol", "update", "jobid="+job, "endtime=now+1")
	d.exits(1, started)
	d.expect(`SELECT status, error FROM runs`,
		"[[failed the Slurm job reached its time limit; raise time under [slurm]]]")
}

func memoryLimit(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", `
		command = ["sh", "-c", "echo loss=1; (head -c 400000000 /dev/zero; sleep 999) | tail"]
		slurm.memory = "200M"`)
	d.exits(1, d.launchSweep(startOnSlurm...))
	d.expect(`SELECT status, error FROM runs`,
		"[[failed the Slurm job reached its memory limit; raise memory under [slurm]]]")
}
