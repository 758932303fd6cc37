package sweepfile

import (
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/input"
)

// ParseTranslated is Parse for text that was made from a file in another format. Mistakes, also those that are found
// later, name the lines of that file: origins holds one for each line of the text.
func ParseTranslated(path, text string, origins []int) (*Spec, error) {
	spec, err := Parse(path, text)
	if err != nil {
		return nil, withOrigin(err, path, origins)
	}
	positions := spec.root.document.positions
	for key, at := range positions {
		at.line = origins[at.line-1]
		positions[key] = at
	}
	return spec, nil
}

func withOrigin(err error, path string, origins []int) error {
	number, mistake, _ := strings.Cut(strings.TrimPrefix(err.Error(), path+":"), ":")
	line, notANumber := strconv.Atoi(number)
	if notANumber != nil || line < 1 || line > len(origins) {
		return err
	}
	return input.Errorf("%s:%d:%s", path, origins[line-1], mistake)
}
