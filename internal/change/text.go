package change

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file's text as UTF-8 with no byte order mark and no CRLF.
// Lines keep their numbers. The result may share b's memory.
func Text(b []byte) []byte {
	// No other first byte can start a mark, and decoding would copy every file.
	if len(b) > 0 && b[0] >= 0xef {
		if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), b); err == nil {
			b = decoded
		}
	}
	return withoutCRLF(b)
}

func withoutCRLF(b []byte) []byte {
	if bytes.IndexByte(b, '\r') < 0 {
		return b
	}
	return bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n"))
}
