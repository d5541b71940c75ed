package runner

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
)

// event is one line from the reporters in assets, which serve runners that have no fit format of their own.
type event struct {
	File    string
	Titles  []string
	Line    int
	Status  Status
	Message string
	// Assertion is set for a failed assertion; End, on the last line of a run that finished.
	Assertion, End bool
}

var frame = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\s(]+\.(?:spec|test)\.[cm]?[jt]sx?):\d+`)
})

// readEvents reads those lines. One without titles is about its whole file.
func readEvents(data []byte, tree *locate.Tree) (Results, error) {
	var results Results
	decoder := json.NewDecoder(bytes.NewReader(data))
	for {
		var e event
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			results.Gaps = append(results.Gaps, "the runner ended before its tests did")
			return results, nil
		} else if err != nil || e.End {
			return results, err
		}
		// Karma knows no files: only a failure's stack names one.
		if match := frame().FindStringSubmatch(e.Message); e.File == "" && match != nil {
			e.File = match[1]
		}
		file := ""
		if e.File != "" {
			file = tree.File(e.File)
		}
		if len(e.Titles) == 0 {
			results.Broken = append(results.Broken, Broken{file, message(e.Message)})
			continue
		}
		if e.Status != Passed && e.Status != Failed && e.Status != Skipped {
			e.Status = Unfinished
		}
		text := message(e.Message)
		results.Tests = append(results.Tests, Test{
			File: file, Titles: e.Titles, Line: e.Line, Status: e.Status, Message: text, Assertion: e.Assertion || isAssertion(text),
		})
	}
}

// literal spells text as a JavaScript string.
func literal(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}
