package slurm

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestWhichVariablesReachSbatch(t *testing.T) {
	for _, test := range []struct {
		variable string
		option   string
		jobID    string
		isKept   bool
	}{
		{variable: "SBATCH_ACCOUNT=lab", isKept: true},
		{variable: "SBATCH_WAIT=1"},
		{variable: "SBATCH_WAIT_ALL_NODES=1", isKept: true},
		{variable: "SBATCH_GRES=gpu:2", isKept: true},
		{variable: "SBATCH_GRES=gpu:2", option: "--gpus-per-node=1"},
		{variable: "SBATCH_GRES=tmp:2G", option: "--gpus-per-node=1", isKept: true},
		{variable: "SBATCH_GPUS=2", option: "--gres=gpu:1"},
		{variable: "SBATCH_EXPORT=NONE", option: "--export=ALL"},
		{variable: "SLURM_ACCOUNT=lab", isKept: true},
		{variable: "SLURM_CPU_BIND=mask_cpu:0x3", jobID: "7"},
		{variable: "CUDA_VISIBLE_DEVICES=3", jobID: "7"},
		{variable: "SLURM_CONF=/slurm.conf", jobID: "7", isKept: true},
	} {
		t.Run(test.variable, func(t *testing.T) {
			name, value, _ := strings.Cut(test.variable, "=")
			t.Setenv(name, value)
			t.Setenv("SLURM_JOB_ID", test.jobID)
			t.Setenv("SLURM_JOBID", test.jobID)
			if slices.Contains(sbatchEnvironment([]string{test.option}), test.variable) != test.isKept {
				t.Errorf("%+v does not hold", test)
			}
		})
	}
}

func TestExportedValuesStayOffTheCommandLine(t *testing.T) {
	got := overridingFlags([]string{"--export=ALL,KEY=secret", "--qos=high"})
	if !slices.Equal(got, []string{"--qos=high"}) {
		t.Errorf("got %q", got)
	}
}

func TestABatchIsSoughtWhereItMayBe(t *testing.T) {
	s := spool(t.TempDir())
	for batch, list := range map[string]clusterList{"undecided": "near,far", "sent": "far", "local": ""} {
		check(t, os.Mkdir(s.path(batch), privateFolder))
		check(t, s.noteClusters(batch, list))
	}
	got := s.byCluster([]string{"undecided", "sent", "local", "no note"})
	want := map[cluster][]string{
		"near":       {"undecided"},
		"far":        {"undecided", "sent"},
		localCluster: {"local", "no note"},
	}
	if !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheClusterInAReceipt(t *testing.T) {
	for receipt, want := range map[string]clusterList{
		"Submitted batch job 17\n":                "",
		"Submitted batch job 17 on cluster far\n": "far",
		"17;far\n": "far",
	} {
		if got, _ := chosenCluster(receipt); got != want {
			t.Errorf("%q names %q, want %q", receipt, got, want)
		}
	}
}
