package clock

import (
	"context"
	"testing"
	"time"
)

func TestSleepSaysWhetherItWasInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if !Sleep(ctx, time.Microsecond) {
		t.Error("a whole sleep was reported as interrupted")
	}
	cancel()
	if Sleep(ctx, time.Hour) {
		t.Error("an interrupted sleep was reported as whole")
	}
}
