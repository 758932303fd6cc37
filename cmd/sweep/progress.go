package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/clock"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// display shows progress until the function that it returns is called. On a terminal it redraws two lines.
// Otherwise it prints a line ever more rarely, so that a log of days stays short.
func display(c *cli.Context, s *sweep.Sweep) (stop func()) {
	ctx, cancel := context.WithCancel(c.Context)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if isTerminal(os.Stderr) {
			redraw(ctx, c.String("db"), s)
			return
		}
		for began, wait := time.Now(), 30*time.Second; clock.Sleep(ctx, wait); wait = min(2*wait, time.Hour) {
			say("%s: %s", s.Spec.Name, progressText(s.Progress(), time.Since(began)))
		}
	}()
	return func() { cancel(); <-done }
}

func redraw(ctx context.Context, db string, s *sweep.Sweep) {
	const clearLine, clearBelow, lineUp, barWidth = "\r\x1b[K", "\r\x1b[J", "\x1b[A", 20
	defer fmt.Fprint(os.Stderr, clearBelow)
	began, nextLook, best := time.Now(), time.Now(), ""
	for clock.Sleep(ctx, 100*time.Millisecond) {
		p := s.Progress()
		if looked := time.Now(); looked.After(nextLook) && p.Completed > 0 {
			best = bestSoFar(ctx, db, s)
			nextLook = time.Now().Add(400*time.Millisecond + 50*time.Since(looked))
		}
		filled := min(int(barWidth*(float64(p.Earlier)+p.Work)/float64(max(p.Total, 1))), barWidth)
		bar := strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled) + " " + progressText(p, time.Since(began))
		width := terminalWidth(os.Stderr) - 1
		fmt.Fprint(os.Stderr, clearLine, runewidth.Truncate(bar, width, "…"), "\n", clearLine, runewidth.Truncate(words.Line(best), width, "…"), lineUp, "\r")
	}
}

// bestSoFar describes the leader of the task that got results last, or is "" if there is none.
func bestSoFar(ctx context.Context, db string, s *sweep.Sweep) (text string) {
	r, err := store.Read(ctx, db)
	if err != nil {
		return ""
	}
	defer r.Close()
	blocks, _ := analysis.Blocks(ctx, r, leadersOf(s, 1))
	latest := int64(0)
	for _, b := range blocks {
		if b.Ranked > 0 && b.Problems[0].ID > latest {
			latest = b.Problems[0].ID
			text = fmt.Sprintf("best so far on %s: %s %s with %s", b.Task, b.Metric, analysis.Short(b.Configs[0].Value), b.Describe(0))
		}
	}
	return text
}

func progressText(p sweep.Progress, elapsed time.Duration) string {
	text := fmt.Sprintf("%s of %s", words.Number(p.Done()), words.Count(p.Total, "run"))
	if left := float64(p.Total-p.Earlier) - p.Work; p.Work > 0 {
		text += ", " + roughly(time.Duration(float64(elapsed)*max(left, 0)/p.Work).Round(time.Second)) + " left"
	}
	if p.Done() > p.Completed {
		text += " (" + tally(p) + ")"
	}
	return text
}

func tally(p sweep.Progress) string {
	text := words.Number(p.Completed) + " completed"
	for i, n := range []int{p.Diverged, p.Pruned, p.Failed} {
		if n > 0 {
			text += ", " + words.Number(n) + []string{" diverged", " pruned", " failed"}[i]
		}
	}
	return text
}

func roughly(d time.Duration) string {
	if d < 10*time.Second {
		return fmt.Sprintf("%.2gs", d.Seconds())
	}
	return d.Round(time.Second).String()
}
