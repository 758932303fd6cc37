package web

// A pager is one page of a list.
type pager struct {
	From, To, Total int    // the first two count from 1
	Previous, Next  string // changes of the address, or ""

	offset int
}

// pager takes the name in the address that counts the pages. A page past the end is the last one.
func (v *visit) pager(name string, total, size int) pager {
	last := max((total+size-1)/size, 1)
	number := min(max(v.count(name), 1), last)
	offset := (number - 1) * size
	p := pager{From: min(offset+1, total), To: min(offset+size, total), Total: total, offset: offset}
	if number > 1 {
		p.Previous = change(name, number-1)
	}
	if number < last {
		p.Next = change(name, number+1)
	}
	return p
}
