//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// These scenarios are about what programs get from their jobs, and what gets back from them.

// slowSaver takes longer to save than a local program would be given, and reports one more point as it does.
const slowSaver = `
	[ -f saved ] && { echo epoch=3 loss=1; exit; }
	trap 'trap "" TERM; sleep 6; echo epoch=2 loss=2; touch saved; exit 0' TERM
	echo epoch=1 loss=3
	while :; do sleep 0.1; done`

const curves = `SELECT status, group_concat(h.loss, ' ') FROM runs JOIN history h ON run_id = id GROUP BY id`

func cancelledProgramsSave(t *testing.T, c *cluster) {
	const text = `command = ["sh", "train.sh"]`
	d := c.newDesk(t, "s.toml", text, "train.sh", slowSaver)
	started := d.startGated(1)
	c.slurm("scancel", c.jobIDs("--states=running")[0])
	d.exits(0, started)
	d.expect(curves, "[[completed 3.0 2.0 1.0]]")

	// After Ctrl-C, the next start waits for a program that is still saving.
	d = c.newDesk(t, "s.toml", text, "train.sh", slowSaver)
	d.signal(d.startGated(1), os.Interrupt, 130)
	d.sweep(startOnSlurm...)
	d.expect(curves, "[[completed 3.0 2.0 1.0]]")
}

func warningsReachTheProgram(t *testing.T, c *cluster) {
	const text = `command = ["sh", "-c", "trap 'echo loss=1; exit 0' %s; echo loss=2; while :; do sleep 0.1; done"]
		slurm = { time = 30, options = ["--signal=B:%[1]s@60"] }`
	d := c.newDesk(t, "s.toml", fmt.Sprintf(text, "USR1"))
	started := d.startGated(1)
	c.slurm("scontrol", "update", "jobid="+c.slurm("squeue", "--noheader", "--format=%A"), "endtime=now+60")
	d.expectContains(d.exits(0, started), "exited with 0 after Slurm's warning signal")
	d.expect(curves, "[[completed 2.0 1.0]]")
	c.until("the job ends", c.isQueueEmpty)

	d = c.newDesk(t, "s.toml", fmt.Sprintf(text, "INT"))
	started = d.startGated(1)
	c.slurm("scancel", "--batch", "--signal=INT", c.jobIDs()[0])
	d.exits(0, started)
	d.expect(curves, "[[completed 2.0 1.0]]")
}

// oneEpochAJob needs more jobs than a run that made no progress would get.
const oneEpochAJob = `
	checkpoint=$SWEEP_RUN_DIR/epoch
	epoch=$(($(cat "$checkpoint" 2> /dev/null) + 1))
	trap 'echo $epoch > "$checkpoint"; scontrol requeue ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID; exit 0' USR1
	echo epoch=$epoch loss=$((10 - epoch))
	[ $epoch = 5 ] || while :; do sleep 0.1; done`

func requeuedProgramsResume(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", `command = ["sh", "train.sh"]`, "train.sh", oneEpochAJob)
	started := d.launchSweep(startOnSlurm...)
	for epoch := 1; epoch < 5; epoch++ {
		d.untilSQL(fmt.Sprintf(`SELECT count(*) = %d FROM history`, epoch))
		c.slurm("scancel", "--batch", "--signal=USR1", c.jobIDs("--states=running")[0])
	}
	d.exits(0, started)
	d.expect(curves, "[[completed 9.0 8.0 7.0 6.0 5.0]]")
}

// In these scripts only the first run gets past its first point by itself.
const (
	wandbScript = `
import time, wandb
run = wandb.init()
x = run.config.x
run.log({"val_loss": x + 0.125})
time.sleep(0 if x == 1 else 999)
run.log({"val_loss": 0.0625})
run.finish()
`
	tensorBoardScript = `
import json, os, time
from torch.utils.tensorboard import SummaryWriter
x = json.loads(os.environ["SWEEP_PARAMS"])["x"]
writer = SummaryWriter()
writer.add_scalar("val_loss", x + 0.125, 0)
time.sleep(0 if x == 1 else 999)
writer.add_scalar("val_loss", 0.0625, 1)
writer.close()
`
)

func exactSources(t *testing.T, c *cluster) {
	testkit.Need(t, "python", "-c", "import wandb, torch.utils.tensorboard")
	for _, test := range []struct{ source, script, notice string }{
		{source: "wandb", script: wandbScript, notice: "nothing is sent to W&B"},
		{source: "tensorboard", script: tensorBoardScript, notice: "from tensorboard"},
	} {
		d := c.newDesk(t, "train.py", test.script, "s.toml", `command = ["python", "train.py"]
			params.x = [1, 2]
			prune = { first = 1, eta = 2 }
			slurm.memory = "1900M"`)
		output := d.sweep("start", "s.toml", "--on", "slurm", "--workers", "1")
		if strings.Count(output, test.notice) != 1 {
			t.Errorf("%q is not said once:\n%s", test.notice, output)
		}
		d.expect(`SELECT status, group_concat(h.val_loss, ' ') FROM runs JOIN history h ON run_id = id GROUP BY id`,
			"[[completed 1.125 0.0625] [pruned 2.125]]")
		d.expect(`SELECT DISTINCT source FROM series WHERE name = 'val_loss'`, "[["+test.source+"]]")
	}
}

func aDoubtStopsTheSweep(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", `command = ["sh", "-c", "[ {x} = 1 ] || sleep 999; echo loss_a={x} loss_b={x}"]
		params.x = [1, 2, 3]`)
	output := d.exits(1, d.launchSweep(startOnSlurm...))
	d.expectContains(output, "set metric to one of")
	c.until("the jobs are cancelled", c.isQueueEmpty)
	d.expect(`SELECT status FROM runs`, "[[completed] [pending] [pending]]")
}

// The first seed waits for the edit, so the second seed's job sees only the edited script.
func anEditBetweenJobsStopsTheSweep(t *testing.T, c *cluster) {
	const script = `echo loss=2; while [ ! -e edited ]; do sleep 0.1; done; echo loss=1`
	d := c.newDesk(t, "s.toml", "command = ['sh', 'train.sh']\nseeds = 2", "train.sh", script)
	started := d.launchSweep(append(startOnSlurm, "--workers", "1")...)
	d.untilSQL(`SELECT count(*) = 1 FROM history`)
	d.write("new.sh", "echo loss=5")
	testkit.Check(t, os.Rename(d.folder+"/new.sh", d.folder+"/train.sh"))
	d.write("edited", "")
	d.expectContains(d.exits(1, started), "the code has changed while the sweep ran")
	d.expect(curves, "[[completed 2.0 1.0]]")
}
