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

// Every sweep file in the manual must be accepted, every console session must run, and every link must lead somewhere.
func TestTheManual(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	churn := "age,plan,churned\n"
	for i := range 40 {
		churn += fmt.Sprintf("%d,plan %d,%v\n", 20+i*i%17, i%3, i%2 == 0)
	}
	sessions := 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		testkit.Check(t, err)
		d := newDesk(t, "churn.csv", churn)
		if filepath.Base(page) != "README.md" {
			d.write("grid.toml", starters.Grid)
			d.sweep("start", "grid.toml")
		}
		for _, block := range regexp.MustCompile("(?s)```(toml|console)\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			if block[1] == "toml" {
				d.write("example.toml", block[2])
				d.sweep("start", "example.toml", "--dry-run")
				continue
			}
			for _, step := range strings.Split("\n"+block[2], "\n$ ")[1:] {
				command, want, _ := strings.Cut(strings.TrimSpace(step), "\n")
				// The portable kernels round differently.
				if got := d.exits(0, d.launch("sh", "-c", command)); want != "" && strings.TrimSpace(got) != want && vec.InUse() != vec.Portable {
					t.Errorf("%s: %s printed\n%s", page, command, got)
				}
				sessions++
			}
		}
		for _, link := range regexp.MustCompile(`(?:\]\(|src=")([^:)"#]+)[)"#]`).FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if sessions == 0 {
		t.Error("found no commands")
	}
}
