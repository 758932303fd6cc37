package inject

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

func attach(t *testing.T, hooks *Hooks, variable string, env []string) (*Journal, []string) {
	t.Helper()
	journal, added, err := hooks.Attach(variable, env)
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, hooks.Close()) })
	return journal, append(env, added...)
}

func TestPythonStartsAsItWouldWithoutHooks(t *testing.T) {
	testkit.Need(t, "python", "-c", "")
	const program = `import sys; print(sys.path, getattr(sys.modules.get("sitecustomize"), "__file__", None))`
	output := func(env []string) string {
		command := exec.Command("python", "-c", program)
		command.Env = append(os.Environ(), env...)
		text, err := command.CombinedOutput()
		testkit.Check(t, err)
		return string(text)
	}
	for _, own := range []string{"", "print('the own sitecustomize')", "import something_missing"} {
		folder := t.TempDir()
		if own != "" {
			testkit.Check(t, os.WriteFile(filepath.Join(folder, "sitecustomize.py"), []byte(own), 0o666))
		}
		plain := []string{"PYTHONPATH=" + folder}
		_, hooked := attach(t, &Hooks{}, "SWEEP_TENSORBOARD_JOURNAL", plain)
		_, hooked = attach(t, &Hooks{}, "SWEEP_LIGHTNING_JOURNAL", hooked)
		want := output(plain)
		if got := output(hooked); got != want {
			t.Errorf("with hooks:\n%swithout:\n%s", got, want)
		}
	}
}

func TestHooksStayUntilTheLastSourceCloses(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Setenv("PYTHONPATH", "")
	sources := []*Hooks{{}, {}}
	_, env := attach(t, sources[0], "A", nil)
	_, env = attach(t, sources[1], "B", env)
	folder := strings.TrimPrefix(env[len(env)-1], "PYTHONPATH=")
	for i, hooks := range sources {
		testkit.Check(t, hooks.Close())
		if _, err := os.Stat(folder); (err == nil) != (i == 0) {
			t.Errorf("after closing %d: %v", i+1, err)
		}
	}
}

func TestJournalWaitsForWholeLinesAndTellsOfDamage(t *testing.T) {
	journal, _ := attach(t, &Hooks{}, "A", nil)
	var got []int
	for _, text := range []string{"1\n2", "1\n23\n", "1\n23\n{\n4\n"} {
		testkit.Check(t, os.WriteFile(journal.path, []byte(text), 0o600))
		Read(journal, func(number int) { got = append(got, number) })
	}
	if failure := journal.Close(); !slices.Equal(got, []int{1, 23, 4}) || failure == "" {
		t.Errorf("got %v and the failure %q", got, failure)
	}
}
