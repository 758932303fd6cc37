package main

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

// This file has what the tests of docs/optimizers.md share. The claims are in optimizers_claims_test.go.

// A claim is a desk on which the manual's command for one example has run.
type claim struct {
	*desk
	example string // the text of its sweep file
}

// showClaim runs the manual's command that draws NAME.png.
func showClaim(t *testing.T, name string) *claim {
	t.Parallel()
	page, err := os.ReadFile("../../docs/optimizers.md")
	testkit.Check(t, err)
	match := regexp.MustCompile(`(?m)^sweep start (\S+) && .* -o ` + name + `\.png$`).FindStringSubmatch(string(page))
	if match == nil {
		t.Fatalf("the manual has no command that draws %s.png", name)
	}
	command := match[0]
	file := match[1]

	d := newDesk(t)
	d.env = []string{"SWEEP_DB=" + d.Path}
	testkit.Check(t, os.CopyFS(filepath.Join(d.folder, "examples"), os.DirFS("../../examples")))
	const folder = "examples/optimizers"
	d.exits(0, d.launch("sh", "-c", "cd "+folder+" && "+command))
	if picture := d.read(filepath.Join(folder, name+".png")); !strings.HasPrefix(picture, "\x89PNG") {
		t.Errorf("%s drew no picture", command)
	}
	return &claim{desk: d, example: d.read(filepath.Join(folder, file))}
}

// varied runs the example on another desk, with each old text replaced by the new one that follows it.
func (c *claim) varied(t *testing.T, oldAndNew ...string) *claim {
	text := c.example
	for i := 0; i < len(oldAndNew); i += 2 {
		c.expectContains(text, oldAndNew[i])
		text = strings.ReplaceAll(text, oldAndNew[i], oldAndNew[i+1])
	}
	d := newDesk(t, "varied.toml", text)
	d.sweep("start", "varied.toml")
	return &claim{desk: d, example: text}
}

// number returns the one value of a query.
func (d *desk) number(query string, args ...any) float64 {
	d.Helper()
	value, isNumber := d.Value("SELECT 1.0 * ("+query+")", args...).(float64)
	if !isNumber {
		d.Fatalf("%s gave no number for %v", query, args)
	}
	return value
}

// roundingTolerance is the most by which a number with two digits is off.
const roundingTolerance = 0.06

// expectAbout checks a number that the manual gives rounded.
func (d *desk) expectAbout(what string, got, want float64) {
	d.Helper()
	if !(math.Abs(got-want) <= roundingTolerance*math.Abs(want)) {
		d.Errorf("%s is %.4g, and the manual says %v", what, got, want)
	}
}

// expectEach checks the number that a query gives for each value of its one argument.
func (d *desk) expectEach(query string, want map[string]float64) {
	d.Helper()
	for argument, number := range want {
		d.expectAbout(query+" for "+argument, d.number(query, argument), number)
	}
}

// updateColumns returns each column of replay --updates.
func (d *desk) updateColumns(run int64) map[string][]float64 {
	d.Helper()
	text := d.exits(0, d.launch("sh", "-c",
		"sweep replay --updates --format csv "+strconv.FormatInt(run, 10)+" 2> verdict.txt"))
	d.expectContains(d.read("verdict.txt"), "matches its record to the bit")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	testkit.Check(d, err)
	columns := map[string][]float64{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			value, err := strconv.ParseFloat(row[i], 64)
			testkit.Check(d, err)
			columns[name] = append(columns[name], value)
		}
	}
	return columns
}

// lossesBySeed returns the loss of each update, for each run that meets the condition.
func (d *desk) lossesBySeed(condition string) [][]float64 {
	d.Helper()
	var losses [][]float64
	for _, row := range d.Rows("SELECT id FROM runs WHERE " + condition + " ORDER BY seed") {
		losses = append(losses, d.updateColumns(row[0].(int64))["loss"])
	}
	return losses
}
