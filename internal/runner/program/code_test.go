package program

import (
	"fmt"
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

func TestCodeHasTheConfigFilesThatAProgramReads(t *testing.T) {
	const app = "import hydra\n@hydra.main(\n  version_base=None, %s\n)\ndef main(cfg): ..."
	for _, c := range []struct{ command, script, want string }{
		{script: fmt.Sprintf(app, `config_path="conf"`), want: "conf/config.yaml conf/model/a.yaml"},
		{script: fmt.Sprintf(app, `config_path=str(ROOT / "conf")`), want: "conf/config.yaml conf/model/a.yaml"},
		{script: fmt.Sprintf(app, `config_path=".", config_name="main"`), want: "data/b.yaml main.yaml"},
		{
			command: "--config-dir=data", script: fmt.Sprintf(app, `config_path="conf"`),
			want: "conf/config.yaml conf/model/a.yaml data/b.yaml",
		},
		{command: "--config main.yaml --out conf/config.yaml", want: "main.yaml"},
		{script: `settings = yaml.safe_load(open("conf/config.yaml"))`, want: "conf/config.yaml"},
		{script: `yaml.dump(c, open("conf/config.yaml", "w"))` + "\n" + `c = open("conf/config.yaml")`},
		{script: `result = "main.yaml"`},
	} {
		folder := t.TempDir()
		writeFiles(t, folder, map[string]string{
			"app.py": c.script, "conf/config.yaml": "", "conf/model/a.yaml": "", "data/b.yaml": "", "sweep.yaml": "",
			"main.yaml": "defaults:\n  - data: b", "outputs/1/.hydra/config.yaml": "",
		})
		files := NewCodeWatcher(folder, strings.Fields("python app.py "+c.command)).Origin(nil).Code.Files
		delete(files, "app.py")
		if got := strings.Join(slices.Sorted(maps.Keys(files)), " "); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.command, c.script, got, c.want)
		}
	}
}
