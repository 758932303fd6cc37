package program

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
)

func writeFiles(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(folder, name)
		testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		testkit.Check(t, os.WriteFile(path, []byte(text), 0o666))
	}
}

func TestCodeIsWhatTheCommandReaches(t *testing.T) {
	folder := t.TempDir()
	writeFiles(t, folder, map[string]string{
		"bin/run.sh":       "# not old.py\nsed s/a/b/ x > made.py\n. $HERE/common.sh\npython -m app.train",
		"bin/common.sh":    "",
		"app/train.py":     "import os, util\nfrom . import data\nfrom .nets.conv import (\n  Net,\n)",
		"app/data.py":      "from ..top import x",
		"app/nets/conv.py": "import app.train",
		"util.py":          "",
		"top.py":           "",
		"old.py":           "",
		"made.py":          "",
	})
	code := NewCodeWatcher(folder, []string{"sh", "-c", "bin/run.sh --fast"}).Origin(nil).Code
	got := strings.Join(slices.Sorted(maps.Keys(code.Files)), " ")
	if got != "app/data.py app/nets/conv.py app/train.py bin/common.sh bin/run.sh top.py util.py" {
		t.Error(got)
	}
}

func TestAnEditChangesTheCodeAndANewFileDoesNot(t *testing.T) {
	folder := t.TempDir()
	command := []string{"python", "train.py"}
	writeFiles(t, folder, map[string]string{"train.py": "import model, later", "model.py": "a"})
	watcher := NewCodeWatcher(folder, command)
	first := []record.Code{*watcher.Origin(nil).Code}

	writeFiles(t, folder, map[string]string{"later.py": ""})
	if changed := Changed(NewCodeWatcher(folder, command).Origin(nil).Code, first); changed != nil {
		t.Error(changed)
	}
	writeFiles(t, folder, map[string]string{"model.py": "edited"})
	if changed := Changed(watcher.Origin(nil).Code, first); !slices.Equal(changed, []string{"model.py"}) {
		t.Error(changed)
	}
}
