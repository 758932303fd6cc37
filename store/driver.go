//go:build cgo

package store

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"
	"gonum.org/v1/gonum/stat"
)

func codeOf(err error) resultCode {
	failure, _ := errors.AsType[sqlite3.Error](err)
	return resultCode(failure.Code)
}

const (
	maxValueBytes   = 64 << 20
	sqliteRecursive = 33 // an authorizer's action that the driver has no name for
)

var describingPragmas = []string{"table_info", "table_xinfo", "table_list", "index_list", "index_info", "integrity_check", "quick_check"}

// restrict lets a connection only read, and adds the functions that the driver leaves out by default.
// Read-only mode alone would still let ATTACH and VACUUM INTO write files.
func restrict(raw any) error {
	c := raw.(*sqlite3.SQLiteConn)
	c.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, maxValueBytes)
	c.RegisterAuthorizer(func(action int, first, second, _ string) int {
		switch {
		case action == sqlite3.SQLITE_SELECT, action == sqlite3.SQLITE_READ, action == sqliteRecursive,
			action == sqlite3.SQLITE_FUNCTION && second != "load_extension" && second != "fts3_tokenizer",
			action == sqlite3.SQLITE_UPDATE && first == "sqlite_master", // asked when json_each is first used
			action == sqlite3.SQLITE_PRAGMA && slices.Contains(describingPragmas, strings.ToLower(first)),
			action == sqlite3.SQLITE_PRAGMA && second == "" && (first == "journal_mode" || first == "user_version"):
			return sqlite3.SQLITE_OK
		}
		return sqlite3.SQLITE_DENY
	})
	power := func(x, y any) float64 {
		if math.IsNaN(numberOf(x)) || math.IsNaN(numberOf(y)) { // math.Pow would make 1 of NULL to the power 0
			return math.NaN()
		}
		return math.Pow(numberOf(x), numberOf(y))
	}
	err := errors.Join(
		c.RegisterFunc("pow", power, true),
		c.RegisterAggregator("median", func() *sample { return &sample{summary: median} }, true),
		c.RegisterAggregator("stddev", func() *sample { return &sample{summary: func(xs []float64) float64 { return stat.StdDev(xs, nil) }} }, true),
	)
	for name, f := range map[string]func(float64) float64{"sqrt": math.Sqrt, "ln": math.Log, "log10": log10, "exp": math.Exp, "floor": math.Floor, "ceil": math.Ceil} {
		err = errors.Join(err, c.RegisterFunc(name, func(x any) float64 { return f(numberOf(x)) }, true)) // NaN becomes NULL
	}
	return err
}

// log10 is exact at powers of ten, where math.Log10(1000) is just under 3 and would floor to 2.
func log10(x float64) float64 {
	if power := math.Round(math.Log10(x)); math.Pow10(int(power)) == x {
		return power
	}
	return math.Log10(x)
}

// A sample gathers an aggregate's numbers.
type sample struct {
	values  []float64
	summary func([]float64) float64
}

func (s *sample) Step(value any) {
	if x := numberOf(value); !math.IsNaN(x) {
		s.values = append(s.values, x)
	}
}

func (s *sample) Done() float64 {
	if len(s.values) == 0 {
		return math.NaN()
	}
	return s.summary(s.values)
}

func median(xs []float64) float64 {
	slices.Sort(xs)
	return (xs[(len(xs)-1)/2] + xs[len(xs)/2]) / 2
}
