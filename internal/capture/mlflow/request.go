package mlflow

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxRequestBytes = 16 << 20

// A request holds the fields of every call that is answered.
type request struct {
	RunID          string   `json:"run_id"`
	RunUUID        string   `json:"run_uuid"`
	RunName        string   `json:"run_name"`
	SourceRunID    string   `json:"source_run_id"`
	ModelID        string   `json:"model_id"`
	ModelType      string   `json:"model_type"`
	ExperimentID   string   `json:"experiment_id"`
	ExperimentName string   `json:"experiment_name"`
	Name           string   `json:"name"`
	NewName        string   `json:"new_name"`
	Status         string   `json:"status"`
	StartTime      *integer `json:"start_time"`
	EndTime        *integer `json:"end_time"`

	ExperimentIDs []string        `json:"experiment_ids"`
	Filter        string          `json:"filter"`
	OrderBy       json.RawMessage `json:"order_by"` // text for runs and experiments, objects for models
	RunViewType   string          `json:"run_view_type"`
	ViewType      string          `json:"view_type"`
	MaxResults    integer         `json:"max_results"`
	PageToken     string          `json:"page_token"`

	Key       string          `json:"key"`
	MetricKey string          `json:"metric_key"`
	Value     json.RawMessage `json:"value"`
	Step      integer         `json:"step"`
	Timestamp *integer        `json:"timestamp"`
	Metrics   []wirePoint     `json:"metrics"`
	Params    []pair          `json:"params"`
	Tags      []pair          `json:"tags"`
}

func readRequest(w http.ResponseWriter, r *http.Request) (*request, error) {
	q := &request{}
	var err error
	if r.Method == http.MethodGet {
		err = q.readQuery(r)
	} else {
		err = json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(q)
	}
	if err != nil {
		return nil, invalid("the request is not valid, or above %d MiB: %v", maxRequestBytes>>20, err)
	}
	q.RunID = cmp.Or(q.RunID, q.RunUUID)
	q.ModelID = cmp.Or(r.PathValue("model"), q.ModelID)
	return q, nil
}

// readQuery takes the fields from the address, where they have the names that they would have in JSON.
func (q *request) readQuery(r *http.Request) error {
	fields := map[string]string{}
	for name, values := range r.URL.Query() {
		fields[name] = values[0]
	}
	text, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, q)
}

// pair returns the key and value of a call that sets one parameter or tag.
func (q *request) pair() pair {
	p := pair{Key: q.Key}
	if err := json.Unmarshal(q.Value, &p.Value); err != nil {
		p.Value = string(q.Value) // a number or truth value without quotes
	}
	return p
}

// A pair is a parameter or tag.
type pair struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func pairsOf(values map[string]string) []pair {
	pairs := []pair{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, pair{Key: key, Value: values[key]})
	}
	return pairs
}

// withPairs adds to a map, which may be nil.
func withPairs(values map[string]string, pairs ...pair) map[string]string {
	if values == nil {
		values = map[string]string{}
	}
	for _, p := range pairs {
		values[p.Key] = p.Value
	}
	return values
}

// A wirePoint is a point as clients send and read it.
type wirePoint struct {
	Key       string   `json:"key"`
	Value     *number  `json:"value"`
	Step      integer  `json:"step"`
	Timestamp *integer `json:"timestamp"`
	ModelID   string   `json:"model_id,omitempty"`
}

func (p point) wire(key string) wirePoint {
	return wirePoint{Key: key, Value: new(number(p.value)), Step: integer(p.step), Timestamp: new(integer(p.time))}
}

// Protocol buffers write 64-bit integers, and numbers that are not finite, in quotes.
type (
	integer int64
	number  float64
)

func (i *integer) UnmarshalJSON(text []byte) error {
	n, err := strconv.ParseInt(strings.Trim(string(text), `"`), 10, 64)
	*i = integer(n)
	return err
}

// orNow returns a time in Unix milliseconds, which is the present if the client gave none.
func (i *integer) orNow() int64 {
	if i == nil {
		return time.Now().UnixMilli()
	}
	return int64(*i)
}

func (n *number) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*n = number(x)
	return err
}

func (n number) MarshalJSON() ([]byte, error) {
	switch x := float64(n); {
	case math.IsNaN(x):
		return []byte(`"NaN"`), nil
	case math.IsInf(x, 1):
		return []byte(`"Infinity"`), nil
	case math.IsInf(x, -1):
		return []byte(`"-Infinity"`), nil
	default:
		return json.Marshal(x)
	}
}
