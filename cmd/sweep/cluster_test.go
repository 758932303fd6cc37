//go:build linux

package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

const slurmConf = `ClusterName=test
SlurmctldHost=%[1]s(127.0.0.1)
SlurmUser=%[2]s
SlurmdUser=%[2]s
SlurmctldPort=%[4]d
StateSaveLocation=%[3]s
SlurmdSpoolDir=%[3]s/%%n
SlurmctldPidFile=%[3]s/controller.pid
SlurmdPidFile=%[3]s/%%n.pid
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=900
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
MessageTimeout=5
ReturnToService=1
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=task=1
JobAcctGatherParams=OverMemoryKill
MaxArraySize=6
NodeName=n1 NodeHostname=%[1]s NodeAddr=127.0.0.1 Port=%[5]d CPUs=2 RealMemory=2000
NodeName=n2 NodeHostname=%[1]s NodeAddr=127.0.0.1 Port=%[6]d CPUs=2 RealMemory=2000
PartitionName=main Nodes=n1,n2 Default=YES
`

// A cluster is a real Slurm with two nodes. It has no authentication, so it lives in a network namespace of its own.
type cluster struct {
	*desk
	controller *child
}

// TestCluster runs itself again inside new namespaces, whose end also ends every daemon and job.
func TestCluster(t *testing.T) {
	testkit.Need(t, "slurmctld", "-V")
	if os.Getenv(insideNamespace) == "" {
		unshare := []string{"unshare", "--net", "--pid", "--mount-proc", "--kill-child", "sh", "-c"}
		// Slurm's name lookups want an address besides 127.0.0.1.
		const network = "ip link set lo up && ip address add 127.0.0.2/8 dev lo"
		testkit.Need(t, append(unshare, network)...)
		_, scenarios, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
		inner := exec.Command(unshare[0], append(unshare[1:], network+`; "$@"; exit`, "sh", os.Args[0], "-test.v", "-test.run", "^TestCluster$/"+scenarios)...)
		inner.Env = append(os.Environ(), insideNamespace+"=1")
		if output, err := inner.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: TestCluster/") {
			t.Fatalf("%v\n%s", err, output)
		} else {
			t.Log(strings.Join(regexp.MustCompile(`--- .*`).FindAllString(string(output), -1), "\n"))
		}
		return
	}
	c := startCluster(t)
	for _, scenario := range []struct {
		name string
		run  func(*testing.T, *cluster)
	}{
		{"BuiltInEqualsLocal", builtInEqualsLocal}, {"ShortRunsShareJobs", shortRunsShareJobs}, {"ProgramsArePruned", programsArePruned},
		{"LostJobsRunAgain", lostJobsRunAgain}, {"JobsOutliveTheStarter", jobsOutliveTheStarter}, {"Refusals", refusals},
		{"FullQueue", fullQueue}, {"ControllerAway", controllerAway}, {"TimeLimit", timeLimit}, {"MemoryLimit", memoryLimit},
	} {
		if !t.Run(scenario.name, func(t *testing.T) { scenario.run(t, c) }) {
			return // its jobs would block the rest
		}
	}
}

func startCluster(t *testing.T) *cluster {
	c := &cluster{desk: newDesk(t)}
	host, _ := os.Hostname()
	account, err := user.Current()
	testkit.Check(t, err)
	c.write("slurm.conf", fmt.Sprintf(slurmConf, strings.Split(host, ".")[0], account.Username, c.folder, 6817, 6818, 6819))
	c.env = []string{"SLURM_CONF=" + filepath.Join(c.folder, "slurm.conf")}
	c.controller = c.launch("slurmctld", "-D")
	daemons := []*child{c.controller}
	for _, node := range []string{"n1", "n2"} {
		testkit.Check(t, os.Mkdir(filepath.Join(c.folder, node), 0o755))
		daemons = append(daemons, c.launch("slurmd", "-D", "-N", node))
	}
	t.Cleanup(func() { t.Log(daemons) }) // shown only after a failure
	c.until("both nodes are idle", func() bool { return c.slurm("sinfo", "-h", "-o", "%D %t") == "2 idle" })
	return c
}

func (c *cluster) slurm(argv ...string) string {
	command := c.launch(argv...)
	_ = command.Wait()
	return strings.TrimSpace(command.String())
}

func (c *cluster) newDesk(t *testing.T, namesAndTexts ...string) *desk {
	d := newDesk(t, namesAndTexts...)
	d.env = c.env
	return d
}

