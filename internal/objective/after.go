package objective

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// doubtAfterTraining returns "" unless a logged series ends on a value that the output shows to be of an evaluation
// after training. Some libraries log that under the validation's name, although it may be of test data.
func doubtAfterTraining(logged record.Stats, summary record.Summary) string {
	if !logged.Source.Outranks(record.Output) {
		return ""
	}
	for _, printed := range summary {
		name, isAfter := strings.CutSuffix(printed.Name, AfterTraining)
		if !isAfter || printed.Source != record.Output || !roundsTo(logged.Last.Value, printed.Last.Value) {
			continue
		}
		if Quantity(name) == Quantity(logged.Name) || Alias(name) == logged.Name {
			return fmt.Sprintf("the last %s from %s is of an evaluation after training: %s; "+
				`log that under another name, or set capture = ["output"]`,
				logged.Name, logged.Source, scalar.Literal(printed.Line))
		}
	}
	return ""
}

// roundsTo reports whether an exact value is a printed one, to the decimals that this has.
func roundsTo(exact, printed float64) bool {
	_, decimals, _ := strings.Cut(strconv.FormatFloat(printed, 'f', -1, 64), ".")
	const fewestDecimals = 3 // 0.5 may have been printed as 0.500
	return math.Abs(exact-printed) <= math.Pow10(-max(len(decimals), fewestDecimals))/2
}
