package heap

import (
	"runtime"
	"syscall"
)

// preferHugePages has the next bytes of the heap served in pages of 2 MB. Go never asks for them,
// and touching 4 KB pages for the first time is a tenth of a large run. The advice outlives the
// slice, which the collection hands back untouched.
func preferHugePages(bytes int) {
	_ = syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) // a kernel without them refuses
	runtime.GC()
}
