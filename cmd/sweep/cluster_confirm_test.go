//go:build linux

package main

import "testing"

func init() {
	clusterScenarios = append(clusterScenarios, struct {
		name string
		run  func(*testing.T, *cluster)
	}{name: "ConfirmEqualsLocal", run: confirmEqualsLocal})
}

func confirmEqualsLocal(t *testing.T, c *cluster) {
	const builtIn = `task = "logistic"
		epochs = 2
		params.lr = [0.01, 0.1]`
	const program = `command = ["sh", "-c", "echo loss=$(({x} + {seed} % 5))"]
		seeds = 1
		params.x = [1, 2]`
	for _, text := range []string{builtIn, program} {
		local := newDesk(t, "s.toml", text)
		d := c.newDesk(t, "s.toml", text)
		local.sweep("start", "s.toml")
		local.sweep("confirm", "s.toml", "--runs", "8")
		d.sweep("start", "s.toml")
		d.expectContains(d.sweep("confirm", "s.toml", "--runs", "8", "--on", "slurm"), "Confirmed")
		d.expectSameAs(local)
	}
}
