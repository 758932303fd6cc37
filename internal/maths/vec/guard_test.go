//go:build unix

package vec

import (
	"math"
	"math/rand/v2"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A kernel under test gets buffers that touch a guard region, where any read or write is a fault.
// One buffer cannot touch a guard at both ends, so each case runs twice.
const (
	guardBytes = 1 << 20
	roomBytes  = 2 << 20 // between two guards
)

// A guard hands out guarded buffers.
type guard struct {
	t     *testing.T
	rooms [][]byte
	used  int
	atEnd bool // buffers end at a guard region; otherwise they start at one
}

func (g *guard) nextRoom() []byte {
	if g.used == len(g.rooms) {
		memory, err := unix.Mmap(-1, 0, roomBytes+2*guardBytes, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
		if err != nil {
			g.t.Fatal(err)
		}
		g.t.Cleanup(func() { _ = unix.Munmap(memory) })
		room := memory[guardBytes : guardBytes+roomBytes]
		if err := unix.Mprotect(room, unix.PROT_READ|unix.PROT_WRITE); err != nil {
			g.t.Fatal(err)
		}
		g.rooms = append(g.rooms, room)
	}
	g.used++
	return g.rooms[g.used-1]
}

// guarded returns a copy of values that touches a guard region.
func guarded[T float32 | int32](g *guard, values []T) []T {
	room := unsafe.Slice((*T)(unsafe.Pointer(&g.nextRoom()[0])), roomBytes/floatBytes)
	if g.atEnd {
		room = room[len(room)-len(values):]
	}
	copy(room, values)
	return room[:len(values):len(values)]
}

// bothEnds runs a case with the guards before its buffers, and with them after. It returns a fault, or nil.
func (g *guard) bothEnds(run func()) (fault any) {
	previous := debug.SetPanicOnFault(true)
	defer debug.SetPanicOnFault(previous)
	defer func() { fault = recover() }()
	for _, atEnd := range []bool{false, true} {
		g.atEnd = atEnd
		g.used = 0
		run()
	}
	return nil
}

// check fails the test, with the case's name, if running it touches a guard or returns a difference.
func (g *guard) check(name string, run func() (got, want []float32), tolerance float64) {
	g.t.Helper()
	fault := g.bothEnds(func() {
		got, want := run()
		for i := range want {
			if !agree(got[i], want[i], tolerance) {
				g.t.Fatalf("%v, %s: float %d is %v, want %v", inUse, name, i, got[i], want[i])
			}
		}
	})
	if fault != nil {
		g.t.Fatalf("%v, %s: %v", inUse, name, fault)
	}
}

func agree(got, want float32, tolerance float64) bool {
	switch {
	case math.IsNaN(float64(want)):
		return math.IsNaN(float64(got))
	case math.IsInf(float64(want), 0):
		return got == want
	}
	return near(got, float64(want), tolerance)
}

// quarters draws multiples of 1/4 from -2 to 2. Sums of their products are exact, fused or not, and they often tie.
func quarters(rng *rand.Rand, n int) []float32 {
	floats := make([]float32, n)
	for i := range floats {
		floats[i] = float32(rng.IntN(17)-8) / 4
	}
	return floats
}

// onSet calls f with another kernel set in use.
func onSet(set Set, f func()) {
	previous := inUse
	defer func() { inUse = previous }()
	inUse = set
	f()
}

func TestGuardsCatchAStepOutside(t *testing.T) {
	g := &guard{t: t}
	for _, index := range []int{-1, 0, 4, 5} {
		fault := g.bothEnds(func() {
			floats := guarded(g, make([]float32, 5))
			*(*float32)(unsafe.Add(unsafe.Pointer(&floats[0]), index*floatBytes)) = 1
		})
		if outside := index < 0 || index >= 5; outside != (fault != nil) {
			t.Errorf("a write to float %d of 5 gave the fault %v", index, fault)
		}
	}
}
