//go:build linux

package main

import (
	"strings"
	"testing"
)

func init() {
	clusterScenarios = append(clusterScenarios, struct {
		name string
		run  func(*testing.T, *cluster)
	}{name: "JobsGetSecrets", run: jobsGetSecrets})
}

func jobsGetSecrets(t *testing.T, c *cluster) {
	const text = `command = ["sh", "train.sh", "--password", "Zq9flag"]
		env.HF_TOKEN = "Zq9env"
		params.api_key = "Zq9param"`
	const script = `test "$HF_TOKEN $2 $3" = "Zq9env Zq9flag --api_key=Zq9param" && echo loss=1`
	d := c.newDesk(t, "s.toml", text, "train.sh", script)
	d.expectContains(d.sweep("start", "s.toml", "--on", "slurm"), "1 completed")
	if strings.Contains(d.read("sweep.db"), "Zq9") {
		t.Error("the database holds a secret")
	}
}
