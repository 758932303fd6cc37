// Package tensorboard captures the scalars in the event files that a run writes.
//
// Many programs may write to one folder, so a file counts only on proof that it is the run's:
//   - a hook in the run's Python has seen it made (follower.go),
//   - it lies in the run's own folder (follower.go), or
//   - a search of the working folder finds it, and its writer has the run's environment (search.go).
package tensorboard

import (
	"context"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/inject"
)

// journalVariable turns on the hook in inject/python/_sweep_tensorboard.py.
const journalVariable = "SWEEP_TENSORBOARD_JOURNAL"

// A Source is the capture.Source for TensorBoard. The zero value is ready.
type Source struct {
	hooks  inject.Hooks
	census census

	mutex    sync.Mutex
	searches map[string]*searcher // by working folder
}

// Attach follows one start of a run.
func (s *Source) Attach(run capture.Run) (env []string, detach func() error, err error) {
	journal, env, err := s.hooks.Attach(journalVariable, run.Env)
	if err != nil {
		run.Announce("TensorBoard's scalars are not captured: " + err.Error())
		return nil, func() error { return nil }, nil
	}
	f := &follower{
		run:          run,
		started:      time.Now(),
		journal:      journal,
		census:       &s.census,
		files:        map[string]*eventFile{},
		relayedNames: map[string]bool{},
		logged:       history{},
	}
	shared := s.searcher(run.WorkFolder)
	shared.join(f)
	stop := inject.Poll(f.poll)
	detach = func() error {
		stop()
		if f.adopted.Load() {
			// It has a writer without a hook, which may have made more files since the last search.
			shared.search(context.Background(), patience)
		}
		f.finish()
		shared.leave(f)
		return nil
	}
	return env, detach, nil
}

func (s *Source) searcher(folder string) *searcher {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.searches == nil {
		s.searches = map[string]*searcher{}
	}
	if s.searches[folder] == nil {
		s.searches[folder] = startSearcher(folder, &s.census)
	}
	return s.searches[folder]
}

// Close ends the searches and removes the temporary files.
func (s *Source) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, shared := range s.searches {
		shared.close()
	}
	s.searches = nil
	return s.hooks.Close()
}
