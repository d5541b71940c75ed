package coverage

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxSize is the size of the largest report that is read. Reports are streamed.
	MaxSize = 1 << 30
	// maxSpan is the most lines that one block of a Go profile may claim.
	maxSpan = 200_000
)

// Locator returns the repository's path for a file that a report names, or "" for one that is not ours.
type Locator func(name string) string

// Read reads istanbul JSON, lcov, Cobertura, JaCoCo or a Go profile, whichever r holds.
func Read(r io.Reader, locate Locator) (Data, error) {
	text := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	start, _ := text.Peek(512)
	start = bytes.TrimSpace(start)
	read := readLcov
	switch {
	case len(start) == 0:
		return nil, errors.New("it is empty")
	case start[0] == '{':
		read = readIstanbul
	case start[0] == '<':
		read = readXML
	case bytes.HasPrefix(start, []byte("mode:")):
		read = readGoProfile
	}
	data := Data{}
	if err := read(text, locate, data); err != nil {
		return nil, err
	}
	return data, nil
}

// readIstanbul counts a statement on the line where it starts: through source maps, ends can be nonsense.
func readIstanbul(r io.Reader, locate Locator, data Data) error {
	decoder := json.NewDecoder(r)
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		var entry struct {
			StatementMap map[string]struct{ Start struct{ Line int } }
			Hits         map[string]float64 `json:"s"`
		}
		if err := decoder.Decode(&entry); err != nil {
			return fmt.Errorf("it is not istanbul's JSON: %w", err)
		}
		if entry.StatementMap == nil {
			return fmt.Errorf("%q has no statementMap: ask for the json reporter, not json-summary", key)
		}
		file := locate(fmt.Sprint(key))
		data.include(file)
		for id, statement := range entry.StatementMap {
			data.mark(file, statement.Start.Line, entry.Hits[id] > 0)
		}
	}
	if _, err := decoder.Token(); err != nil {
		return fmt.Errorf("it is cut short: %w", err)
	}
	return nil
}

func readLcov(r io.Reader, locate Locator, data Data) error {
	lines := bufio.NewScanner(r)
	file, open, records := "", false, 0
	for n := 1; lines.Scan(); n++ {
		key, value, _ := strings.Cut(strings.TrimSpace(lines.Text()), ":")
		switch key {
		case "SF":
			file, open = locate(value), true
			data.include(file)
		case "DA":
			number, rest, _ := strings.Cut(value, ",")
			count, _, _ := strings.Cut(rest, ",")
			line, lineErr := strconv.Atoi(number)
			hits, hitsErr := strconv.ParseFloat(count, 64)
			if lineErr != nil || hitsErr != nil || !open {
				return fmt.Errorf("line %d is not a valid lcov DA record", n)
			}
			data.mark(file, line, hits > 0)
		case "end_of_record":
			open = false
			records++
		}
	}
	switch {
	case lines.Err() != nil:
		return lines.Err()
	case open:
		return errors.New("it is cut short: its last record has no end_of_record")
	case records == 0:
		return errors.New("it is not istanbul JSON, lcov, Cobertura, JaCoCo or a Go profile")
	}
	return nil
}

// readGoProfile streams, which x/tools/cover does not: with -coverpkg a profile repeats each block for every test binary.
func readGoProfile(r io.Reader, locate Locator, data Data) error {
	lines := bufio.NewScanner(r)
	seen := map[string]bool{}
	for n := 1; lines.Scan(); n++ {
		text := strings.TrimSpace(lines.Text())
		if text == "" || strings.HasPrefix(text, "mode:") {
			continue
		}
		block, count := cutLast(text, ' ')
		ran := count != "0"
		if before, ok := seen[block]; ok && (before || !ran) {
			continue
		}
		seen[block] = ran
		name, _ := cutLast(block, ':')
		var first, last, column, statements, hits int
		_, err := fmt.Sscanf(text[len(name):], ":%d.%d,%d.%d %d %d", &first, &column, &last, &column, &statements, &hits)
		if err != nil || first < 1 || last-first > maxSpan || last < first {
			return fmt.Errorf("line %d is not a block of a Go profile", n)
		}
		file := locate(name)
		data.include(file)
		for offset := 0; offset <= last-first && statements > 0; offset++ {
			data.mark(file, first+offset, hits > 0)
		}
	}
	return lines.Err()
}

func cutLast(s string, separator byte) (before, after string) {
	if i := strings.LastIndexByte(s, separator); i >= 0 {
		return s[:i], s[i+1:]
	}
	return s, ""
}
