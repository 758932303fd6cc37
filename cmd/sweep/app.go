package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
)

func newApp() *cli.App {
	app := &cli.App{
		Name:        "sweep",
		Usage:       "run hyperparameter sweeps, and find out which config won and whether to believe it",
		Description: examples("sweep init", "sweep start grid.toml", "sweep best --task logistic", "sweep help start"),
		Version:     version(),
		Flags:       []cli.Flag{dbFlag()},
		Commands: []*cli.Command{
			initCommand(),
			startCommand(),
			confirmCommand(),
			bestCommand(),
			compareCommand(),
			listCommand(),
			runsCommand(),
			showCommand(),
			plotCommand(),
			reportCommand(),
			sqlCommand(),
			replayCommand(),
			predictCommand(),
			trackCommand(),
			importCommand(),
			tagCommand(),
			serveCommand(),
			rmCommand(),
			infoCommand(),
			completionCommand(),
			completeCommand(),
			superviseCommand(),
			jobCommand(),
		},
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {}, // run chooses the exit code
	}
	for _, command := range app.Commands {
		command.HideHelpCommand = true // or `sweep rm help` would not mean the sweep named help
		command.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return usage("%w", err) }
	}
	return app
}

func examples(lines ...string) string {
	return "Examples:\n  " + strings.Join(lines, "\n  ")
}

// version is the one that the Go command stamps from the module's tag or commit.
func version() string {
	build, ok := debug.ReadBuildInfo()
	if !ok || build.Main.Version == "" {
		return "(devel)"
	}
	return build.Main.Version
}

// Exit codes. A diverged run is a result, not a failure.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// An exitCode ends the program without a message.
type exitCode int

func (c exitCode) Error() string {
	return fmt.Sprint("exit code ", int(c))
}

// usage returns an error that blames the command line.
func usage(format string, args ...any) error {
	return input.Errorf(format, args...)
}

// run carries out a command line, and returns the exit code.
func run(args []string) int {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()

	err := dispatch(ctx, args)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	say("sweep: %s", err)
	if input.IsError(err) {
		return exitBadInput
	}
	return exitFailed
}

func dispatch(ctx context.Context, args []string) error {
	app := newApp()
	reordered, err := flagsFirst(app, args)
	if err != nil {
		return err
	}
	return app.RunContext(ctx, reordered)
}

// say writes a line to standard error, where progress and advice go.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, words.Lines(fmt.Sprintf(format, args...)))
}

// reading makes an action of a function that reads the database.
func reading(action func(*cli.Context, *database.Reader) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		path := c.String("db")
		r, err := database.Read(c.Context, path)
		if err != nil {
			return err
		}
		err = action(c, r)
		return database.Explain(path, errors.Join(err, r.Close()))
	}
}

// writing opens the database for a function, and closes it whatever happens.
func writing(c *cli.Context, action func(*database.DB) error) error {
	path := c.String("db")
	db, err := database.Open(c.Context, path)
	if err != nil {
		return err
	}
	err = action(db)
	closeErr := db.Close()
	if err == nil { // otherwise Close would only repeat the failure
		err = closeErr
	}
	return database.Explain(path, err)
}

// interruptible lets Ctrl-C end a wait for something that only reads, such as standard input or a large file.
func interruptible[T any](c *cli.Context, read func() (T, error)) (T, error) {
	var value T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		value, err = read()
	}()
	select {
	case <-done:
		return value, err
	case <-c.Done():
		var none T
		return none, c.Err()
	}
}
