package tensorboard

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/support/paths"
)

const (
	searchInterval = 200 * time.Millisecond
	// restFactor keeps searching to a fiftieth of one core, however large the folder is.
	restFactor = 50
	// patience is how long a file's writer is looked for.
	patience = 2 * time.Second
	// lastSearchLimit bounds the search at the end, which only serves to explain why scalars are missing.
	lastSearchLimit = 20 * time.Millisecond
)

const unknownWriter = "a TensorBoard event file in the working folder is left out: " +
	"nothing shows that a run wrote it. " +
	"If one did, have it log under $SWEEP_RUN_DIR, or add to PYTHONPATH instead of replacing it"

// A searcher finds the event files in a working folder that no hook has told of. All the runs there share it, and it
// works in the background, so that a run never waits for it.
type searcher struct {
	census  *census
	started time.Time
	cancel  context.CancelFunc
	done    sync.WaitGroup

	searching sync.Mutex
	folder    tree
	pending   map[string]time.Time // when each was found
	seen      map[string]bool
	// writers remembers, by process id, those that have been seen alive.
	writers map[string]writer

	mutex     sync.Mutex
	followers map[string]*follower // by marker
	// announce is that of a run that has ended, and whose files no hook has told of.
	announce func(string)
	// hasStray is set once a file has been found whose writer cannot be told.
	hasStray bool
}

func startSearcher(folder string, c *census) *searcher {
	ctx, cancel := context.WithCancel(context.Background())
	s := &searcher{
		census:    c,
		started:   time.Now(),
		cancel:    cancel,
		pending:   map[string]time.Time{},
		seen:      map[string]bool{},
		writers:   map[string]writer{},
		followers: map[string]*follower{},
	}
	s.folder.root, _ = paths.Real(folder) // if it is missing, no run will start there
	s.done.Go(func() { s.keepSearching(ctx) })
	return s
}

func (s *searcher) keepSearching(ctx context.Context) {
	rest := searchInterval
	var lastCost time.Duration
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
		began := time.Now()
		s.search(ctx, patience)
		cost := time.Since(began)
		// One slow search, such as the first, says nothing about the next.
		rest = max(searchInterval, restFactor*min(cost, lastCost))
		lastCost = cost
	}
}

func (s *searcher) join(f *follower) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.followers[f.journal.Marker] = f
}

func (s *searcher) leave(f *follower) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.followers, f.journal.Marker)
	if !f.hooked.Load() {
		s.announce = f.run.Announce
	}
	s.explain()
}

// explain says why a run may lack its scalars. The caller holds the mutex.
func (s *searcher) explain() {
	if s.hasStray && s.announce != nil {
		s.announce(unknownWriter)
		s.hasStray = false
	}
}

func (s *searcher) close() {
	s.cancel()
	s.done.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), lastSearchLimit)
	defer cancel()
	s.search(ctx, 0)
}

// search gives each new file to its run. It gives up on a file whose writer is still unknown after wait.
func (s *searcher) search(ctx context.Context, wait time.Duration) {
	s.searching.Lock()
	defer s.searching.Unlock()
	for _, path := range s.folder.search(ctx) {
		if !s.seen[path] && s.isNew(path) {
			s.seen[path] = true
			s.pending[path] = time.Now()
			s.census.add(path, false)
		}
	}
	holders := sync.OnceValue(openWriters)
	for _, path := range slices.Sorted(maps.Keys(s.pending)) {
		if s.census.isOwned(path) || s.assign(path, holders) {
			delete(s.pending, path)
		} else if time.Since(s.pending[path]) >= wait {
			delete(s.pending, path)
			s.noteStray()
		}
	}
}

// isNew tells whether a file may have been made since the first run began.
func (s *searcher) isNew(path string) bool {
	if created, _ := parseName(path); created > 0 {
		return created >= s.started.Unix()
	}
	info, err := os.Stat(path)
	return err == nil && info.ModTime().Unix() >= s.started.Unix()
}

// assign tells whether the file's writer is known. If that is part of a run, the run gets the file.
func (s *searcher) assign(path string, holders func() map[string][]writer) bool {
	w, known := s.namedWriter(path)
	if !known {
		w, known = soleHolder(path, holders)
	}
	if f := s.followerOf(w); f != nil {
		f.adopt(path, w.rank)
	}
	return known
}

// namedWriter also knows a process that has ended, if it was seen with another file and its run is still attached.
func (s *searcher) namedWriter(path string) (writer, bool) {
	_, pid := parseName(path)
	if w, alive := writerOf(pid); alive {
		s.writers[pid] = w
		return w, true
	}
	w := s.writers[pid]
	return w, s.followerOf(w) != nil
}

func (s *searcher) followerOf(w writer) *follower {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.followers[w.marker]
}

func (s *searcher) noteStray() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.hasStray = true
	s.explain()
}
