package record

import (
	"time"

	"github.com/sweep/sweep/param"
)

// A Recorder takes events: the database does, and on a cluster's node a file.
type Recorder interface {
	// Record may store the event later. It reports the failure of an earlier one.
	Record(event Event) error
}

// An Event is news of one run. Its parts apply in the order of the fields.
type Event struct {
	Run int64
	// Started is set if the run starts anew. Its points then go, unless it Resumes.
	Started time.Time
	Resumes bool
	Origin  *Origin
	Logged  param.Values // further parameters, which the program reported
	Tags    map[string]string
	Series  []Series
	// Notice is something to tell the user. It is not stored.
	Notice string
	End    *End
}

// Points counts the points of the event's series.
func (e *Event) Points() int {
	points := 0
	for i := range e.Series {
		points += len(e.Series[i].Values)
	}
	return points
}

// An Origin says what ran, and where.
type Origin struct {
	Command      []string
	Host, Commit string
	Dirty        bool
	Code         *Code
}

// Code identifies a program's source files.
type Code struct {
	Hash  string
	Files map[string]string // each file's own hash
}

// An Outcome is what a runner knows of why a run ended. Unlike a Status, it holds under any objective.
type Outcome string

const (
	// Finished means that the run got to its end: a program exited with 0.
	Finished Outcome = "finished"
	// Errored means that a program or function failed, or ran out of time.
	Errored Outcome = "errored"
	// Stopped means that the scheduler pruned the run.
	Stopped Outcome = "stopped"
	// BlewUp means that a built-in task saw its training diverge.
	BlewUp Outcome = "blew up"
)

// An End says how a run ended.
type End struct {
	Outcome  Outcome
	Error    string // if it Errored
	PrunedBy string // if it was Stopped
	Seconds  float64
	Time     time.Time
}

// EndOf returns the end of a run that failed with err, or that finished if err is nil.
func EndOf(err error) End {
	if err != nil {
		return End{Outcome: Errored, Error: err.Error()}
	}
	return End{Outcome: Finished}
}
