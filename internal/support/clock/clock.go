// Package clock waits without ignoring Ctrl-C.
package clock

import (
	"context"
	"time"
)

// Sleep returns false if the context ends first.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
