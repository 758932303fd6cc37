package tensorboard

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
)

// A stream is what one rank writes under one tag in one folder.
type stream struct {
	curves.Curve
	// again holds further evaluations after the training. They may be of other data or of another checkpoint.
	again curves.Curve

	axis  curves.Axis
	files map[*eventFile]bool
	// last and lastAgain are the latest points of the two curves.
	last, lastAgain point
	// moved is set once the step has been other than 0, which is what writers put when they are given none.
	moved bool
	// untrained is set if lastAgain is from a file that had shown no training yet.
	untrained bool
}

func (s *stream) add(p point) {
	if s.untrained && p.file == s.lastAgain.file && p.step > 0 { // it was the start of another training after all
		s.untrained = false
		s.axis.NewPhase(0)
		s.accept(s.lastAgain)
		s.lastAgain = point{}
	}
	repeatsStep := s.axis.At(p.step) && s.moved
	switch {
	case !s.axis.Passed(p.step):
	case repeatsStep && sameValue(p.value, s.last.value):
		return
	case repeatsStep && p.file == s.last.file:
		s.Distrust(fmt.Sprintf("%s has both %.6g and %.6g at step %d", p.tag, s.last.value, p.value, p.step))
	case s.isRival(p):
		s.Distrust(fmt.Sprintf("%s and %s both give %s at the same time", s.last.file.path, p.file.path, p.tag))
	case repeatsStep && s.isSameTraining(p):
		s.addAgain(p)
		return
	case s.onlyEvaluates(p):
		s.addAgain(p)
		s.untrained = true
		return
	default:
		s.axis.NewPhase(p.step)
	}
	s.accept(p)
}

// onlyEvaluates tells whether a point is a held-out score at step 0, in a new file that shows no training.
// A new Hugging Face Trainer that evaluates a trained model writes that.
func (s *stream) onlyEvaluates(p point) bool {
	return p.step == 0 && s.moved && p.file != s.last.file && !p.file.trains
}

func (s *stream) addAgain(p point) {
	s.again.Provenance = record.Provenance{Source: record.TensorBoard, Line: p.file.path}
	s.again.Add(int64(s.again.Len()), p.value, p.time)
	s.lastAgain = p
	s.untrained = false
}

func (s *stream) accept(p point) {
	s.Add(s.axis.Step(p.step), p.value, p.time)
	s.Line = p.file.path
	s.files[p.file] = true
	s.last = p
	s.moved = s.moved || p.step != 0
}

// isRival tells whether a point is from a file that is written alongside the last one, and not after it.
func (s *stream) isRival(p point) bool {
	if p.file == s.last.file {
		return false
	}
	keepsPace := p.file == s.lastAgain.file && p.step != s.lastAgain.step
	return s.files[p.file] || keepsPace || p.order < s.last.order
}

// isSameTraining tells a further evaluation from the next of several trainings that each log just once.
func (s *stream) isSameTraining(p point) bool {
	return filepath.Dir(p.file.path) == filepath.Dir(s.last.file.path) || len(s.files) < s.Len()
}

func sameValue(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// An origin tells apart the streams of one tag.
type origin struct {
	rank   int
	folder string
}

// A history is all the scalars of one start of a run, by tag.
type history map[string]map[origin]*stream

// add takes the points of any files, each file's in their order.
func (h history) add(points []point) {
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.order, b.order) })
	for _, p := range points {
		isPlaceholder := p.tag == "hp_metric" && p.value == -1 // Lightning's
		if !isPlaceholder && !curves.IsCounter(p.tag) {
			p.file.trains = p.file.trains || !objective.HeldOut(objective.SplitOf(p.tag))
			h.stream(p).add(p)
		}
	}
}

func (h history) stream(p point) *stream {
	if h[p.tag] == nil {
		h[p.tag] = map[origin]*stream{}
	}
	from := origin{rank: p.file.rank, folder: p.file.folder}
	if h[p.tag][from] == nil {
		s := &stream{files: map[*eventFile]bool{}}
		s.Source = record.TensorBoard
		h[p.tag][from] = s
	}
	return h[p.tag][from]
}

// distrust doubts the streams that a file has fed, or all streams if it is nil.
func (h history) distrust(file *eventFile, reason string) {
	for _, streams := range h {
		for _, s := range streams {
			if file == nil || s.files[file] {
				s.Distrust(reason)
			}
		}
	}
}

// names takes each tag from its lowest rank. Until the run is over, rank 0 may yet write it, so no other will do.
func (h history) names(over bool) curves.Names {
	names := curves.Names{}
	for _, tag := range slices.Sorted(maps.Keys(h)) {
		rank := math.MaxInt
		for from := range h[tag] {
			rank = min(rank, from.rank)
		}
		if rank != 0 && !over {
			continue
		}
		var streams []*stream
		for from, s := range h[tag] {
			if from.rank == rank {
				streams = append(streams, s)
			}
		}
		slices.SortFunc(streams, func(a, b *stream) int { return cmp.Compare(a.folder(), b.folder()) })
		nameStreams(names, tag, setEvaluationsApart(names, tag, streams))
	}
	return names
}

func (s *stream) folder() string { return s.last.file.folder }

// setEvaluationsApart names the streams that only evaluate what another has trained, and returns the rest.
// A new Hugging Face Trainer writes such a stream, and to a folder of its own.
func setEvaluationsApart(names curves.Names, tag string, streams []*stream) []*stream {
	if !slices.ContainsFunc(streams, func(s *stream) bool { return s.moved }) {
		return streams
	}
	var rest []*stream
	for i, s := range streams {
		if s.moved || s.last.file.trains {
			rest = append(rest, s)
			continue
		}
		// The number keeps it apart from the further evaluations of the trained stream itself.
		number := i - len(rest) + 1
		names.Set(fmt.Sprintf("%s_%d%s", tag, number, objective.AfterTraining), &s.Curve)
	}
	return rest
}

func nameStreams(names curves.Names, tag string, streams []*stream) {
	folders := make([]string, len(streams))
	for i, s := range streams {
		folders[i] = s.folder()
	}
	for i, qualifier := range qualifiers(folders) {
		name := tag
		if qualifier != "" {
			name = qualifier + "/" + tag
		}
		names.Set(name, &streams[i].Curve)
		if streams[i].again.Len() > 0 {
			names.Set(name+objective.AfterTraining, &streams[i].again)
		}
	}
}
