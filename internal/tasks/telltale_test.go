package tasks

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/tasks/table"
)

func TestAColumnThatAloneTellsTheClassIsNamed(t *testing.T) {
	const count = 300
	letter := func(i int) string { return string(rune('a' + i)) }
	cases := []struct {
		name string
		cell func(class int, rng *rand.Rand) any
		want bool
	}{
		{name: "price", cell: func(class int, r *rand.Rand) any { return float64(class) + r.Float64() }, want: true},
		{name: "gift", cell: func(class int, r *rand.Rand) any { return class * (1 + r.IntN(50)) }, want: true},
		{name: "reason", cell: func(class int, r *rand.Rand) any { return letter(3*class + r.IntN(3)) }, want: true},
		{name: "size", cell: func(class int, r *rand.Rand) any { return float64(class) + 1.1*r.Float64() }},
		{name: "town", cell: func(class int, r *rand.Rand) any { return letter(2*class + r.IntN(3)) }},
	}
	orders := []func(row int) int{
		func(row int) int { return row % 2 },
		func(row int) int { return 2 * row / count },
	}
	for _, c := range cases {
		for _, classOf := range orders {
			rows := makeRows(count, func(i int, rng *rand.Rand) string {
				return fmt.Sprintf("%v,%v,%d", c.cell(classOf(i), rng), rng.Float64(), classOf(i))
			})
			said := strings.Join(loadRows(t, logistic, table.Options{}, c.name+",x,y", rows).Describe(), "\n")
			if strings.Contains(said, "follows from one column alone ("+c.name+")") != c.want {
				t.Errorf("%s: %s", c.name, said)
			}
		}
	}
}
