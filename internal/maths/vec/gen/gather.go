package main

// prefetchLines emits a function that asks for the cache lines of n floats.
func (s instructionSet) prefetchLines() {
	s.begin("prefetchLines", "func(floats *float32, n int)")
	floats := s.param("floats")
	size := s.bytesParam("n")
	lastFloat := s.copyOf(size)
	s.subtract(lastFloat, immediate(floatBytes))
	s.prefetch(address{base: floats, index: lastFloat})
	s.label("line")
	s.prefetch(address{base: floats})
	s.add(floats, immediate(lineBytes))
	s.countDown(size, lineBytes, "line")
	s.end()
}

// gather emits a function that copies chosen rows of whole cache lines. While it copies one it prefetches
// a later one, since the processor cannot guess where that lies.
func (s instructionSet) gather() {
	const (
		rowsAhead  = 12
		indexBytes = 4
	)
	s.begin("gatherLines", "func(dst, src *float32, rows *int32, n, step int)")
	dst := s.param("dst")
	src := s.param("src")
	rows := s.param("rows")
	n := s.param("n")
	step := s.bytesParam("step")
	distance := s.copyOf(immediate(rowsAhead * indexBytes))
	rowAt := func(index address) value {
		row := s.readInt32(index)
		s.multiply(row, step)
		s.add(row, src)
		return row
	}

	s.label("row")
	s.jumpIf(n, greater, immediate(rowsAhead), "find")
	s.move(distance, immediate(0)) // near the end there is no later row
	s.label("find")
	row := rowAt(address{base: rows})
	ahead := rowAt(address{base: rows, index: distance})
	left := s.copyOf(step)

	s.label("line")
	s.prefetch(address{base: ahead})
	for offset := 0; offset < lineBytes; offset += s.registerBytes() {
		floats := s.load(address{base: row, offset: offset}, nil)
		s.store(address{base: dst, offset: offset}, floats, nil)
	}
	s.addToEach([]value{dst, row, ahead}, immediate(lineBytes))
	s.countDown(left, lineBytes, "line")
	s.add(rows, immediate(indexBytes))
	s.countDown(n, 1, "row")
	s.end()
}

// spread emits a function that repeats each of n floats in all lanes.
func (s instructionSet) spread() {
	s.begin("spreadFloats", "func(dst, src *float32, n, lanes int)")
	dst := s.param("dst")
	src := s.param("src")
	n := s.param("n")
	lanes := s.param("lanes")

	s.label("row")
	floats := s.broadcast(address{base: src})
	left := s.copyOf(lanes)
	s.label("lanes")
	s.store(address{base: dst}, floats, nil)
	s.add(dst, immediate(s.registerBytes()))
	s.countDown(left, s.width, "lanes")
	s.add(src, immediate(floatBytes))
	s.countDown(n, 1, "row")
	s.end()
}
