package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// eraseLine returns to the start of a terminal's line and clears it.
const eraseLine = "\r\x1b[K"

// Progress shows gates as they run: on a terminal as one line that is redrawn
// and finally erased, in a pipe as a plain line for each start and end.
type Progress struct {
	w       io.Writer
	columns int

	mu      sync.Mutex
	running []started
	done    []string
	redraw  *time.Timer
}

type started struct {
	name string
	at   time.Time
}

// NewProgress writes to a terminal of a width, or to a pipe if columns is 0.
func NewProgress(w io.Writer, columns int) *Progress { return &Progress{w: w, columns: columns} }

// Observe takes the start or end of a gate.
func (p *Progress) Observe(event report.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	name := safe(event.Gate.Name)
	wasRunning := slices.ContainsFunc(p.running, func(s started) bool { return s.name == name })
	p.running = slices.DeleteFunc(p.running, func(s started) bool { return s.name == name })
	line := name + ": started"
	switch {
	case !event.Done:
		p.running = append(p.running, started{name, time.Now()})
	case wasRunning:
		line = fmt.Sprintf("%s: %s in %s", name, event.Gate.Status, text.Duration(event.Gate.DurationMs))
		p.done = append(p.done, name+" "+string(event.Gate.Status))
	default:
		return
	}
	if p.columns == 0 {
		fmt.Fprintln(p.w, line)
	} else {
		p.draw()
	}
}

// Close erases the line.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.redraw != nil {
		p.redraw.Stop()
		p.redraw = nil
		fmt.Fprint(p.w, eraseLine)
	}
}

func (p *Progress) draw() {
	var parts []string
	for _, s := range p.running {
		parts = append(parts, fmt.Sprintf("%s %ds", s.name, int(time.Since(s.at).Seconds())))
	}
	line := "running " + strings.Join(parts, ", ")
	if len(p.done) > 0 {
		line += " (" + strings.Join(p.done, ", ") + ")"
	}
	fmt.Fprint(p.w, eraseLine+text.Cut(line, p.columns-1))
	if p.redraw == nil {
		p.redraw = time.AfterFunc(time.Second, p.tick)
	}
}

func (p *Progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.redraw != nil {
		p.draw()
		p.redraw.Reset(time.Second)
	}
}

// Counter shows how many commits are done: on a terminal in place, in a pipe at each tenth.
func Counter(w io.Writer, terminal bool) func(done, total int) {
	return func(done, total int) {
		switch {
		case terminal && done == total:
			fmt.Fprint(w, eraseLine)
		case terminal:
			fmt.Fprintf(w, "%saudit: %d of %d commits", eraseLine, done, total)
		case done*10/total != (done-1)*10/total:
			fmt.Fprintf(w, "audit: %d of %d commits\n", done, total)
		}
	}
}
