package arrange

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A unit is a group, or a row that stands alone. It goes to one side of a split.
type unit struct {
	group int32
	rows  int32
	time  float64 // of its latest row
}

// units takes sorted rows that make up whole groups.
func (a *Arrangement) units(rows []int32) []unit {
	var units []unit
	places := make([]int32, rows[len(rows)-1]+1) // in units, by group
	for _, row := range rows {
		group := a.groupOf(row)
		if group == row {
			places[group] = int32(len(units))
			units = append(units, unit{group: group})
		}
		u := &units[places[group]]
		if a.Times != nil && (u.rows == 0 || cmp.Less(u.time, a.Times[row])) {
			u.time = a.Times[row]
		}
		u.rows++
	}
	return units
}

// latest returns the last units, with as near the wanted rows as it can without parting equal times.
// It returns at least one time's units, and never all.
func latest(units []unit, wanted float64) []unit {
	slices.SortFunc(units, func(a, b unit) int { return cmp.Compare(b.time, a.time) })
	var taken, takenRows, pendingRows int
	for i := 1; i < len(units); i++ {
		pendingRows += int(units[i-1].rows)
		if cmp.Compare(units[i].time, units[i-1].time) == 0 {
			continue
		}
		if taken > 0 && !comesNearer(takenRows, pendingRows, wanted) {
			break
		}
		taken = i
		takenRows += pendingRows
		pendingRows = 0
	}
	return units[:taken]
}

// comesNearer reports whether more rows bring the count nearer to what is wanted.
func comesNearer(count, more int, wanted float64) bool {
	return float64(count)+float64(more)/2 <= wanted
}

// A stratum is the units whose first rows have one class.
type stratum struct {
	units, rows, takenRows int
}

// isDwarfedBy reports whether a unit is far larger than both the wanted rows and the other units. It would be most of
// what is scored, and leave much less to train on.
func (s *stratum) isDwarfedBy(size int, wanted float64) bool {
	const timesWanted = 1.5
	return float64(size) > timesWanted*wanted && size*s.units > 2*s.rows
}

// draw returns random units with about a share of each stratum's rows: at least one unit, and never a whole stratum.
func draw(units []unit, share float64, classOf func(int32) int, rng *rand.Rand) []unit {
	rng.Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	var strata []stratum
	rows := 0
	for _, u := range units {
		rows += int(u.rows)
		class := classOf(u.group)
		for len(strata) <= class {
			strata = append(strata, stratum{})
		}
		strata[class].units++
		strata[class].rows += int(u.rows)
	}

	var chosen []unit
	for _, u := range units {
		s := &strata[classOf(u.group)]
		size := int(u.rows)
		wanted := share * float64(s.rows)
		if s.isDwarfedBy(size, wanted) {
			continue
		}
		// Short of that, a unit's own size must not count against it, or the large ones would never be validated on.
		typicalSize := min(size, rows/len(units)+1)
		if comesNearer(s.takenRows, typicalSize, wanted) && s.takenRows+size < s.rows {
			chosen = append(chosen, u)
			s.takenRows += size
		}
	}
	if chosen == nil && len(units) > 1 {
		return units[:1]
	}
	return chosen
}
