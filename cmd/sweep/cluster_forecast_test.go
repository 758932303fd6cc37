//go:build linux

package main

import "testing"

// programsAreForecast runs a program whose loss falls towards its distance from x = 0.3.
func programsAreForecast(t *testing.T, c *cluster) {
	d := c.newDesk(t, "s.toml", `
		command = ["sh", "train.sh", "{x}"]
		method = "bayes"
		trials = 16
		params.x = { min = 0, max = 1 }
		prune = true`,
		"train.sh", `for epoch in $(seq 12); do
			awk "BEGIN { print \"val_loss=\" ($1 - 0.3) ^ 2 + 1 / $epoch }"
			sleep 0.1
		done`)
	d.sweep("start", "s.toml", "--on", "slurm", "--workers", "4")
	d.expect(`SELECT count(*), sum(status = 'pruned' AND steps < 12) > 3, sum(status NOT IN ('pruned', 'completed')),
		min(iif(status = 'completed', val_loss, NULL)) < 0.1 FROM runs`, "[[16 1 0 1]]")
}
