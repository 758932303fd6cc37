package main

// transpose emits a function that turns a register's width of rows of src into columns of dst, four floats at a time.
func (s instructionSet) transpose() {
	const block = 4 // rows and columns that four floats of each of four registers transpose
	s.begin("transposeStrip", "func(dst, src *float32, dstStep, srcStep, columns int)")
	dst := s.param("dst")
	dstStep := s.bytesParam("dstStep")
	columns := s.param("columns")
	rows, starts := s.strided(s.param("src"), s.bytesParam("srcStep"), s.width)

	s.label("block")
	// Register i gets four floats of row i, and then those of row i + 4 if it has room.
	var quads [block]value
	for i := range quads {
		var from []address
		for row := i; row < s.width; row += block {
			from = append(from, rows[row])
		}
		quads[i] = s.loadQuads(from)
	}
	for _, highFloats := range []bool{false, true} {
		first := s.interleave(quads[0], quads[1], interleaving{high: highFloats})
		second := s.interleave(quads[2], quads[3], interleaving{high: highFloats})
		for _, highPairs := range []bool{false, true} {
			column := s.interleave(first, second, interleaving{high: highPairs, pairs: true})
			s.store(address{base: dst}, column, nil)
			s.add(dst, dstStep)
		}
	}
	s.addToEach(starts, immediate(block*floatBytes))
	s.countDown(columns, block, "block")
	s.end()
}
