package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"sync"
	"unicode/utf8"
)

// active matches what JSON leaves as it is, though a terminal or a CI log acts
// on it: the old form of a workflow command, C1 controls and direction marks.
var active = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`##\[|[\x{7f}-\x{9f}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)
})

// WriteJSON writes a report, or any other document that the verifier prints, in the one form in which it is stored.
func WriteJSON(w io.Writer, document any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := w.Write(active().ReplaceAllFunc(text.Bytes(), func(match []byte) []byte {
		last, size := utf8.DecodeLastRune(match)
		return fmt.Appendf(nil, `%s\u%04x`, match[:len(match)-size], last)
	}))
	return err
}
