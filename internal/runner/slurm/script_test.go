package slurm

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

func TestTheScriptKeepsOddPathsWhole(t *testing.T) {
	testkit.Need(t, "bash", "-c", "true")
	for _, name := range []string{"plain", "two words", `it's "so"`, "$HOME `id` $(id);*", `back\slash`, "é\n#"} {
		folder := filepath.Join(t.TempDir(), name)
		binary := filepath.Join(folder, "binary")
		check(t, os.Mkdir(folder, 0o777))
		check(t, os.WriteFile(binary, []byte(`#!/bin/bash`+"\n"+`printf '%s|' "$PWD" "$SET_UP" "$@"`), 0o777))
		script := batchScript{
			setup:       []string{"export SET_UP=yes"},
			workFolder:  folder,
			binary:      binary,
			batchFolder: folder,
		}

		command := exec.Command("bash", "-c", script.String())
		command.Env = append(os.Environ(), "SLURM_ARRAY_TASK_ID=7")
		output, err := command.Output()
		check(t, err)
		want := folder + "|yes|" + JobCommand + "|" + folder + "/7|"
		if string(output) != want {
			t.Errorf("the binary got %q, want %q", output, want)
		}
	}
}

func TestAFailedSetupLineEndsTheScript(t *testing.T) {
	testkit.Need(t, "bash", "-c", "true")
	script := batchScript{setup: []string{"false"}, workFolder: t.TempDir(), binary: "echo"}
	output, err := exec.Command("bash", "-c", script.String()).Output()
	if err == nil || len(output) > 0 {
		t.Errorf("the script printed %q, and ended with %v", output, err)
	}
}

func TestOptionsAreQuotedForSbatch(t *testing.T) {
	for option, want := range map[string]string{
		`--exclusive`:       `--exclusive`,
		`--export=A=1,B=2`:  `--export=A=1,B=2`,
		`--comment=a b`:     `--comment="a b"`,
		`--comment=#1`:      `--comment="#1"`,
		`--comment=it's`:    `--comment="it's"`,
		`--comment=say "a"`: `--comment='say "a"'`,
		`--comment=a\b`:     `--comment="a\\b"`,
	} {
		script := batchScript{options: []string{option}}.String()
		if !strings.Contains(script, "\n#SBATCH "+want+"\nset -e\n") {
			t.Errorf("%s is not written as %s in:\n%s", option, want, script)
		}
	}
}

func TestSettingsThatCannotWorkAreRefused(t *testing.T) {
	const start = "command = ['true']\nparams.x = [1]\n"
	check(t, problemsOf(t, start+`slurm.options = ["--qos=high", "--wait-all-nodes=1"]`))
	for setting, want := range map[string]string{
		`slurm.options = ["--array=0-3"]`:     "sweep sets --array itself",
		`slurm.options = ["--wait"]`:          "sweep sets --wait itself",
		`slurm.options = ["--comment=a\nid"]`: "holds a control character",
		`slurm.partition = "a'b\"c"`:          "both kinds of quotes",
		`slurm.options = ["--array 0-3"]`:     "sweep sets --array itself",
		`gpus = [0]`:                          "Slurm hands out the devices",
	} {
		err := problemsOf(t, start+setting)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", setting, err, want)
		}
	}
}

func TestSbatchArgs(t *testing.T) {
	for limit, want := range map[int][]string{
		0:  {"--job-name=b", "--open-mode=append", "--output=/5%%a/b/0/output", "job.sh"},
		10: {"--job-name=b", "--open-mode=append", "--output=/5%%a/b/%a/output", "--array=0-0", "job.sh"},
	} {
		s := &submitter{spool: "/5%a", arrayLimit: limit}
		if got := s.sbatchArgs("b", 1); !slices.Equal(got, want) {
			t.Errorf("with arrays of %d: got %q, want %q", limit, got, want)
		}
	}
}
