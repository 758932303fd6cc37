package program

import (
	"fmt"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// crashLine matches the last line of a Python traceback, and what a shell says of a child that a signal has killed.
var crashLine = words.Pattern(`^[\w.]*(?:Error|Exception)(?:: |$)|` +
	`(?:^|: +\d+ )(?:Killed|Aborted|Segmentation fault|Bus error)(?:$| \(core|  )`)

// tellOfHiddenCrash is for a run that exited with 0. So does `python train.py | tee log` when Python fails, and the
// run is then ranked by what it had reached. The program may as well have caught the error, so the run does not fail.
func (l *launch) tellOfHiddenCrash(log *runLog) {
	for _, recent := range log.recent {
		text := string(recent)
		line := LastLines(text, 1)
		// Python says so of errors in destructors, which are usual at its exit.
		if !crashLine().MatchString(line) || strings.Contains(text, "Exception ignored") {
			continue
		}
		l.announce(fmt.Sprintf("Run %d exited with 0 and counts as it is, but its output ends with %q. "+
			"If a script or pipe hides a failure, put `set -e -o pipefail` at its top.",
			l.run.ID, words.Shorten(line, 200)))
		return
	}
}
