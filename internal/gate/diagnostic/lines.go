package diagnostic

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

// Limits on reading an output, which may be gigabytes long.
const (
	// MaxRead and MaxLines bound what is read of the start of an output; of the rest, only the last MaxTail bytes are.
	MaxRead  = 16 << 20
	MaxLines = 500_000
	MaxTail  = 256 << 10
	// MaxLine is the most of one line that is read.
	MaxLine = 1 << 10
)

var escape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-9;?]*[A-Za-z]|\][^\x07\x1b]*(\x07|\x1b\\))`)
})

// Plain returns text without a terminal's colours and links.
func Plain(text string) string {
	if strings.IndexByte(text, '\x1b') < 0 {
		return text
	}
	return escape().ReplaceAllString(text, "")
}

// Lines is a writer that hands on each line, cut at Width bytes, without its line end.
type Lines struct {
	Each  func(line string)
	Width int
	// Sample reads only the start and the end of a long output. Skipped is set once that left something out.
	Sample, Skipped bool

	read, lines   int
	partial, tail []byte
}

func (l *Lines) Write(p []byte) (int, error) {
	if l.Sample && (l.read >= MaxRead || l.lines >= MaxLines) {
		if l.tail = append(l.tail, p...); len(l.tail) > 4*MaxTail {
			l.tail = append(l.tail[:0], l.tail[len(l.tail)-MaxTail:]...)
			l.partial, l.Skipped = nil, true
		}
		return len(p), nil
	}
	l.read += len(p)
	l.split(p)
	return len(p), nil
}

func (l *Lines) split(p []byte) {
	for {
		line, rest, ended := bytes.Cut(p, []byte("\n"))
		l.partial = append(l.partial, line[:min(len(line), l.Width-len(l.partial))]...)
		if !ended {
			return
		}
		l.emit()
		p = rest
	}
}

func (l *Lines) emit() {
	l.lines++
	l.Each(string(bytes.TrimSuffix(l.partial, []byte("\r"))))
	l.partial = l.partial[:0]
}

// Flush hands on what is left. Call it once the output has ended.
func (l *Lines) Flush() {
	if l.Skipped {
		_, l.tail, _ = bytes.Cut(l.tail[len(l.tail)-MaxTail:], []byte("\n"))
	}
	l.split(l.tail)
	if l.tail = nil; len(l.partial) > 0 {
		l.emit()
	}
}
