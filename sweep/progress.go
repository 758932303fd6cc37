package sweep

import "sync"

// Progress counts the runs that the sweep file describes.
type Progress struct {
	Total   int // 0 until the runs are planned
	Earlier int // finished before this start
	// Completed, Diverged, Pruned and Failed include the earlier runs.
	Completed, Diverged, Pruned, Failed int
	// Work is the number of runs done since this start, with the finished share of those under way.
	Work float64
}

// Done is the number of finished runs.
func (p Progress) Done() int { return p.Completed + p.Diverged + p.Pruned + p.Failed }

type progress struct {
	mutex sync.Mutex
	now   Progress
}

// Progress may be called while the sweep runs.
func (s *Sweep) Progress() Progress {
	s.progress.mutex.Lock()
	defer s.progress.mutex.Unlock()
	return s.progress.now
}

func (p *progress) change(f func(*Progress)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	f(&p.now)
}

func (p *progress) add(work float64)    { p.change(func(now *Progress) { now.Work += work }) }
func (p *progress) ended(status Status) { p.change(func(now *Progress) { now.count(status) }) }

func (p *Progress) count(status Status) {
	switch status {
	case Completed:
		p.Completed++
	case Diverged:
		p.Diverged++
	case Pruned:
		p.Pruned++
	case Failed:
		p.Failed++
	}
}
