// Package sample generates projects with realistic tests, for benchmarks and robustness tests.
package sample

import (
	"fmt"
	"strings"
)

// Module is a source file and its test file.
type Module struct {
	Language *Language
	// Number tells modules apart, and decides their folder.
	Number int
	// Tests is the number of tests, each of about 400 bytes; Rows, of rows in its table test.
	Tests, Rows int
	// Tightened is the number of tests, spread over the file, that have one more assertion.
	Tightened int
	// Skipped skips the first test.
	Skipped bool
	// Moved puts the test file under another name, with its tests in reverse order.
	Moved bool
}

var (
	nouns = []string{"invoice", "basket", "ledger", "booking", "parcel", "tariff", "voucher", "refund", "quota", "roster", "ticket"}
	verbs = []string{"sums", "rounds", "discounts", "caps", "splits", "converts", "rejects"}
)

// Files returns the module's files by path.
func (m Module) Files() map[string]string {
	l, noun := m.Language, nouns[m.Number%len(nouns)]
	name := fmt.Sprint(noun, m.Number)
	moved := ""
	if m.Moved {
		moved = "Moved"
	}
	common := strings.NewReplacer("$name", name, "$Name", strings.ToUpper(name[:1])+name[1:], "$noun", noun,
		"$area", fmt.Sprintf("area%d/part%d", m.Number/250, m.Number/10%25), "$moved", moved, "$m", fmt.Sprint(m.Number))

	var tests, rows strings.Builder
	for i := range m.Tests {
		n := i
		if m.Moved {
			n = m.Tests - 1 - i
		}
		skip, extra := "", ""
		if m.Skipped && n == 0 {
			skip = l.skip
		}
		if (n+1)*m.Tightened/m.Tests > n*m.Tightened/m.Tests {
			extra = l.extra
		}
		price := 100 + 7*n + 13*m.Number
		tests.WriteString(strings.NewReplacer("$skip", skip, "$extra", extra, "$verb", verbs[n%len(verbs)],
			"$i", fmt.Sprint(n), "$price", fmt.Sprint(price), "$total", fmt.Sprint(2*price)).Replace(l.tests[n%len(l.tests)]))
	}
	for i := range m.Rows {
		fmt.Fprintf(&rows, l.row, i, i+m.Number, 2*(i+m.Number))
	}
	testFile := strings.NewReplacer("$tests", tests.String(), "$rows", rows.String()).Replace(l.testFile)
	return map[string]string{common.Replace(l.sourcePath): common.Replace(l.source), common.Replace(l.testPath): common.Replace(testFile)}
}

// Language is the templates of one language's modules.
type Language struct {
	Name string
	// Project holds the files at the project's root.
	Project map[string]string

	sourcePath, source, testPath, testFile string
	tests                                  []string
	row, skip, extra                       string
}

// Languages lists every language that the verifier reads.
var Languages = []*Language{TypeScript, Go, Python, Java, Rust}
