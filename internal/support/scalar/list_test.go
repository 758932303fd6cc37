package scalar

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAListSurvivesAnObject(t *testing.T) {
	simple := rapid.OneOf(
		rapid.StringOf(rapid.RuneFrom([]rune(`[],}"\aé`))).AsAny(),
		rapid.Float64Range(1e-9, 1e9).AsAny(),
		rapid.Just[any](Decimal(3)),
		rapid.Bool().AsAny(),
	)
	nested := rapid.Map(rapid.SliceOf(simple), func(items []any) any { return ListOf(items...) })
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.OneOf(simple, nested)).Draw(t, "items")
		list := ListOf(items...)
		var read []any
		for _, literal := range Fields(Object(AppendField(AppendField(nil, "a", list), "b", true))) {
			read = append(read, FromLiteral(literal))
		}
		if !slices.Equal(read, []any{list, true}) || !slices.Equal(list.Items(), items) {
			t.Fatalf("%s gives %v and %v", list, read, list.Items())
		}
	})
}

func TestListsAreOrderedByTheirItems(t *testing.T) {
	ordered := []any{5.0, "word", ListOf(8.0), ListOf(8.0, 4.0), ListOf(16.0)}
	if !slices.IsSortedFunc(ordered, Compare) {
		t.Error(slices.SortedFunc(slices.Values(ordered), Compare))
	}
}
