package process

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

// LogCap is the most that a log takes on disk.
const LogCap = 16 << 20

// Log is a file of a command's output, with secrets masked. Past LogCap it
// keeps the start and the end. It only ever grows, so it can be followed.
// It is not safe for concurrent use.
type Log struct {
	*Masker
	capped *capped
	file   *os.File
}

// CreateLog creates or empties the file at path.
func CreateLog(path string, secrets []string) (*Log, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	c := &capped{to: file, head: LogCap / 2, notes: LogCap/8 - noteSize, tailSize: LogCap * 3 / 8, noteEvery: 2 * time.Second}
	return &Log{Masker: NewMasker(c, secrets), capped: c, file: file}, nil
}

// Close writes the end of the output and closes the file.
func (l *Log) Close() error { return errors.Join(l.Flush(), l.capped.finish(), l.file.Close()) }

const (
	// noteSize bounds a line of our own in a log; excerptSize, the output that it quotes.
	noteSize, excerptSize = 400, 200
	// lineSlack is how much of a budget may go unused so that a cut falls between lines.
	lineSlack = 4 << 10
)

// capped passes on the start of its input at once and the end at finish. In
// between it writes a note now and then, so that a follower sees progress.
type capped struct {
	to io.Writer
	// head and notes are the bytes that the start and the notes may still take.
	head, notes int
	tailSize    int
	noteEvery   time.Duration

	// ring holds the last tailSize of the later bytes.
	ring    []byte
	later   int64
	noted   time.Time
	midLine bool
}

func (c *capped) Write(p []byte) (int, error) {
	rest := p
	if c.head > 0 {
		n := min(len(p), c.head)
		c.head -= n
		if end := bytes.LastIndexByte(p[:n], '\n') + 1; end > 0 && c.head+n-end < lineSlack {
			n, c.head = end, 0
		}
		if err := c.emit(p[:n]); err != nil {
			return 0, err
		}
		rest = p[n:]
	}
	if len(rest) == 0 {
		return len(p), nil
	}
	c.remember(rest)
	if c.notes < noteSize || time.Since(c.noted) < c.noteEvery {
		return len(p), nil
	}
	c.noted = time.Now()
	return len(p), c.note(fmt.Sprintf("%d more bytes so far; their end follows when the command ends. Now at: %s", c.later, lastLine(rest)))
}

func (c *capped) remember(p []byte) {
	if c.ring == nil {
		c.ring, c.noted = make([]byte, c.tailSize), time.Now()
	}
	for len(p) > 0 {
		n := copy(c.ring[c.later%int64(c.tailSize):], p)
		p, c.later = p[n:], c.later+int64(n)
	}
}

func (c *capped) finish() error {
	if c.later <= int64(c.tailSize) {
		return c.emit(c.ring[:c.later])
	}
	seam := c.later % int64(c.tailSize)
	tail := slices.Concat(c.ring[seam:], c.ring[:seam])
	tail = tail[bytes.IndexByte(tail[:min(len(tail), lineSlack)], '\n')+1:]
	return errors.Join(c.note(fmt.Sprintf("%d bytes left out here; a log keeps the start and the end", c.later-int64(len(tail)))), c.emit(tail))
}

func (c *capped) note(text string) error {
	line := "[agent-verify: " + text + "]\n"
	if c.midLine {
		line = "\n" + line
	}
	c.notes -= len(line)
	return c.emit([]byte(line))
}

func (c *capped) emit(p []byte) error {
	if len(p) == 0 {
		return nil
	}
	c.midLine = p[len(p)-1] != '\n'
	_, err := c.to.Write(p)
	return err
}

// lastLine returns the start of the last whole line of p, or of p if it has none.
func lastLine(p []byte) []byte {
	if end := bytes.LastIndexByte(p, '\n'); end >= 0 {
		p = p[bytes.LastIndexByte(p[:end], '\n')+1 : end]
	}
	return bytes.TrimSpace(p[:min(len(p), excerptSize)])
}
