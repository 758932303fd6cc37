package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-colorable"
	"github.com/mattn/go-runewidth"
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/support/clock"
	"github.com/sweep/sweep/internal/support/words"
)

// A stage is the search or the races, as the user sees it. A nil stage is one that has not begun.
type stage struct {
	name        string
	sweep       *engine.Sweep
	began       time.Time
	stopDisplay func() // nil once it has stopped
	progress    engine.Progress
}

func beginStage(c *cli.Context, s *engine.Sweep, name string) *stage {
	return &stage{name: name, sweep: s, began: time.Now(), stopDisplay: display(c, s)}
}

func (s *stage) stop() {
	if s != nil && s.stopDisplay != nil {
		s.stopDisplay()
		s.stopDisplay = nil
		s.progress = s.sweep.Progress()
	}
}

// result counts the runs of a stage that has stopped.
func (s *stage) result() engine.Progress {
	if s == nil {
		return engine.Progress{}
	}
	return s.progress
}

func (s *stage) hasWorked() bool { return s.progress.Done() > s.progress.Earlier }

func (s *stage) sumUp() { say("%s: %s in %s", s.name, tally(s.progress), roughly(time.Since(s.began))) }

// display shows a sweep's progress until the function that it returns is called.
func display(c *cli.Context, s *engine.Sweep) (stop func()) {
	ctx, cancel := context.WithCancel(c.Context)
	var showing sync.WaitGroup
	if isTerminal(os.Stderr) {
		showing.Go(func() { redrawProgress(ctx, c.String("db"), s) })
	} else {
		showing.Go(func() { logProgress(ctx, s) })
	}
	return func() {
		cancel()
		showing.Wait()
	}
}

// logProgress prints a line ever more rarely, so that a log of days stays short.
func logProgress(ctx context.Context, s *engine.Sweep) {
	began := time.Now()
	wait := 30 * time.Second
	for clock.Sleep(ctx, wait) {
		say("%s: %s", s.Spec.Name, progressText(s.Progress(), time.Since(began)))
		wait = min(2*wait, time.Hour)
	}
}

// These move a terminal's cursor.
const (
	clearLine  = "\r\x1b[K"
	clearBelow = "\r\x1b[J"
	lineUp     = "\x1b[A\r"
)

const (
	redrawEvery = 100 * time.Millisecond
	// After looking up the best config, the display waits for leastRest and restFactor times as long as that took.
	// So it never costs a large sweep much of a core.
	leastRest  = 400 * time.Millisecond
	restFactor = 50
)

// redrawProgress keeps two lines of a terminal up to date: a bar, and the best config so far.
func redrawProgress(ctx context.Context, db string, s *engine.Sweep) {
	terminal := colorable.NewColorableStderr() // which moves the cursor of a Windows console too
	defer fmt.Fprint(terminal, clearBelow)
	began := time.Now()
	nextLook := began
	best := ""
	for clock.Sleep(ctx, redrawEvery) {
		p := s.Progress()
		if now := time.Now(); now.After(nextLook) && p.Completed > 0 {
			best = bestSoFar(ctx, db, s)
			nextLook = time.Now().Add(leastRest + restFactor*time.Since(now))
		}
		status := progressBar(p) + " " + progressText(p, time.Since(began))
		fmt.Fprint(terminal, clearLine, oneLine(status), "\n", clearLine, oneLine(best), lineUp)
	}
}

// oneLine cuts text so that the terminal does not wrap it.
func oneLine(text string) string {
	return runewidth.Truncate(words.Line(text), terminalWidth(os.Stderr)-1, "…")
}

func progressBar(p engine.Progress) string {
	const width = 20
	done := float64(p.Earlier) + p.Work
	filled := min(int(width*done/float64(max(p.Total, 1))), width)
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}

// bestSoFar describes the leader of the task that got results last. It is "" if there is none, or it cannot be read.
func bestSoFar(ctx context.Context, db string, s *engine.Sweep) string {
	r, err := database.Read(ctx, db)
	if err != nil {
		return ""
	}
	defer r.Close()
	blocks, err := analysis.Blocks(ctx, r, leadersOf(s))
	if err != nil {
		return ""
	}
	var latest *analysis.Block
	for _, b := range blocks {
		if b.Ranked > 0 && (latest == nil || b.Problems[0].ID > latest.Problems[0].ID) {
			latest = b
		}
	}
	if latest == nil {
		return ""
	}
	if latest.HasFront() {
		return fmt.Sprintf("on the front of %s so far: %s", latest.Task, words.Count(len(latest.Front()), "config"))
	}
	value := answer.Short(latest.Configs[analysis.Winner].Value)
	config := answer.Describe(latest, analysis.Winner)
	return fmt.Sprintf("best so far on %s: %s %s with %s", latest.Task, latest.Metric, value, config)
}

func progressText(p engine.Progress, elapsed time.Duration) string {
	text := words.Number(p.Done()) + " of " + words.Count(p.Total, "run")
	if p.Work > 0 {
		workLeft := max(float64(p.Total-p.Earlier)-p.Work, 0)
		timeLeft := time.Duration(float64(elapsed) * workLeft / p.Work)
		text += ", " + roughly(timeLeft.Round(time.Second)) + " left"
	}
	if p.Done() > p.Completed {
		text += " (" + tally(p) + ")"
	}
	return text
}

// tally counts the runs that have ended, by status.
func tally(p engine.Progress) string {
	text := words.Number(p.Completed) + " completed"
	if p.Diverged > 0 {
		text += ", " + words.Number(p.Diverged) + " diverged"
	}
	if p.Pruned > 0 {
		text += ", " + words.Number(p.Pruned) + " pruned"
	}
	if p.Failed > 0 {
		text += ", " + words.Number(p.Failed) + " failed"
	}
	return text
}

// roughly writes a short time with two digits, and a long one in whole seconds.
func roughly(d time.Duration) string {
	if d < 10*time.Second {
		return fmt.Sprintf("%.2gs", d.Round(time.Millisecond).Seconds()) // less would be written as 6.6e-05
	}
	return d.Round(time.Second).String()
}
