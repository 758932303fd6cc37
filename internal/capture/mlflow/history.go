package mlflow

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
)

// historyChunk is the number of points that are in memory at a time, however many a client asks for.
const historyChunk = 5000

// getHistory streams a metric's points. A page token is the step at which the page begins.
func (a *api) getHistory(w http.ResponseWriter, r *http.Request) error {
	q, err := readRequest(w, r)
	if err != nil {
		return err
	}
	var from int64 = math.MinInt64
	if q.PageToken != "" {
		from, err = strconv.ParseInt(q.PageToken, 10, 64)
		if err != nil {
			return invalid("%q is no page token", q.PageToken)
		}
	}
	wanted := math.MaxInt
	if q.MaxResults > 0 {
		wanted = int(q.MaxResults)
	}
	points, next, err := a.historyFrom(q, from, min(wanted, historyChunk))
	if err != nil {
		return err
	}

	w.Header().Set("Content-Type", "application/json")
	out := bufio.NewWriter(w)
	defer out.Flush()
	fmt.Fprint(out, `{"metrics":[`)
	for {
		writePoints(out, q.MetricKey, points)
		wanted -= len(points)
		if next == nil || wanted == 0 {
			break
		}
		points, next, err = a.historyFrom(q, next.step, min(wanted, historyChunk))
		if err != nil || len(points) == 0 || r.Context().Err() != nil {
			return nil // too late for an error, but JSON that breaks off cannot pass for a whole history
		}
		fmt.Fprint(out, ",")
	}
	fmt.Fprint(out, "]")
	if next != nil {
		fmt.Fprintf(out, `,"next_page_token":"%d"`, next.step)
	}
	fmt.Fprint(out, "}")
	return nil
}

// historyFrom returns up to n points, and the one after them if there is one.
func (a *api) historyFrom(q *request, from int64, n int) (points []point, next *point, err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	points, err = a.backend.history(q.RunID, q.MetricKey, from, n+1)
	points = slices.Clone(points) // they are written out after the lock is gone
	if len(points) > n {
		return points[:n], &points[n], err
	}
	return points, nil, err
}

func writePoints(out *bufio.Writer, key string, points []point) {
	encoder := json.NewEncoder(out)
	for i, p := range points {
		if i > 0 {
			fmt.Fprint(out, ",")
		}
		_ = encoder.Encode(p.wire(key)) // the client has gone
	}
}
