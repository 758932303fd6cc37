package vec

// A panel is the part of a product that one kernel call computes: `groups` times `columns` registers
// of each row. The assembly reads the fields up to cColumn by their offsets.
type panel struct {
	a, b, c             []float32
	rows, depth, groups int

	// The distances in floats to the next row, the next register of a row, and the next step of the depth.
	aRow, aStep    int
	bColumn, bStep int
	cRow, cColumn  int

	columns   int
	laneWise  bool // a has a number for each lane, and not one for all
	continues bool // an earlier panel has begun these sums
}

// advanced returns a copy of the panel that starts so many floats further into each slice.
func (p *panel) advanced(a, b, c int) panel {
	moved := *p
	moved.a = p.a[a:]
	moved.b = p.b[b:]
	moved.c = p.c[c:]
	return moved
}

// checkBounds panics if a kernel with registers of this width would reach outside the slices.
func (p *panel) checkBounds(width int) {
	lastOfA := (p.rows-1)*p.aRow + (p.depth-1)*p.aStep
	if p.laneWise {
		lastOfA += width - 1
	}
	lastRegister := p.groups*p.columns - 1
	_ = p.a[lastOfA]
	_ = p.b[(p.depth-1)*p.bStep+lastRegister*p.bColumn+width-1]
	_ = p.c[(p.rows-1)*p.cRow+lastRegister*p.cColumn+width-1]
}

// portableWidth is the number of floats that the portable kernels treat as a register.
const portableWidth = 8

type portableRegister = [portableWidth]float32

func (p *panel) multiplyPortable(add bool) {
	for j := range p.groups {
		for i := range p.rows {
			c := (*portableRegister)(p.c[i*p.cRow+j*p.cColumn:])
			if !add {
				*c = portableRegister{}
			}
			p.sumPortable(c, p.a[i*p.aRow:], p.b[j*p.bColumn:])
		}
	}
}

// sumPortable keeps its sums in named variables, since the compiler holds no array in registers.
func (p *panel) sumPortable(c *portableRegister, a, b []float32) {
	c0 := c[0]
	c1 := c[1]
	c2 := c[2]
	c3 := c[3]
	c4 := c[4]
	c5 := c[5]
	c6 := c[6]
	c7 := c[7]
	aStep := p.aStep
	bStep := p.bStep
	i := 0
	j := 0
	if p.laneWise {
		for range p.depth {
			x := a[i : i+portableWidth : i+portableWidth]
			y := b[j : j+portableWidth : j+portableWidth]
			c0 += x[0] * y[0]
			c1 += x[1] * y[1]
			c2 += x[2] * y[2]
			c3 += x[3] * y[3]
			c4 += x[4] * y[4]
			c5 += x[5] * y[5]
			c6 += x[6] * y[6]
			c7 += x[7] * y[7]
			i += aStep
			j += bStep
		}
	} else {
		for range p.depth {
			x := a[i]
			y := b[j : j+portableWidth : j+portableWidth]
			c0 += x * y[0]
			c1 += x * y[1]
			c2 += x * y[2]
			c3 += x * y[3]
			c4 += x * y[4]
			c5 += x * y[5]
			c6 += x * y[6]
			c7 += x * y[7]
			i += aStep
			j += bStep
		}
	}
	*c = portableRegister{c0, c1, c2, c3, c4, c5, c6, c7}
}
