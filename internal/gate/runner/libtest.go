package runner

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/gate/diagnostic"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
)

var errTooManyTests = fmt.Errorf("the results hold more than %d tests: %w", MaxTests, sandbox.ErrTooLarge)

type libtestPatterns struct{ binary, start, test, summary, output, doc *regexp.Regexp }

var libtest = sync.OnceValue(func() libtestPatterns {
	return libtestPatterns{
		binary:  regexp.MustCompile(`^\s+(?:Running (?:unittests )?(\S+) \((?:.*[/\\])?(\w+)-\w+(?:\.exe)?\)|Doc-tests \S+)$`),
		start:   regexp.MustCompile(`^running (\d+) tests?$`),
		test:    regexp.MustCompile(`^test (.+?)(?: - should panic| - compile fail| - compile)? \.\.\. (ok$|FAILED|ignored)?`),
		summary: regexp.MustCompile(`^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored`),
		output:  regexp.MustCompile(`^---- (.+) stdout ----$`),
		doc:     regexp.MustCompile(`^(.+\.rs) - (.*?) ?\(line (\d+)\)$`),
	}
})

// cargoOutput reads what Rust's test harness prints, one test binary after another.
type cargoOutput struct {
	tree *locate.Tree
	all  Results
	// entry is the source file of the binary that runs; crate, its name.
	entry, crate string
	// running is set from a binary's first line to its summary. byName indexes its tests in all.
	running bool
	byName  map[string]int
	// last is the test whose status is still to come; failure, the one whose output is being printed.
	last, failure string
	sources       map[string][]string
}

func (c *cargoOutput) line(raw string) string {
	line, patterns := diagnostic.Plain(raw), libtest()
	if m := patterns.binary.FindStringSubmatch(line); m != nil {
		c.end()
		c.entry, c.crate = m[1], m[2]
	} else if m := patterns.summary.FindStringSubmatch(line); m != nil && c.running && c.failure == "" {
		c.summary(m[2])
	} else if m := patterns.output.FindStringSubmatch(line); m != nil && c.running {
		c.failure = m[1]
	} else if i, ok := c.byName[c.failure]; ok && c.running {
		if line != "failures:" && line != "successes:" {
			c.all.Tests[i].Message = keep(c.all.Tests[i].Message, line+"\n")
		} else {
			c.failure = ""
		}
	} else if patterns.start.MatchString(line) && !c.running {
		c.running, c.byName = true, map[string]int{}
	} else if m := patterns.test.FindStringSubmatch(line); m != nil && c.running && len(c.all.Tests) <= MaxTests {
		c.byName[m[1]], c.last = len(c.all.Tests), m[1]
		c.all.Tests = append(c.all.Tests, c.named(m[1]))
		c.status(m[2])
	} else if c.running {
		c.status(line)
	}
	return raw + "\n"
}

// status ends the last test, if word is how one ends. What a test prints past the harness may come between.
func (c *cargoOutput) status(word string) {
	status := map[string]Status{"ok": Passed, "FAILED": Failed, "ignored": Skipped}[word]
	if i, ok := c.byName[c.last]; ok && status != "" {
		c.all.Tests[i].Status, c.last = status, ""
	}
}

// summary settles the tests whose status was lost in other output, by the harness's own count.
func (c *cargoOutput) summary(failed string) {
	seen := 0
	for _, i := range c.byName {
		test := &c.all.Tests[i]
		if test.Status == Unfinished {
			test.Status = Passed
		}
		if test.Message != "" && failed != "0" {
			test.Status = Failed
		}
		if test.Message = message(test.Message); test.Status == Failed {
			test.Assertion = strings.Contains(test.Message, "assertion") || strings.Contains(test.Message, "did not panic")
			seen++
		}
	}
	if seen == 0 && failed != "0" {
		c.all.Broken = append(c.all.Broken, Broken{c.entryFile(), failed + " of its tests failed"})
	}
	c.running, c.last, c.failure = false, "", ""
}

func (c *cargoOutput) end() {
	if c.running {
		c.all.Gaps = append(c.all.Gaps, "a test binary ended before its tests did: "+c.entry)
	}
	c.running, c.last, c.failure = false, "", ""
}

func (c *cargoOutput) results() (Results, error) {
	if c.end(); len(c.all.Tests) > MaxTests {
		return Results{}, errTooManyTests
	}
	return c.all, nil
}

// entryFile finds the binary's source. Cargo prints it relative to its package, and does not say which.
func (c *cargoOutput) entryFile() string {
	for _, folder := range []string{c.crate, strings.ReplaceAll(c.crate, "_", "-")} {
		if file := c.tree.EndingIn(path.Join(folder, c.entry)); file != "" {
			return file
		}
	}
	return c.tree.File(c.entry)
}

// named finds a test's file by following its module path from the binary's source.
func (c *cargoOutput) named(name string) Test {
	test := Test{Titles: strings.Split(name, "::"), Status: Unfinished}
	if m := libtest().doc.FindStringSubmatch(name); m != nil {
		test.File, test.Titles = c.tree.File(m[1]), []string{"doc " + m[2]}
		test.Line, _ = strconv.Atoi(m[3])
		return test
	}
	file := c.entryFile()
	dir := path.Dir(file)
	for _, module := range test.Titles[:len(test.Titles)-1] {
		dir = path.Join(dir, module)
		for _, candidate := range []string{dir + ".rs", dir + "/mod.rs"} {
			if c.source(candidate) != nil {
				file = candidate
			}
		}
	}
	test.File = file
	for i, line := range c.source(file) {
		if strings.Contains(line, "fn "+test.Titles[len(test.Titles)-1]+"(") {
			test.Line = i + 1
		}
	}
	return test
}

func (c *cargoOutput) source(file string) []string {
	if c.sources == nil {
		c.sources = map[string][]string{}
	}
	if _, ok := c.sources[file]; !ok {
		c.sources[file] = nil
		if data, err := fs.ReadFile(c.tree.Files, file); err == nil {
			c.sources[file] = strings.Split(string(change.Text(data)), "\n")
		}
	}
	return c.sources[file]
}
