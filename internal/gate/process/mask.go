package process

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
)

const (
	// Masked stands in for a secret.
	Masked = "***"
	// MinSecret is the length of the shortest value that is masked. Hiding each "1" or "on" would ruin a log and protect nothing.
	MinSecret = 4
)

// Masker writes its input on with every secret replaced, however the input is
// cut into writes. It holds back only bytes that may begin a secret. With a secret
// to hide it drops a terminal's escape sequences, which a highlighter may put inside one.
type Masker struct {
	to      io.Writer
	secrets [][]byte
	pending []byte
	// hidden counts the bytes at the start of pending that a mask already written stands for.
	hidden  int
	escapes escapes
}

// NewMasker returns a Masker that writes to w. Each line of a secret is masked on its own, since tools indent and prefix lines.
func NewMasker(w io.Writer, secrets []string) *Masker {
	m := &Masker{to: w}
	for _, secret := range secrets {
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) >= MinSecret {
				m.secrets = append(m.secrets, []byte(line))
			}
		}
	}
	return m
}

// Mask returns text with every secret replaced.
func Mask(text string, secrets []string) string {
	var out strings.Builder
	m := NewMasker(&out, secrets)
	// A strings.Builder never fails.
	_, _ = m.Write([]byte(text))
	_ = m.Flush()
	return out.String()
}

func (m *Masker) Write(p []byte) (int, error) {
	if len(m.secrets) == 0 {
		return m.to.Write(p)
	}
	m.pending = m.escapes.appendText(m.pending, p)
	return len(p), m.release(m.undecided())
}

// Flush writes what was held back. Call it once the input has ended.
func (m *Masker) Flush() error { return m.release(len(m.pending)) }

// undecided returns where the longest ending of pending starts that a secret could continue.
func (m *Masker) undecided() int {
	first := len(m.pending)
	for _, secret := range m.secrets {
		for at := max(0, len(m.pending)-len(secret)+1); at < first; at++ {
			if bytes.HasPrefix(secret, m.pending[at:]) {
				first = at
			}
		}
	}
	return first
}

// release writes pending up to limit. Secrets that overlap share one mask.
func (m *Masker) release(limit int) error {
	var out []byte
	done := m.hidden
	for _, s := range m.occurrences(limit) {
		if s.from >= done {
			out = append(append(out, m.pending[done:s.from]...), Masked...)
		}
		done = max(done, s.to)
	}
	var err error
	if len(out) > 0 {
		_, err = m.to.Write(out)
	}
	if err == nil && done < limit {
		_, err = m.to.Write(m.pending[done:limit])
	}
	m.hidden = max(0, done-limit)
	m.pending = m.pending[:copy(m.pending, m.pending[limit:])]
	return err
}

type span struct{ from, to int }

// occurrences lists, in order, the secrets in pending that start before limit.
func (m *Masker) occurrences(limit int) []span {
	var spans []span
	for _, secret := range m.secrets {
		for at := 0; ; at++ {
			next := bytes.Index(m.pending[at:], secret)
			if at += next; next < 0 || at >= limit {
				break
			}
			spans = append(spans, span{at, at + len(secret)})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	return spans
}
