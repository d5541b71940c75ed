// Package heap spares a short-lived process most of its garbage collection and page faults.
package heap

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

var (
	owned atomic.Bool
	// phase guards roomy, which is true from Expand on.
	phase sync.Mutex
	roomy bool
)

// Own puts off the first collection from 4 MB to 24 MB, which most runs never reach.
// Only the command calls it: the Go API leaves the heap to the program that it is in.
func Own() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	owned.Store(true)
	const firstPercent = 600
	debug.SetGCPercent(firstPercent)
	settleAfterCollection(false)
}

// Expand lets an owned heap reach 64 MB uncollected. It takes about a millisecond, and only the first call counts.
func Expand() {
	if !owned.Swap(false) {
		return
	}
	phase.Lock()
	defer phase.Unlock()
	roomy = true
	const room = 64 << 20
	debug.SetGCPercent(-1)
	preferHugePages(room * 3 / 4)
	debug.SetMemoryLimit(room)
	settleAfterCollection(true)
}

// settleAfterCollection has the heap grow to three times what is in use, unless the phase has changed meanwhile.
func settleAfterCollection(inRoomy bool) {
	runtime.AddCleanup(new(*byte), func(percent int) {
		phase.Lock()
		defer phase.Unlock()
		if roomy == inRoomy {
			owned.Store(false)
			debug.SetGCPercent(percent)
			debug.SetMemoryLimit(math.MaxInt64)
		}
	}, 200)
}
