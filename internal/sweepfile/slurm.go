package sweepfile

import (
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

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

var (
	spacedFlag   = words.Pattern(`^(--[\w-]+) +`)
	severalFlags = words.Pattern(`^--[\w-]+ +--`)
)

// joinFlag turns "--qos high", as an #SBATCH line may have it, into "--qos=high".
func joinFlag(option string) string {
	return spacedFlag().ReplaceAllString(strings.TrimSpace(option), "$1=")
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
		joined := joinFlag(option)
		if !strings.HasPrefix(joined, "--") || severalFlags().MatchString(option) {
			slurm.failf("options", `each option is one long sbatch flag, as in "--qos=high", not %q`, option)
		}
		options = append(options, joined)
	}
	return Slurm{Options: options, Setup: slurm.texts("setup")}
}
