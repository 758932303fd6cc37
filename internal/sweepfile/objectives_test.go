package sweepfile

import (
	"strings"
	"testing"
)

func TestMistakesInMetricsAndLimits(t *testing.T) {
	const two = "metric = ['val_loss', 'latency']\n"
	for text, want := range map[string]string{
		"metric = []":                               "empty list",
		"metric = ['loss', 'loss']":                 "a name twice",
		"metric = ['loss', '']":                     "needs a name",
		"metric = ['loss', 'size']":                 `"size" needs a goal`,
		"metric = ['loss', 'mse', 'mae', 'acc']":    "the limit of 3",
		two + "goal = 'minimize'":                   "not 1 goal for 2 metrics",
		two + "goal = ['minimize', 'down']":         "down",
		two + "[prune]":                             "prune goes by one metric",
		two + "confirm = true":                      "confirm goes by one metric",
		"require = ['latency < 2']\nprune.eta = 2":  "cannot be combined with require",
		"require = ['latency < 2']\nconfirm = true": "cannot be combined with require",
		"require = ['latency = 2']":                 "is no limit",
	} {
		_, err := Parse("s.toml", "task = 'logistic'\n"+text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, not %q", text, err, want)
		}
	}
}
