package program

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sweep/sweep/internal/capture/printed"
	"github.com/sweep/sweep/internal/support/words"
)

const pipefailAdvice = "a script or pipe hides a failure unless it begins with `set -e -o pipefail`"

// hiddenCrash is for a run that exited with 0. So does `python train.py | tee log` when Python fails, and the run must
// not be ranked by what it had reached. An error that the program may have got over is only pointed out.
func (l *launch) hiddenCrash(crash printed.Crash, log *runLog) error {
	if crash.Fatal {
		return hiddenFailure{fmt.Errorf("exit code 0, but it crashed: %s; %s", crash.Line, pipefailAdvice)}
	}
	if line := cmp.Or(crash.Line, finalError(log)); line != "" {
		l.announce(fmt.Sprintf("Run %d exited with 0 and counts as it is, but its output has %q; %s.",
			l.run.ID, words.Shorten(line, 200), pipefailAdvice))
	}
	return nil
}

// finalError returns the line of a Python error that a stream ends with, or "".
func finalError(log *runLog) string {
	for _, recent := range log.recent {
		text := string(recent)
		line := LastLines(text, 1)
		// Python says so of errors in destructors, which are usual at its exit.
		if printed.IsError(line) && !strings.Contains(text, "Exception ignored") {
			return line
		}
	}
	return ""
}

// A hiddenFailure is that of a program which exited with 0.
type hiddenFailure struct{ error }
