package answer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/race"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

// mostNamed is how many configs or files a note names before it counts the rest.
const mostNamed = 3

// Notes returns all that is said below a table of leaders: how far the winner's value holds, and advice.
func Notes(ctx context.Context, r *database.Reader, s analysis.Standings) ([]string, error) {
	advice, err := s.Block.Advice(ctx, r)
	if err != nil {
		return nil, err
	}
	if s.Block.HasFront() {
		return append(frontNotes(s), Advice(advice)...), nil
	}
	files, err := winnersFiles(ctx, r, s.Leaders[0])
	if err != nil {
		return nil, err
	}
	notes := optimism(s.Block)
	if s.Confirmation != nil {
		notes = raceNotes(s)
	}
	notes = append(notes, checks(s.Block, s.Leaders[0])...)
	notes = append(notes, Advice(advice)...)
	return append(notes, files...), nil
}

// optimism warns that the best of many noisy values is too good, and says what to do about it.
func optimism(b *analysis.Block) []string {
	problem := b.LeadingProblems()[0]
	spec := analysis.SpecOf(problem)
	if spec == nil || b.Ranked < 2 || b.IsExact() {
		return nil
	}
	text := "The winner's value is optimistic, since the same runs chose it"
	command := "`" + words.Shell("sweep", "confirm", fromHere(problem.Path)) + "`"
	switch {
	case b.WeighsSeveral():
		text += ", and so is its margin to the limits."
	case !b.IsAsSearched(problem) || b.Seeds < len(spec.Seeds):
		text += "; a confirmation holds only for the ranking that the sweep file asks for."
	case b.IsOfFunction():
		text += "; Sweep.Confirm measures it on fresh seeds."
	case sweepfile.IsYAML(problem.Path):
		convert := words.Shell("sweep", "init", "--from", fromHere(problem.Path))
		text += "; `" + convert + "` writes the file as TOML, where seeds let `sweep confirm` measure it on fresh ones."
	case spec.CheckSeeded() != nil:
		text += "; with seeds in the file, " + command + " measures it on fresh ones."
	default:
		text += "; " + command + " measures it on fresh seeds."
	}
	return []string{text}
}

// fromHere shortens a path that lies within the current folder.
func fromHere(path string) string {
	here, _ := os.Getwd() // without one, the path stays as it is
	here, _ = filepath.EvalSymlinks(here)
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func raceNotes(s analysis.Standings) []string {
	var notes []string
	if e := s.Estimate(); e != nil {
		notes = append(notes, fmt.Sprintf("Confirmed%s: %s has %s %s on %d fresh seeds (95%% interval %s).",
			raceScope(s), Describe(s.Block, analysis.Winner), s.Block.Metric, Short(e.Mean), e.Seeds, interval(*e)))
	} else {
		notes = append(notes, "No winner is confirmed, so these values are optimistic: "+
			"the leaders failed on fresh seeds, and no config or run was left to measure another.")
	}
	if asGood := s.Judged(race.AsGood); len(asGood) > 0 {
		notes = append(notes, "Still as good: "+describeSome(s.Block, asGood)+".")
	}
	if failed := s.Judged(race.Failed); len(failed) > 0 {
		notes = append(notes, "Diverged or failed on a fresh seed: "+describeSome(s.Block, failed)+".")
	}
	return notes
}

// raceScope says which configs could enter the race, where the block has others too.
func raceScope(s analysis.Standings) string {
	problem := s.Confirmation.Problem
	switch {
	case len(s.Block.Problems) == 1:
		return ""
	case problem.Version > 1:
		return fmt.Sprintf(" within version %d of %s", problem.Version, problem.Sweep)
	}
	return " within the sweep " + problem.Sweep
}

func interval(e race.Estimate) string { return Short(e.Low) + " to " + Short(e.High) }

func describeSome(b *analysis.Block, configs []int) string {
	var described []string
	for _, i := range configs {
		described = append(described, Describe(b, i))
	}
	return nameSome(described, "; ")
}

func nameSome(names []string, separator string) string {
	if len(names) <= mostNamed {
		return strings.Join(names, separator)
	}
	rest := "and " + words.Number(len(names)-mostNamed) + " more"
	return strings.Join(names[:mostNamed], separator) + separator + rest
}

// winnersFiles says where the files are of the winner's first run that left any.
func winnersFiles(ctx context.Context, r *database.Reader, winner analysis.Entry) ([]string, error) {
	for _, run := range winner.Runs() {
		folder, paths, err := r.FilesOf(ctx, run)
		if err != nil {
			return nil, err
		}
		isHidden := func(path string) bool { return strings.HasPrefix(path, ".") }
		paths = slices.DeleteFunc(paths, isHidden)
		if len(paths) > 0 {
			const format = "The winner's files (run %d) are in %s: %s."
			return []string{fmt.Sprintf(format, run, fromHere(folder), nameSome(paths, ", "))}, nil
		}
	}
	return nil, nil
}
