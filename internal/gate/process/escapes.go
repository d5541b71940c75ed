package process

import "bytes"

// escapes says how far into an escape sequence a stream is.
type escapes int

const (
	inText escapes = iota
	afterEscape
	// inControl is a sequence such as a colour; inCommand, one such as a link.
	inControl
	inCommand
)

const escape, bell = 0x1b, 0x07

// appendText appends to text what p holds outside escape sequences. A line's end also ends one that was left open.
func (e *escapes) appendText(text, p []byte) []byte {
	if *e == inText && bytes.IndexByte(p, escape) < 0 {
		return append(text, p...)
	}
	for _, c := range p {
		switch {
		case c == escape:
			*e = afterEscape
		case *e == inText, c == '\n':
			*e, text = inText, append(text, c)
		case *e == afterEscape && c == '[':
			*e = inControl
		case *e == afterEscape && c == ']':
			*e = inCommand
		case *e == afterEscape && c == '\\', *e == inControl && c >= '@', *e == inCommand && c == bell:
			*e = inText
		case *e == afterEscape:
			*e, text = inText, append(text, c)
		}
	}
	return text
}
