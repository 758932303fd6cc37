package sweepfile

import "strings"

// Slurm is the [slurm] table.
type Slurm struct {
	Options []string // for sbatch, as --name=value
	Setup   []string // shell lines
}

// slurmFlags gives sbatch's flag for each key of the [slurm] table that stands for one.
var slurmFlags = []struct{ key, flag string }{
	{"partition", "--partition"},
	{"account", "--account"},
	{"time", "--time"},
	{"cpus", "--cpus-per-task"},
	{"memory", "--mem"},
	{"gpus", "--gpus-per-node"},
}

func parseSlurm(slurm *table) Slurm {
	slurm.allow("partition", "account", "time", "cpus", "memory", "gpus", "setup", "options")
	var options []string
	for _, f := range slurmFlags {
		if slurm.has(f.key) {
			options = append(options, f.flag+"="+slurm.text(f.key))
		}
	}
	for _, option := range slurm.texts("options") {
		if !strings.HasPrefix(option, "--") {
			slurm.failf("options", `each option is one long sbatch flag, as in "--qos=high", not %q`, option)
		}
		options = append(options, option)
	}
	return Slurm{Options: options, Setup: slurm.texts("setup")}
}
