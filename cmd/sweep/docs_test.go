package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	starters "github.com/sweep/sweep/examples"
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/support/testkit"
)

var (
	manualBlock = regexp.MustCompile("(?s)```(toml|console)\n(.*?)```")
	localLink   = regexp.MustCompile(`(?:\]\(|src=")([^:)"#]+)[)"#]`)
)

// In the manual every sweep file must be accepted, every console command must run, and every link must lead somewhere.
func TestTheManual(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	testkit.Check(t, err)
	commands := 0
	for _, path := range append(pages, "../../README.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			testkit.Check(t, err)
			commands += runManualBlocks(readersDesk(t, path), string(text))
			checkLinks(t, filepath.Dir(path), string(text))
		})
	}
	if commands == 0 {
		t.Error("found no commands")
	}
}

// readersDesk has what a page assumes: a table of data and, after the README, the first sweep's results.
func readersDesk(t *testing.T, pagePath string) *desk {
	churn := "age,plan,churned\n"
	for i := range 40 {
		churn += fmt.Sprintf("%d,plan %d,%v\n", 20+i*i%17, i%3, i%2 == 0)
	}
	d := newDesk(t, "churn.csv", churn)
	if filepath.Base(pagePath) != "README.md" {
		d.write("grid.toml", starters.Grid)
		d.sweep("start", "grid.toml")
	}
	return d
}

// runManualBlocks tries a page's sweep files and console commands, and returns the number of commands.
func runManualBlocks(d *desk, text string) int {
	commands := 0
	for _, match := range manualBlock.FindAllStringSubmatch(text, -1) {
		language := match[1]
		block := match[2]
		if language == "toml" {
			d.write("example.toml", block)
			d.sweep("start", "example.toml", "--dry-run")
			continue
		}
		for _, step := range strings.Split("\n"+block, "\n$ ")[1:] {
			runConsoleStep(d, step)
			commands++
		}
	}
	return commands
}

// runConsoleStep runs the command on the first line. The other lines, if any, are what it must print.
func runConsoleStep(d *desk, step string) {
	command, want, _ := strings.Cut(strings.TrimSpace(step), "\n")
	got := d.exits(0, d.launch("sh", "-c", command))
	if want == "" || vec.InUse() == vec.Portable { // the portable kernels round differently
		return
	}
	if strings.TrimSpace(got) != want {
		d.Errorf("%s printed\n%s", command, got)
	}
}

func checkLinks(t *testing.T, folder, text string) {
	for _, match := range localLink.FindAllStringSubmatch(text, -1) {
		if _, err := os.Stat(filepath.Join(folder, match[1])); err != nil {
			t.Error(err)
		}
	}
}