// jobs counts every job so far. None is forgotten within these tests' time.
func (c *cluster) jobs() int {
	return len(strings.Fields(c.slurm("squeue", "-h", "-r", "-t", "all", "-o", "%i")))
}

func builtInEqualsLocal(t *testing.T, c *cluster) {
	for _, text := range []string{crashSweeps["grid"], crashSweeps["pruned grid"], strings.Replace(crashSweeps["pruned bayes"], "30", "16", 1)} {
		local, d := newDesk(t, "s.toml", text), c.newDesk(t, "s.toml", text)
		local.sweep("start", "s.toml")
		d.sweep("start", "s.toml", "--on", "slurm")
		d.expectSameAs(local)
	}
}

func shortRunsShareJobs(t *testing.T, c *cluster) {
	d := c.newDesk(t)
	d.folder = filepath.Join(d.folder, `it's 100%a "$(odd)"`)
	d.Path = filepath.Join(d.folder, "sweep.db")
	testkit.Check(t, os.Mkdir(d.folder, 0o755))
	d.write("s.toml", `command = ["sh", "-c", "[ \"$0\" = '$(touch hit); #SBATCH' ] && echo loss={x} from_setup=$FROM_SETUP", "{text}"]
		params = { x = { min = 1, max = 1000, step = 1 }, text = "$(touch hit); #SBATCH" }
		slurm = { partition = "main", time = "0:10:00", cpus = 1, setup = ["export FROM_SETUP=7"], options = ["--comment=a #b"] }`)
	before := c.jobs()
	d.sweep("start", "s.toml", "--on", "slurm")
	d.expect(`SELECT count(*), sum(loss), min(final ->> 'from_setup') FROM runs WHERE status = 'completed'`, "[[1000 500500 7]]")
	if jobs := c.jobs() - before; jobs < 2 || jobs > 24 || !strings.Contains(c.slurm("squeue", "-t", "all", "-o", "%k"), "a #b") {
		t.Errorf("%d jobs", jobs)
	}
}

