package mlflow

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
)

// A query filters and sorts the items that it is offered.
type query[T any] struct {
	filter filter
	orders []order
	hits   []hit[T]
}

type order struct {
	field      field
	descending bool
}

// A hit is an item that matches, with the values that it is sorted by.
type hit[T any] struct {
	item T
	keys []any
}

// newQuery reads a request's filter and order. The further orders break ties.
func newQuery[T any](s schema, q *request, further ...string) (*query[T], error) {
	conditions, err := s.parseFilter(q.Filter)
	if err != nil {
		return nil, err
	}
	var clauses []string
	if q.OrderBy != nil && json.Unmarshal(q.OrderBy, &clauses) != nil {
		return nil, invalid("cannot order by %s", q.OrderBy)
	}
	result := &query[T]{filter: conditions}
	for _, clause := range append(clauses, further...) {
		match := orderPattern().FindStringSubmatch(clause)
		if match == nil {
			return nil, invalid("cannot order by %q", clause)
		}
		f, err := s.field(match[1], match[2])
		if err != nil {
			return nil, err
		}
		result.orders = append(result.orders, order{field: f, descending: strings.EqualFold(match[3], "desc")})
	}
	return result, nil
}

func (q *query[T]) offer(item T, fields searchable) {
	if !q.filter.matches(fields) {
		return
	}
	h := hit[T]{item: item}
	for _, o := range q.orders {
		h.keys = append(h.keys, fields(o.field))
	}
	q.hits = append(q.hits, h)
}

// results returns the matches in order. Among equals, the one that was offered last comes first.
func (q *query[T]) results() []T {
	slices.Reverse(q.hits)
	slices.SortStableFunc(q.hits, func(a, b hit[T]) int {
		for i, o := range q.orders {
			if sign := o.compare(a.keys[i], b.keys[i]); sign != 0 {
				return sign
			}
		}
		return 0
	})
	items := make([]T, len(q.hits))
	for i, h := range q.hits {
		items[i] = h.item
	}
	return items
}

func (o order) compare(a, b any) int {
	if tier(a) != ordinaryTier || tier(b) != ordinaryTier {
		return cmp.Compare(tier(a), tier(b))
	}
	if o.descending {
		return scalar.Compare(b, a)
	}
	return scalar.Compare(a, b)
}

// In either direction, NaN comes after the ordinary values, and a missing value last.
const (
	ordinaryTier = iota
	nanTier
	missingTier
)

func tier(value any) int {
	if value == nil {
		return missingTier
	}
	if x, ok := value.(float64); ok && math.IsNaN(x) {
		return nanTier
	}
	return ordinaryTier
}

const defaultPageSize = 1000

// pageOf returns the items that a request asks for, and an answer that holds the token for the rest.
func pageOf[T any](all []T, q *request) (page []T, answer object, err error) {
	from, err := strconv.Atoi(cmp.Or(q.PageToken, "0"))
	if err != nil || from < 0 || q.MaxResults < 0 {
		return nil, nil, invalid("%q is no page token, or max_results is negative", q.PageToken)
	}
	rest := all[min(from, len(all)):]
	size := cmp.Or(int(q.MaxResults), defaultPageSize)
	if len(rest) <= size {
		return rest, object{}, nil
	}
	return rest[:size], object{"next_page_token": strconv.Itoa(from + size)}, nil
}

// fieldsOf makes an item searchable by its attributes, parameters and tags.
func fieldsOf(attributes object, params, tags map[string]string) searchable {
	texts := map[string]map[string]string{paramField: params, tagField: tags}
	return func(f field) any {
		if text, ok := texts[f.kind][f.name]; ok {
			return text
		}
		if f.kind != attributeField {
			return nil
		}
		if n, ok := attributes[f.name].(int64); ok {
			return float64(n)
		}
		return attributes[f.name]
	}
}

// isInView reports whether a search's view type includes an item.
func isInView(viewType string, deleted bool) bool {
	return viewType == "ALL" || deleted == (viewType == "DELETED_ONLY")
}
