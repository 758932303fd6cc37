package curves

// An Axis turns a program's count, which may begin again, into steps that go on. The zero value is ready.
type Axis struct {
	started bool
	count   int64 // the latest
	stride  int64 // by how much it rose
	offset  int64
}

// Passed tells whether the count has been at or beyond this value.
func (a *Axis) Passed(count int64) bool { return a.started && count <= a.count }

// At tells whether this is the latest count.
func (a *Axis) At(count int64) bool { return a.started && count == a.count }

// NewPhase begins again at count. Counts of 0, 1, 0, 1 become steps 0 to 3, and 10, 20, 10, 20 become 10 to 40.
func (a *Axis) NewPhase(count int64) {
	next := a.count + a.offset + max(1, min(count, a.stride))
	a.offset = next - count
	a.count = count
}

// Step moves to a count within the phase, and returns its step.
func (a *Axis) Step(count int64) int64 {
	if count > a.count {
		a.stride = count - a.count
	}
	a.started = true
	a.count = count
	return count + a.offset
}
