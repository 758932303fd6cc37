package table

// verdicts remembers what a slow test, such as a pattern, says of the cells of one column, which mostly repeat.
// The zero value is ready for use.
type verdicts struct{ byCell map[string]bool }

// judge returns the test's verdict on a cell. One verdicts serves one test.
func judge[T cellText](v *verdicts, cell T, test func(T) bool) bool {
	if verdict, ok := v.byCell[string(cell)]; ok {
		return verdict
	}
	verdict := test(cell)
	if v.byCell == nil {
		v.byCell = map[string]bool{}
	}
	if len(v.byCell) < MaxCategories {
		v.byCell[string(cell)] = verdict
	}
	return verdict
}
