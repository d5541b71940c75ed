package code

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
)

// parseAhead starts on one side of a file while the caller reads the other, if a core is idle.
func (r *reader) parseAhead(unit *eval.Unit) {
	if !r.idleCores {
		return
	}
	go func() {
		defer func() { _ = recover() }() // the caller meets the same failure, and reports it
		_, _ = unit.Tree()
	}()
}

// parseBoth gets the two sides of a file ready: side by side if a core is idle, or else the second from the first.
func (r *reader) parseBoth(before, after *eval.Unit) {
	if r.idleCores || r.Thorough {
		r.parseAhead(after)
		return
	}
	var pair syntax.Pair
	defer pair.Close()
	_, _ = before.TreeIn(&pair) // each unit keeps its result
	_, _ = after.TreeIn(&pair)
}

// inParallel maps items on every core, and keeps their order. A few long-lived
// goroutines are cheaper than one an item, since each must grow its stack.
func inParallel[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			results[i] = do(items[i])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return results
}
