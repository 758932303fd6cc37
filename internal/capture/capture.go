// Package capture is the way from a running program to its curves. Each package below it reads one source.
package capture

import (
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// A Sink takes what a run reports. Its methods are safe for concurrent use.
type Sink interface {
	// Report records points. The caller must not change the series afterwards.
	Report(series ...record.Series)
	// Note records parameters and tags that the program reported itself.
	Note(params param.Values, tags map[string]string)
}

// A Run is one start of a program, as a Source sees it.
type Run struct {
	ID int64
	// Params is what the sweep gives the program, with its seed if it gets one. It is nil for a tracked run,
	// whose parameters are its own.
	Params param.Values
	// Folder is the run's own folder, and WorkFolder the one that it starts in, which other runs may share.
	Folder, WorkFolder string
	// Env is the program's environment so far, as NAME=VALUE. Of several entries for a name, the last counts.
	Env []string

	Sink Sink
	// Sync returns once what has been reported is on disk.
	Sync func() error
	// Announce tells the user something, once for each text however many runs say it.
	Announce func(text string)
}

// A Source captures what programs log through one library. It serves several runs at once.
type Source interface {
	// Attach is called before the program starts, and returns what to add to its environment.
	// Once all the program's processes have ended, detach reports what is left.
	Attach(run Run) (env []string, detach func() error, err error)
	// Close is called after the last run.
	Close() error
}
