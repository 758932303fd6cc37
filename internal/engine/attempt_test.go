package engine_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
)

// A scripted runner leaves all of an attempt to its function, from the beginning to the end.
type scripted struct{ engine.Func }

func (s scripted) Run(ctx context.Context, job engine.Job) error { return s.Func(ctx, job.Attempts[0]) }

// eventLog describes each event by its parts.
type eventLog []string

func (log *eventLog) Record(event record.Event) error {
	var parts []string
	if !event.Started.IsZero() {
		parts = append(parts, "start")
	}
	for _, series := range event.Series {
		parts = append(parts, fmt.Sprint(series.Name, series.Steps))
	}
	if event.End != nil {
		parts = append(parts, "end")
	}
	*log = append(*log, fmt.Sprint(parts))
	return nil
}

// eventsOf returns what is recorded of one run.
func eventsOf(t *testing.T, script engine.Func) eventLog {
	spec, err := sweepfile.Parse("test.toml", "params = { rate = 1 }")
	testkit.Check(t, err)
	s, err := engine.New(spec, scripted{script})
	testkit.Check(t, err)
	config := &record.Config{Params: `{"rate":1}`, Runs: []*record.Run{{ID: 1, Status: record.Pending}}}
	var events eventLog
	testkit.Check(t, s.Execute(t.Context(), &events, s.Problems[0], []*record.Config{config}, false, 1))
	return events
}

func TestAnUnseenRunIsOneEventUntilItIsShown(t *testing.T) {
	for shownAfter, want := range []eventLog{
		{"[start]", "[loss[1]]", "[loss[2]]", "[end]"},
		{"[start loss[1]]", "[loss[2]]", "[end]"},
		{"[start loss[1] loss[2]]", "[end]"},
		{"[start loss[1] loss[2] end]"},
	} {
		got := eventsOf(t, func(_ context.Context, run *engine.Attempt) error {
			for i, step := range []func(){
				run.BeginUnseen,
				func() { run.Log(1, "loss", 0.5) },
				func() { run.Log(2, "loss", 0.4) },
				func() { run.End(record.End{Outcome: record.Finished}) },
			} {
				step()
				if i >= shownAfter {
					run.Show()
				}
			}
			return nil
		})
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestManyPointsShowAnUnseenRun(t *testing.T) {
	const points = 2500
	got := eventsOf(t, func(_ context.Context, run *engine.Attempt) error {
		run.BeginUnseen()
		for step := range points {
			run.Log(step, "loss", 0.5)
		}
		run.End(record.End{Outcome: record.Finished})
		return nil
	})
	if len(got) < points/2 || got[len(got)-1] != "[end]" {
		t.Errorf("%d points are in %d events", points, len(got))
	}
}
