package mlflow

import (
	"cmp"
	"encoding/json"
	"math"
	"net/http"
	"strconv"
	"strings"
)

const maxRequestBytes = 16 << 20

// A request holds the fields of every call that is answered.
type request struct {
	RunID          string   `json:"run_id"`
	RunUUID        string   `json:"run_uuid"`
	SourceRunID    string   `json:"source_run_id"`
	RunName        string   `json:"run_name"`
	ExperimentID   string   `json:"experiment_id"`
	ExperimentIDs  []string `json:"experiment_ids"`
	ExperimentName string   `json:"experiment_name"`
	Name, Status   string
	Filter, Path   string
	OrderBy        []string `json:"order_by"`
	MaxResults     integer  `json:"max_results"`
	PageToken      string   `json:"page_token"`
	MetricKey      string   `json:"metric_key"`

	Key     string
	Value   json.RawMessage
	Step    integer
	Metrics []point
	Params  []keyValue
	Tags    []keyValue

	modelID string
}

type keyValue struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

type point struct {
	Key       string  `json:"key"`
	Value     number  `json:"value"`
	Step      integer `json:"step"`
	Timestamp integer `json:"timestamp"`
}

// Protocol buffers write 64-bit integers and numbers that are not finite in quotes.
type (
	integer int64
	number  float64
)

func (i *integer) UnmarshalJSON(text []byte) error {
	n, err := strconv.ParseInt(strings.Trim(string(text), `"`), 10, 64)
	*i = integer(n)
	return err
}

func (n *number) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*n = number(x)
	return err
}

func (n number) MarshalJSON() ([]byte, error) {
	x := float64(n)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return json.Marshal(strings.Replace(strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "+"), "Inf", "Infinity", 1))
	}
	return json.Marshal(x)
}

func readRequest(w http.ResponseWriter, r *http.Request) (*request, error) {
	query := r.URL.Query()
	q := &request{
		RunID: query.Get("run_id"), RunUUID: query.Get("run_uuid"), ExperimentID: query.Get("experiment_id"),
		ExperimentName: query.Get("experiment_name"), MetricKey: query.Get("metric_key"), Path: query.Get("path"), modelID: r.PathValue("model"),
	}
	if r.Method != http.MethodGet {
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(q); err != nil {
			return nil, invalid("the request is not valid JSON of at most %d MiB: %v", maxRequestBytes>>20, err)
		}
	}
	q.RunID = cmp.Or(q.RunID, q.RunUUID)
	return q, nil
}

func parseID(kind, text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, notFound("there is no %s %q", kind, text)
	}
	return id, nil
}

func idText(id int64) string { return strconv.FormatInt(id, 10) }
