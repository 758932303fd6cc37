package output

import (
	"bufio"
	"encoding/json"
	"strconv"

	"github.com/sweep/sweep/internal/support/scalar"
)

// A jsonWriter writes an array of objects, one to a line.
type jsonWriter struct {
	out     *bufio.Writer
	keys    []string // quoted, with their colons
	hasRows bool
}

// Columns numbers repeated names, as in a, a:2, since a JSON reader would keep only the last.
func (w *jsonWriter) Columns(names []string) error {
	taken := map[string]bool{}
	for _, name := range names {
		key := name
		for n := 2; taken[key]; n++ {
			key = name + ":" + strconv.Itoa(n)
		}
		taken[key] = true
		w.keys = append(w.keys, quote(key)+":")
	}
	return nil
}

func (w *jsonWriter) Row(cells []any) error {
	line := w.out.AvailableBuffer()
	if w.hasRows {
		line = append(line, ",\n{"...)
	} else {
		line = append(line, "[\n{"...)
	}
	w.hasRows = true
	for i, cell := range cells {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(line, w.keys[i]...)
		line = append(line, jsonValue(cell)...)
	}
	line = append(line, '}')
	_, err := w.out.Write(line)
	return err
}

func (w *jsonWriter) Close() error {
	ending := "[]\n"
	if w.hasRows {
		ending = "\n]\n"
	}
	if _, err := w.out.WriteString(ending); err != nil {
		return err
	}
	return w.out.Flush()
}

func jsonValue(cell any) string {
	switch value := cell.(type) {
	case nil:
		return "null"
	case string, []byte, Numeral:
		return quote(Text(cell))
	case float64:
		if !scalar.Finite(value) {
			return "null"
		}
	}
	return Text(cell)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}
