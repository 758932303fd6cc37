package sweepfile

import (
	"testing"
	"time"
)

func TestDurationsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90": 90 * time.Second, "2H": 2 * time.Hour, "1h 30m": 90 * time.Minute,
		"1d": 24 * time.Hour, "1.5 d": 36 * time.Hour, "1d12h": 36 * time.Hour,
	} {
		if got, err := durationOf(text); got != want || err != nil {
			t.Errorf("%q is %v, want %v: %v", text, got, want, err)
		}
	}
	for _, text := range []string{"d", "1d2", "1h1d", "1d1d", "2 days", "1 second", "1e9d", "infd"} {
		if got, err := durationOf(text); err == nil {
			t.Errorf("%q is taken as %v", text, got)
		}
	}
}
