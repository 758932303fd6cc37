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
PartitionName=other Nodes=n1,n2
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
		runInNamespaces(t)
		return
	}
	c := startCluster(t)
	for _, scenario := range clusterScenarios {
		passed := t.Run(scenario.name, func(t *testing.T) { scenario.run(t, c) })
		if !passed {
			return // its jobs would block the rest
		}
	}
}

func runInNamespaces(t *testing.T) {
	unshare := []string{"unshare", "--net", "--pid", "--mount-proc", "--kill-child", "sh", "-c"}
	// Slurm's name lookups want an address besides 127.0.0.1.
	const setUpNetwork = "ip link set lo up && ip address add 127.0.0.2/8 dev lo"
	testkit.Need(t, append(unshare, setUpNetwork)...)

	_, chosenScenarios, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	argv := append(unshare, setUpNetwork+`; "$@"; exit`, "sh")
	argv = append(argv, os.Args[0], "-test.v", "-test.run", "^TestCluster$/"+chosenScenarios)
	inner := exec.Command(argv[0], argv[1:]...)
	inner.Env = append(os.Environ(), insideNamespace+"=1")
	output, err := inner.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: TestCluster/") {
		t.Fatalf("%v\n%s", err, output)
	}
	verdicts := regexp.MustCompile(`--- .*`).FindAllString(string(output), -1)
	t.Log(strings.Join(verdicts, "\n"))
}

func startCluster(t *testing.T) *cluster {
	c := &cluster{desk: newDesk(t)}
	host, err := os.Hostname()
	testkit.Check(t, err)
	shortHost, _, _ := strings.Cut(host, ".")
	account, err := user.Current()
	testkit.Check(t, err)
	c.write("slurm.conf", fmt.Sprintf(slurmConf, shortHost, account.Username, c.folder, 6817, 6818, 6819))
	c.env = []string{"SLURM_CONF=" + filepath.Join(c.folder, "slurm.conf")}

	c.controller = c.launch("slurmctld", "-D")
	daemons := []*child{c.controller}
	for _, node := range []string{"n1", "n2"} {
		testkit.Check(t, os.Mkdir(filepath.Join(c.folder, node), 0o755))
		daemons = append(daemons, c.launch("slurmd", "-D", "-N", node))
	}
	t.Cleanup(func() { t.Log(daemons) }) // shown only after a failure
	c.until("both nodes are idle", c.isIdle)
	return c
}

// slurm runs one of Slurm's commands, and returns its output whether or not it succeeds.
func (c *cluster) slurm(argv ...string) string {
	command := c.launch(argv...)
	_ = command.Wait()
	return strings.TrimSpace(command.String())
}

func (c *cluster) newDesk(t *testing.T, namesAndTexts ...string) *desk {
	d := newDesk(t, namesAndTexts...)
	d.env = slices.Clone(c.env)
	return d
}

// standIn puts a shell script in the place of a command, which the script finds in $real.
func (d *desk) standIn(name, script string) {
	path, err := exec.LookPath(name)
	testkit.Check(d, err)
	text := fmt.Sprintf("#!/bin/sh\nreal='%s'\n%s", path, script)
	testkit.Check(d, os.WriteFile(filepath.Join(d.folder, name), []byte(text), 0o755))
	d.env = append(d.env, "PATH="+d.folder+":"+os.Getenv("PATH"))
}

func (c *cluster) isIdle() bool {
	return c.slurm("sinfo", "-h", "-p", "main", "-o", "%D %t") == "2 idle"
}

func (c *cluster) isQueueEmpty() bool {
	return c.slurm("squeue", "-h") == ""
}

// jobIDs lists the jobs that squeue's flags select, with each task of an array on its own.
func (c *cluster) jobIDs(flags ...string) []string {
	argv := append([]string{"squeue", "--noheader", "--array", "--format=%i"}, flags...)
	return strings.Fields(c.slurm(argv...))
}

// jobs counts every job so far. None is forgotten within these tests' time.
func (c *cluster) jobs() int {
	return len(c.jobIDs("--states=all"))
}
