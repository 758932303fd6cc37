package engine

import (
	"sync"

	"github.com/sweep/sweep/internal/record"
)

// Progress counts the runs that the sweep file describes.
type Progress struct {
	Total   int // 0 until the runs are planned; under a budget, an estimate that is corrected as runs end
	Earlier int // finished before this start
	// Completed, Diverged, Pruned and Failed include the earlier runs.
	Completed, Diverged, Pruned, Failed int
	// Work is the number of runs done since this start, with the finished share of those under way.
	Work float64
}

// Done is the number of finished runs.
func (p Progress) Done() int { return p.Completed + p.Diverged + p.Pruned + p.Failed }

func (p *Progress) add(status record.Status) {
	switch status {
	case record.Completed:
		p.Completed++
	case record.Diverged:
		p.Diverged++
	case record.Pruned:
		p.Pruned++
	case record.Failed:
		p.Failed++
	}
}

// Progress may be called while the sweep runs.
func (s *Sweep) Progress() Progress {
	s.progress.mutex.Lock()
	defer s.progress.mutex.Unlock()
	return s.progress.now
}

type progressCounter struct {
	mutex sync.Mutex
	now   Progress
}

func (c *progressCounter) reset(planned Progress) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.now = planned
}

func (c *progressCounter) expectMore(runs int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.now.Total += runs
}

func (c *progressCounter) worked(runs float64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.now.Work += runs
}

func (c *progressCounter) ended(status record.Status) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.now.add(status)
}
