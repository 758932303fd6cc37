package sweep_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/sweep"
)

func TestLoadNamesASweepByItsFileAndBlamesItsLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rates.toml")
	testkit.Check(t, os.WriteFile(path, []byte("task = 'linear'\nmethod = 'sobol'\ntrials = 7\n"), 0o600))
	spec, err := sweep.Load(path)
	testkit.Check(t, err)
	if spec.Name != "rates" || spec.Method != "sobol" || spec.Trials != 7 {
		t.Errorf("loaded %+v", spec)
	}

	testkit.Check(t, os.WriteFile(path, []byte("task = 'linear'\ntrials = -1\n"), 0o600))
	if _, err := sweep.Load(path); err == nil || !strings.Contains(err.Error(), "rates.toml:2") {
		t.Errorf("the error is %v", err)
	}
}
