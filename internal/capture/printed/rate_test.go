package printed

import (
	"regexp"
	"testing"

	"github.com/sweep/sweep/internal/objective"
)

func TestASpeedHasOneForm(t *testing.T) {
	const (
		fastBar = "\r 50%|█████     | 1/2 [00:00<00:00,  4.00it/s]"
		slowBar = "\r100%|██████████| 2/2 [00:04<00:00,  2.00s/it]"
		most    = objective.Maximize
		least   = objective.Minimize
	)
	for _, c := range []struct {
		metric                string
		goal                  objective.Goal
		pattern, output, want string
		unit                  string
	}{
		{metric: "speed", goal: most, output: "speed: 2s/it\nspeed: 4.0it/s", want: "speed[1:0.5 2:4]", unit: "it/s"},
		{metric: "speed", goal: least, output: "speed: 4 it/s\nspeed: 2 s/it", want: "speed[1:0.25 2:2]", unit: "s/it"},
		{metric: "speed", output: "speed: 500 ms/step\nspeed: 4 steps/s", want: "speed[1:500 2:250]", unit: "ms/it"},
		{metric: "speed", output: "speed: 4 file/s\nspeed: 2 s / file", want: "speed[1:4 2:0.5]", unit: "file/s"},
		{metric: "speed", goal: most, output: "speed=1.20kit/s", want: "speed[1:1200]", unit: "it/s"},
		{metric: "throughput", output: "throughput 250 ms/batch", want: "throughput[1:4]", unit: "it/s"},
		{metric: "time_ms", goal: least, output: "time_ms: 4 it/s", want: "time_ms[1:250]"},
		{metric: "faults", goal: least, output: "faults: 4 errors/s", want: "faults[1:4]", unit: "error/s"},
		{metric: "loss", output: "loss 0.5 samples/sec: 26.1", want: "loss[1:0.5]"},
		{metric: "v", pattern: `([\d.]+)it/s`, output: fastBar + slowBar, want: "v[1:4 2:0.5]", unit: "it/s"},
		{metric: "v", goal: least, pattern: `([\d.]+)s/it`, output: fastBar, want: "v[1:0.25]", unit: "s/it"},
		{metric: "v", goal: most, pattern: `([\d.]+)(it/s|s/it)`, output: slowBar, want: "v[1:0.5]", unit: "it/s"},
		{metric: "v", pattern: `took (\S+)`, output: "took 2 ms\ntook 900 us", want: "v[1:2 2:0.9]", unit: "ms"},
		{metric: "v", pattern: `took (\d+)`, output: "took 2.5 ms", want: "v[1:2]"},
	} {
		options := Options{Metric: c.metric, Goals: map[string]objective.Goal{c.metric: c.goal}}
		if c.pattern != "" {
			options.Pattern = regexp.MustCompile(c.pattern)
		}
		series := read(c.output, options, 100)[c.metric]
		if describe(series) != c.want || series.Unit != c.unit {
			t.Errorf("%q gives %+v, want %s in %q", c.output, series, c.want, c.unit)
		}
	}
}
