//go:build linux

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// These scenarios are about how jobs are submitted.

func theFileOutranksVariables(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", `
		command = ["sh", "-c", "squeue -h -j $SLURM_JOB_ID -o '%P %l %m %a %k' > job; echo loss=1"]
		slurm = { partition = "main", time = "0:10:00", memory = "300M", options = ["--comment spaced"] }`)
	d.env = append(d.env,
		"SBATCH_PARTITION=other", "SBATCH_TIMELIMIT=5", "SBATCH_MEM_PER_CPU=100", "SBATCH_ACCOUNT=lab",
		"SBATCH_JOB_NAME=mine", "SBATCH_ARRAY_INX=0-3", "SBATCH_ERROR=errors", "SBATCH_WAIT=1",
	)
	d.sweep(startOnSlurm...)
	d.expectContains(d.read("job"), "main 10:00 300M lab spaced")
}

func fromInsideAnAllocation(t *testing.T, c *cluster) {
	const text = `command = ["srun", "sh", "-c", "echo loss={x} tasks=$SLURM_NTASKS"]
		params.x = [1, 2]
		slurm.options = ["--mem-per-cpu=100"]`
	for _, allocate := range []string{"salloc --mem=500 --ntasks=2", "srun --mem=500 --cpus-per-task=2"} {
		d := c.newDesk(t, "s.toml", text)
		d.exits(0, d.launch(append(strings.Fields(allocate+" sweep"), startOnSlurm...)...))
		d.expect(`SELECT status, steps, loss, final ->> 'tasks' FROM runs`, "[[completed 1 1 1] [completed 1 2 1]]")
	}
}

// onlyOnFar stands in for one of Slurm's commands, since --clusters needs Slurm's accounting. The real cluster plays
// "far", which sbatch always chooses, and every other cluster is empty.
const onlyOnFar = `
	for argument; do
		shift
		case $argument in
		--clusters=*far*) asked=far ;;
		*) set -- "$@" "$argument" ;;
		esac
	done
	[ "${asked:-$SBATCH_CLUSTERS}" = far ] || exit 0
	unset SBATCH_CLUSTERS
	case $0 in
	*sbatch) sed -i /--clusters/d job.sh; echo "$("$real" "$@") on cluster far" ;;
	*squeue) echo 'CLUSTER: far'; echo >> "$0-calls"; "$real" "$@" ;;
	*) "$real" "$@" ;;
	esac`

func anotherCluster(t *testing.T, c *cluster) {
	for _, test := range []struct{ setting, variable string }{
		{setting: `slurm.options = ["--clusters=near,far"]`, variable: "SBATCH_CLUSTERS=near"},
		{variable: "SBATCH_CLUSTERS=far"},
	} {
		d := c.newDesk(t, "s.toml", gated+"\n"+test.setting)
		d.env = append(d.env, test.variable)
		for _, name := range []string{"sbatch", "squeue", "scancel", "scontrol"} {
			d.standIn(name, onlyOnFar)
		}
		before := c.jobs()
		started := d.startGated(4)
		calls := len(d.read("squeue-calls"))
		d.until("squeue has answered", func() bool { return len(d.read("squeue-calls")) > calls+2 })
		d.signal(started, os.Interrupt, 130)
		c.until("the jobs are cancelled", c.isQueueEmpty)
		if jobs := c.jobs() - before; jobs != 4 {
			t.Errorf("%d jobs\n%s", jobs, started)
		}
	}
}

func theSpoolIsPrivate(t *testing.T, c *cluster) {
	defer syscall.Umask(syscall.Umask(0))
	d := c.newDesk(t, "s.toml", gated)
	started := d.startGated(4)
	spools, _ := filepath.Glob(d.Path + "-runs/*/slurm-*")
	if len(spools) != 1 {
		t.Fatalf("the spools are %q", spools)
	}
	testkit.Check(t, filepath.Walk(spools[0], func(path string, info fs.FileInfo, err error) error {
		const groupAndOthers = 0o077
		if err == nil && info.Mode()&groupAndOthers != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
	d.write("open", "")
	d.exits(0, started)
	if _, err := os.Stat(spools[0]); err == nil {
		t.Error("the spool is still there")
	}
}
