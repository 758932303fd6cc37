// Package wandbfile translates a sweep file of Weights & Biases into one of ours.
package wandbfile

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

// Load reads a W&B sweep file. The spec's Text is TOML. trials replaces run_cap unless it is 0.
// The notes say where the sweep will differ from W&B's.
func Load(path string, trials int) (spec *sweepfile.Spec, notes []string, err error) {
	text, err := read(path)
	if err != nil {
		return nil, nil, input.Error{Err: err}
	}
	root, err := readDocument(path, text)
	if err != nil {
		return nil, nil, err
	}
	t := &translator{root: root}
	t.translate(trials)
	if root.document.err != nil {
		return nil, nil, root.document.err
	}
	spec, err = sweepfile.ParseTranslated(path, strings.Join(t.lines, "\n")+"\n", t.origins)
	return spec, t.notes, err
}

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, sweepfile.MaxFileBytes+1))
	if len(text) > sweepfile.MaxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, sweepfile.MaxFileBytes>>20)
	}
	return text, err
}

// A translator writes TOML, and remembers the line of the YAML that each of its lines came from.
type translator struct {
	root    *node
	isGrid  bool
	lines   []string
	origins []int
	notes   []string
}

func (t *translator) write(origin *node, lines ...string) {
	for _, line := range lines {
		t.lines = append(t.lines, line)
		t.origins = append(t.origins, origin.line)
	}
}

func (t *translator) notef(origin *node, format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf("%s:%d: ", origin.document.path, origin.line)+fmt.Sprintf(format, args...))
}

var (
	usedKeys = []string{"program", "method", "parameters", "metric", "command", "name", "run_cap", "early_terminate"}
	// ignoredKeys only tell W&B where to file the runs.
	ignoredKeys = []string{"project", "entity", "description", "apiVersion", "kind"}
	serviceKeys = []string{"controller", "scheduler", "job", "image_uri"}
)

func (t *translator) translate(trials int) {
	root := t.root
	for _, key := range serviceKeys {
		root.refuse(key, "it needs W&B's own services")
	}
	root.refuse("metrics", "name one metric")
	root.allow(slices.Concat(usedKeys, ignoredKeys)...)
	method := root.get("method")
	if known := []string{sweepfile.Grid, "random", "bayes"}; !slices.Contains(known, method.text()) {
		method.failf("%w", words.Unknown("method", method.text(), known))
	}
	t.isGrid = method.text() == sweepfile.Grid
	parameters := t.readParameters(root.get("parameters"), "")

	file := filepath.Base(root.document.path)
	name := cmp.Or(strings.TrimSpace(root.get("name").text()), strings.TrimSuffix(file, filepath.Ext(file)))
	t.write(root.get("name"), "name = "+scalar.Literal(name))
	t.writeCommand(parameters)
	t.writeFlatNames(parameters)
	t.writeMetric(root.get("metric"))
	t.writeSearch(trials, leaves(parameters))
	t.write(root.get("parameters"), "", "[params]")
	for _, p := range leaves(parameters) {
		t.write(p.node, sweepfile.KeyText(p.name)+" = "+p.axis)
	}
	t.writePrune(root.get("early_terminate"))
}

// writeFlatNames keeps a name that is written with dots as one key of wandb.config, as W&B does.
func (t *translator) writeFlatNames(parameters []*parameter) {
	var flat []string
	for _, p := range parameters {
		if p.nested == nil && strings.Contains(p.name, ".") {
			flat = append(flat, p.name)
		}
	}
	if flat != nil {
		t.write(t.root.get("parameters"), "env.SWEEP_WANDB_FLAT = "+scalar.Literal(strings.Join(flat, ",")))
	}
}

func (t *translator) writeSearch(trials int, parameters []*parameter) {
	method := t.root.get("method")
	runCap := t.root.get("run_cap")
	limit := float64(trials)
	if trials == 0 {
		limit = runCap.numberOr(math.Inf(1))
	}
	gridSize := 1.0
	for _, p := range parameters {
		gridSize *= p.size
	}
	name := method.text()
	switch {
	case t.isGrid && gridSize <= limit:
		t.write(method, "method = "+scalar.Literal(name))
		return
	case t.isGrid:
		name = "random"
		t.notef(runCap, "only %s of the grid's %s configs may run, so they are chosen at random",
			scalar.Literal(limit), scalar.Literal(gridSize))
	case math.IsInf(limit, 1):
		method.failf("a %s search never ends without run_cap; add that, or pass --trials", name)
	}
	t.write(method, "method = "+scalar.Literal(name))
	t.write(runCap, "trials = "+scalar.Literal(limit))
}

func (t *translator) writeMetric(metric *node) {
	if metric.isNull() {
		return
	}
	metric.refuse("target", "a sweep does not stop at a value; remove the line")
	metric.allow("name", "goal", "target", "impute", "impute_while_running")
	if metric.get("impute").text() != "worst" {
		metric.refuse("impute", "a run that fails counts as the worst")
	}
	if !strings.EqualFold(metric.get("impute_while_running").text(), "false") {
		metric.refuse("impute_while_running", "a run counts once it has ended")
	}
	name := metric.get("name")
	if name.text() == "" {
		name.failf("metric needs a name")
	}
	goal := metric.get("goal")
	if goal.isNull() && objective.GoalOf(name.text()) == objective.Maximize {
		name.failf("W&B would minimize %s, since it has no goal; add goal: maximize, or goal: minimize", name.text())
	}
	t.write(name, "metric = "+scalar.Literal(name.text()))
	t.write(goal, "goal = "+scalar.Literal(cmp.Or(goal.text(), string(objective.Minimize))))
}

const defaultEta = 3

func (t *translator) writePrune(rule *node) {
	if rule.isNull() {
		return
	}
	if kind := rule.get("type"); kind.text() != "hyperband" {
		kind.failf("early_terminate is supported with type: hyperband, and not with %q", kind.text())
	}
	rule.allow("type", "min_iter", "max_iter", "s", "eta", "strict")
	if isStrict, isSet := rule.get("strict").truth(); isSet && !isStrict {
		t.notef(rule.get("strict"), "strict: false has no effect; a run is judged by its value at each check")
	}
	eta := rule.get("eta").numberOr(defaultEta)
	t.write(rule, "", "[prune]")
	t.write(rule, "first = "+scalar.Literal(t.firstCheck(rule, eta)))
	t.write(rule.get("eta"), "eta = "+scalar.Literal(eta))
}

// firstCheck returns the number of reports after which runs are first compared.
func (t *translator) firstCheck(rule *node, eta float64) float64 {
	if !rule.has("max_iter") || !rule.has("s") {
		if !rule.has("min_iter") {
			rule.failf("early_terminate needs min_iter, or max_iter with s")
		}
		return rule.get("min_iter").number()
	}
	first := rule.get("max_iter").number()
	for checks := rule.get("s").number(); checks >= 1 && eta >= 2 && first/eta >= 1; checks-- {
		first /= eta
	}
	first = math.Floor(first)
	t.notef(rule, "runs are compared after %s, %s and so on reports of the metric, also from max_iter on",
		scalar.Literal(first), scalar.Literal(first*eta))
	return first
}
