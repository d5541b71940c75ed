package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

// collectLate spares a short-lived process most garbage collection. The Go API leaves that choice to the program that calls it.
func collectLate() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstPercent, smallRun = 600, 20 * time.Millisecond
	debug.SetGCPercent(firstPercent) // the first collection comes at 24 MB, not 4
	time.AfterFunc(smallRun, makeRoom)
}

// makeRoom lets the heap reach 64 MB uncollected, and from then on three times what is in use.
func makeRoom() {
	const room, laterPercent = 64 << 20, 200
	debug.SetGCPercent(-1)
	preferHugePages(room * 3 / 4)
	debug.SetMemoryLimit(room)
	runtime.AddCleanup(new(*byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, laterPercent)
}
