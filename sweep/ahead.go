package sweep

import (
	"iter"
	"slices"

	"github.com/sweep/sweep/param"
)

// LookAhead gets a small sweep's first configs ready on another core, while the caller opens its Recorder.
// It changes only how soon Start gets to the runs. The spec must not change afterwards.
func (s *Sweep) LookAhead() {
	problem := s.Problems[0]
	if s.Learns() || s.Spec.configCount(problem) > window {
		return
	}
	ready := make(chan []*Config, 1)
	s.ahead = ready
	go func() {
		configs := slices.Collect(s.Configs(problem))
		for _, config := range configs {
			config.parsed = param.FromJSON(config.Params)
		}
		ready <- configs
	}()
}

// takeConfigs is Configs, from LookAhead if that has them.
func (s *Sweep) takeConfigs(problem *Problem) iter.Seq[*Config] {
	ready := s.ahead
	if s.ahead = nil; ready == nil || problem != s.Problems[0] {
		return s.Configs(problem)
	}
	return slices.Values(<-ready)
}

// takeParams returns the config's values, which it does not keep.
func (c *Config) takeParams() (params param.Values) {
	if params, c.parsed = c.parsed, nil; params == nil {
		return param.FromJSON(c.Params)
	}
	return params
}
