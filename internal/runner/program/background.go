package program

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/internal/support/words"
)

const waitAdvice = "end the script with `wait`, or have it kill what is not needed"

// unfinishedWork is for a run that exited with 0. So does a script with `python train.py &`, whose training is then
// killed. A monitor or a server is killed too, but that has done little beside the training.
func (l *launch) unfinishedWork(left process.Leftovers) error {
	var other string
	for _, killed := range left.Killed {
		command := words.Shorten(words.Line(strings.Join(killed.Argv, " ")), 200)
		if didTheWork(killed, left.ProgramCPU) {
			return hiddenFailure{fmt.Errorf("exit code 0, but `%s` still ran in the background, and was killed; %s",
				command, waitAdvice)}
		}
		// The program's own workers and ranks may be slower to end than it is.
		at := slices.IndexFunc(killed.Argv, isScript)
		if at >= 0 && !slices.Contains(l.command.Argv, killed.Argv[at]) {
			other = filepath.Base(killed.Argv[at])
		}
	}
	if other != "" {
		l.announce(fmt.Sprintf("A run left %s running, which was killed. If that is its training, %s.",
			words.Line(other), waitAdvice))
	}
	return nil
}

// didTheWork reports whether a process has computed far more than the program. A script need not have begun to,
// if the program did nothing but start it.
func didTheWork(killed process.Leftover, program time.Duration) bool {
	const farMore, little = 2, 50 * time.Millisecond
	isShell := slices.Contains([]string{"sh", "bash", "dash", "zsh"}, filepath.Base(killed.Argv[0]))
	runsScript := isShell || slices.ContainsFunc(killed.Argv, isScript)
	return killed.CPU > farMore*program+little || runsScript && program < little
}
