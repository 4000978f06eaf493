package limit

import (
	"os"
	"runtime/debug"
)

// softHeap leaves room within 512 MiB for SQLite's caches, which are outside Go's heap.
const softHeap = 256 << 20

// SetSoftHeap makes the garbage collector work harder as the process's heap nears a limit, unless GOMEMLIMIT sets
// another. Left alone, it would let garbage double the memory that a large request takes.
func SetSoftHeap() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softHeap)
	}
	// An operation keeps little alive while it goes through its entities, and by default would be collected every 4 MiB.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300)
	}
}
