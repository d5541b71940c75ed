package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// collectLate puts off the first garbage collection from 4 MB to 24 MB, which most
// runs never reach. The Go API leaves that choice to the program that calls it.
func collectLate() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const first, later = 600, 200
	debug.SetGCPercent(first)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, later)
}
