package process

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// chunkSize is the capacity of a pipe on Linux.
	chunkSize = 64 << 10
	// drainWait is how long a pipe may stay open and empty after the last process has gone.
	drainWait = time.Second
	// drainLimit is more than a pipe can hold: what brings more after the sweep is still writing.
	drainLimit = 4 << 20
)

// output carries what a command prints to the writers of its Spec.
type output struct {
	// stdout and stderr are the command's ends. They are one pipe unless Spec.Stdout is set.
	stdout, stderr *os.File
	streams        []stream
	began          time.Time
	// heard is the time of the last output, since began.
	heard atomic.Int64
	// total counts the bytes delivered.
	total atomic.Int64
	// failed is closed when a writer fails.
	failed chan struct{}
	ended  chan struct{}

	mu     sync.Mutex
	err    error
	closed bool
}

type stream struct {
	from *os.File
	to   io.Writer
}

func openOutput(spec Spec) (*output, error) {
	o := &output{began: time.Now(), failed: make(chan struct{}), ended: make(chan struct{})}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o.stdout, o.stderr, o.streams = w, w, []stream{{r, spec.Output}}
	if spec.Stdout != nil {
		second, stdout, err := os.Pipe()
		if err != nil {
			r.Close()
			w.Close()
			return nil, err
		}
		o.stdout, o.streams = stdout, append(o.streams, stream{second, spec.Stdout})
	}
	return o, nil
}

// pump gives up our copies of the command's ends and starts reading.
func (o *output) pump() {
	o.stdout.Close()
	o.stderr.Close()
	var open atomic.Int32
	open.Store(int32(len(o.streams)))
	for _, s := range o.streams {
		go func() {
			chunk := make([]byte, chunkSize)
			for {
				n, err := s.from.Read(chunk)
				if n > 0 {
					o.deliver(s.to, chunk[:n])
				}
				if err != nil {
					break
				}
			}
			if open.Add(-1) == 0 {
				close(o.ended)
			}
		}()
	}
}

func (o *output) deliver(to io.Writer, chunk []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.heard.Store(int64(time.Since(o.began)))
	o.total.Add(int64(len(chunk)))
	if to == nil || o.err != nil || o.closed {
		return
	}
	if _, err := to.Write(chunk); err != nil {
		o.err = fmt.Errorf("keep the command's output: %w", err)
		close(o.failed)
	}
}

// silence returns the time since the last output, or since the start.
func (o *output) silence() time.Duration {
	return time.Since(o.began) - time.Duration(o.heard.Load())
}

// finish reads what is left, and reports whether something still held a pipe
// open. After it, no writer is called and err may be read.
func (o *output) finish() (held bool) {
	held = !o.drain()
	o.mu.Lock()
	o.closed = true
	o.mu.Unlock()
	for _, s := range o.streams {
		s.from.Close()
	}
	return held
}

// drain waits for the end of the output for as long as it makes progress, so that a slow writer loses nothing.
func (o *output) drain() bool {
	first := o.total.Load()
	for last := first; ; {
		select {
		case <-o.ended:
			return true
		case <-time.After(drainWait):
		}
		delivering := !o.mu.TryLock()
		if !delivering {
			o.mu.Unlock()
		}
		now := o.total.Load()
		if now == last && !delivering || now-first > drainLimit {
			return false
		}
		last = now
	}
}
