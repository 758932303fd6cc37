package crashes

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

func TestLastFindsWhereTheLastCrashStarts(t *testing.T) {
	testkit.Need(t, "python", "--version")
	testkit.Need(t, "bash", "--version")
	const raises = `python -c 'raise ValueError("x")'`
	const killed = `python -c 'import os; os.kill(os.getpid(), 9)'`
	for script, want := range map[string]string{
		"echo one; " + raises + "; echo two":       "Traceback",
		raises + "; " + killed + "; echo two":      "Killed",
		killed + "; printf '50%%\\r'; " + raises:   "Traceback",
		"echo Killed 3 workers; echo no panic: ok": "",
	} {
		log, _ := exec.CommandContext(t.Context(), "bash", "-c", script).CombinedOutput() // it is meant to fail
		lines := append([]string{""}, strings.Split(string(log), "\n")...)
		if line := lines[Last(log)]; !strings.Contains(line, want) || want == "" && line != "" {
			t.Errorf("found %q in\n%s", line, log)
		}
	}
}
