package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func newApp() *cli.App {
	app := &cli.App{
		Name: "sweep", Usage: "run hyperparameter sweeps, and find out which config won and whether to believe it",
		Version: version(), Flags: []cli.Flag{dbFlag()},
		Description: examples("sweep init", "sweep start grid.toml", "sweep best --task logistic", "sweep help start"),
		Commands: []*cli.Command{
			initCommand(), startCommand(), bestCommand(), compareCommand(), listCommand(), runsCommand(), showCommand(),
			plotCommand(), sqlCommand(), replayCommand(), trackCommand(), serveCommand(), rmCommand(), infoCommand(),
			completionCommand(), completeCommand(), superviseCommand(), jobCommand(),
		},
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	for _, command := range app.Commands {
		command.HideHelpCommand = true // or `sweep rm help` would not mean the sweep named help
		command.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return usage("%w", err) }
	}
	return app
}

func examples(lines ...string) string { return "Examples:\n  " + strings.Join(lines, "\n  ") }

// version is the one that the Go command stamps from the module's tag or commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// Exit codes. A diverged run is a result, not a failure.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// An exitCode ends the program without a message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

func usage(format string, args ...any) error {
	return sweep.InputError{Err: fmt.Errorf(format, args...)}
}

// paceCollector lets the heap grow by half, and by 16 MB at least, between collections. The ballast that it returns
// is never touched, so it takes no memory.
func paceCollector() (ballast []byte) {
	debug.SetGCPercent(1400) // until the first collection, which this puts at 56 MB with the ballast; most commands end before it
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 50)
	return make([]byte, 32<<20)
}

func run(args []string) int {
	defer runtime.KeepAlive(paceCollector())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	app := newApp()
	args, err := flagsFirst(app, args)
	if err == nil {
		err = app.RunContext(ctx, args)
	}
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	say("sweep: %s", err)
	if _, ok := errors.AsType[sweep.InputError](err); ok {
		return exitBadInput
	}
	return exitFailed
}

// say writes a line to standard error, where progress and advice go.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, words.Lines(fmt.Sprintf(format, args...)))
}

// reading makes an action of a function that reads the database.
func reading(action func(*cli.Context, *store.Reader) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		r, err := store.Read(c.Context, c.String("db"))
		if err != nil {
			return err
		}
		return store.Explain(c.String("db"), errors.Join(action(c, r), r.Close()))
	}
}

// writing opens the database for a function, and closes it whatever happens.
func writing(c *cli.Context, action func(*store.DB) error) error {
	db, err := store.Open(c.Context, c.String("db"))
	if err != nil {
		return err
	}
	err = action(db)
	if closeErr := db.Close(); err == nil {
		err = closeErr
	}
	return store.Explain(c.String("db"), err)
}

// interruptible lets Ctrl-C end a wait for something that only reads, such as standard input or a large file.
func interruptible[T any](c *cli.Context, read func() (T, error)) (none T, err error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-c.Done():
		return none, c.Err()
	}
}