func programsArePruned(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", `command = ["sh", "-c", "echo val_loss={x}; [ {x} = 1 ] || sleep 999; echo val_loss=0.5"]
		params.x = [1, 2, 3]
		prune = { first = 1, eta = 3 }`)
	d.sweep("start", "s.toml", "--on", "slurm", "--workers", "1")
	d.expect(`SELECT status, steps FROM runs`, "[[completed 2] [pruned 1] [pruned 1]]")
}

// gated holds each run at its first point until the file "open" exists, and notes each start.
const gated = `command = ["sh", "-c", "echo {x} >> starts; echo loss=9; until [ -f open ]; do sleep 0.1; done; echo loss={x}"]
params.x = [1, 2, 3, 4]
`

func (d *desk) startGated(running int) *child {
	started := d.launch("sweep", "start", "s.toml", "--on", "slurm")
	d.untilSQL(fmt.Sprintf(`SELECT count(*) = %d FROM history`, running)) // so curves arrive while jobs run
	return started
}

func (d *desk) starts() int { return len(strings.Fields(d.read("starts"))) }

func (d *desk) expectGatedResults() {
	d.expect(`SELECT status, group_concat(h.loss, ' ') FROM runs JOIN history h ON run_id = id GROUP BY id`,
		"[[completed 9.0 1.0] [completed 9.0 2.0] [completed 9.0 3.0] [completed 9.0 4.0]]")
}

func lostJobsRunAgain(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", gated)
	started := d.startGated(4)
	c.slurm("scancel", strings.Fields(c.slurm("squeue", "-h", "-r", "-w", "n1", "-o", "%i"))[0])
	d.until("the cancelled run starts again", func() bool { return d.starts() == 5 })
	d.until("it runs", func() bool {
		return len(strings.Fields(c.slurm("squeue", "-h", "-r", "-t", "running", "-o", "%i"))) == 4
	})
	c.slurm("scontrol", "requeue", strings.Fields(c.slurm("squeue", "-h", "-r", "-w", "n1", "-t", "running", "-o", "%i"))[0])
	d.until("the requeued run starts again", func() bool { return d.starts() == 6 })
	c.slurm("scontrol", "update", "nodename=n2", "state=down", "reason=test")
	d.until("the loss is noticed", func() bool { return strings.Count(started.String(), "ended early") == 4 })
	d.write("open", "")
	d.exits(0, started)
	if d.expectGatedResults(); d.starts() != 8 {
		t.Errorf("%d starts", d.starts())
	}
	c.slurm("scontrol", "update", "nodename=n2", "state=resume")
	c.until("the node is back", func() bool { return c.slurm("sinfo", "-h", "-o", "%D %t") == "2 idle" })
}

func jobsOutliveTheStarter(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", gated)
	before, started := c.jobs(), d.startGated(4)
	testkit.Check(t, started.Process.Kill())
	d.exits(-1, started)
	started = d.startGated(4)
	d.untilSQL(`SELECT sum(status = 'running') = 4 FROM runs`)
	testkit.Check(t, started.Process.Signal(syscall.SIGHUP))
	d.exits(-1, started)
	d.write("open", "")
	c.until("the jobs end", func() bool { return c.slurm("squeue", "-h") == "" })
	d.sweep("start", "s.toml", "--on", "slurm")
	if d.expectGatedResults(); d.starts() != 4 || c.jobs() != before+4 {
		t.Errorf("%d starts in %d jobs", d.starts(), c.jobs()-before)
	}

	// Ctrl-C, by contrast, cancels them.
	d = c.newDesk(t, "s.toml", gated)
	started = d.startGated(4)
	testkit.Check(t, started.Process.Signal(os.Interrupt))
	d.exits(130, started)
	c.until("the jobs are cancelled", func() bool { return c.slurm("squeue", "-h") == "" })
	d.expect(`SELECT DISTINCT status FROM runs`, "[[pending]]")
}

func refusals(t *testing.T, c *cluster) {
	for table, want := range map[string]string{
		`partition = "nowhere"`: "Invalid partition name", `setup = "module load nothing"`: "module: command not found",
	} {
		d := c.newDesk(t, "s.toml", "task = 'beale'\n[slurm]\n"+table)
		if output := d.exits(1, d.launch("sweep", "start", "s.toml", "--on", "slurm")); !strings.Contains(output, want) {
			t.Error(output)
		}
		d.expect(`SELECT status FROM runs`, "[[pending]]")
	}
}

// A user's limit on jobs needs Slurm's accounting, so a script before sbatch refuses as that would, at over two jobs.
func fullQueue(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", "command = ['echo', 'loss={x}']\nparams.x = [1, 2, 3, 4, 5]")
	sbatch, err := exec.LookPath("sbatch")
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(filepath.Join(d.folder, "sbatch"), []byte(`#!/bin/sh
		more=$(echo "$*" | sed 's/.*--array=0-\([0-9]*\).*/\1/')
		[ $(($(squeue -h -r | wc -l) + more)) -lt 2 ] && exec `+sbatch+` "$@"
		echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1`), 0o755))
	d.env = append(slices.Clone(d.env), "PATH="+d.folder+":"+os.Getenv("PATH"))
	if output := d.exits(0, d.launch("sweep", "start", "s.toml", "--on", "slurm")); !strings.Contains(output, "Waiting for Slurm: sbatch: error: QOSMax") {
		t.Error(output)
	}
	d.expect(`SELECT count(*), sum(loss) FROM runs WHERE status = 'completed'`, "[[5 15]]")
}

func controllerAway(t *testing.T, c *cluster) {
	testkit.Check(t, c.controller.Process.Signal(syscall.SIGTERM))
	_ = c.controller.Wait()
	d := c.newDesk(t, "s.toml", "task = 'beale'")
	started := d.launch("sweep", "start", "s.toml", "--on", "slurm")
	d.until("it says that it waits", func() bool { return strings.Contains(started.String(), "Waiting for Slurm") })
	c.controller = c.launch("slurmctld", "-D")
	d.exits(0, started)
	d.expect(`SELECT status FROM runs`, "[[completed]]")
}

func timeLimit(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", strings.Replace(gated, ", 2, 3, 4", "", 1)+"slurm.time = 30")
	started := d.startGated(1)
	c.slurm("scontrol", "update", "jobid="+c.slurm("squeue", "-h", "-o", "%A"), "endtime=now+1")
	d.exits(1, started)
	d.expect(`SELECT status, error FROM runs`, "[[failed the Slurm job reached its time limit; raise time under [slurm]]]")
}

func memoryLimit(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", `command = ["sh", "-c", "echo loss=1; (head -c 400000000 /dev/zero; sleep 999) | tail"]
		slurm.memory = "200M"`)
	d.exits(1, d.launch("sweep", "start", "s.toml", "--on", "slurm"))
	d.expect(`SELECT status, error FROM runs`, "[[failed the Slurm job reached its memory limit; raise memory under [slurm]]]")
}
