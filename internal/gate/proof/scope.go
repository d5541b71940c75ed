package proof

import (
	"bytes"
	"io/fs"
	"path"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
)

// scope is the least that a run must cover. A runner that cannot be narrowed runs more.
type scope struct {
	all bool
	// tests names whole files where it has no titles.
	tests []finding.Test
	// exact is set when the titles are the runner's own, not read from the source.
	exact bool
	// repeat asks the runner to try a failing test again, where that costs almost nothing.
	repeat bool
}

func (s scope) empty() bool { return !s.all && len(s.tests) == 0 }

func (s scope) with(more scope) scope {
	return scope{all: s.all || more.all, tests: slices.Concat(s.tests, more.tests)}
}

func (s scope) repeated() scope {
	s.repeat = true
	return s
}

func (s scope) files() []string {
	var files []string
	for _, test := range s.tests {
		files = append(files, test.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// exactly returns the scope of some tests that ran.
func exactly(tests []runner.Test) scope {
	s := scope{exact: true}
	for _, test := range tests {
		s.all = s.all || test.File == ""
		s.tests = append(s.tests, named(test))
	}
	return s
}

// filesOf returns the scope of the whole files of some tests that ran.
func filesOf(tests []runner.Test) scope {
	s := exactly(tests)
	for i := range s.tests {
		s.tests[i].Titles = nil
	}
	return s
}

func named(test runner.Test) finding.Test {
	return finding.Test{File: test.File, Titles: test.Titles, Line: test.Line}
}

// chargedScope covers the weakened tests that may be this suite's.
func (t *trial) chargedScope() scope {
	var s scope
	for _, c := range t.charges {
		s.all = s.all || c.sweeping()
		for _, test := range c.Tests {
			if t.holds(test.File) && !changed(t.sides.code, test.File) {
				if c.stopsOthers() {
					test.Titles = nil
				}
				s.tests = append(s.tests, test)
			}
		}
	}
	return t.widened(s)
}

// editedScope covers each test that an edit on the test side can reach. Any test may use a helper or fixture.
func (t *trial) editedScope() scope {
	var s scope
	for _, file := range t.sides.tests {
		if t.holds(file.Path) && (file.Before != change.Absent || t.setsUpGoPackage(file.Path)) {
			s.tests = append(s.tests, finding.Test{File: file.Path})
			// Python tests inherit and import from one another. So do Go's, but their whole package runs anyway.
			s.all = s.all || path.Ext(file.Path) == ".py"
		}
	}
	s.all = s.all || len(t.sides.support) > 0
	return t.widened(s)
}

// setsUpGoPackage reports whether a new test file can change how the package's other tests run.
func (t *trial) setsUpGoPackage(file string) bool {
	source, _ := fs.ReadFile(t.Change.Head, file)
	return path.Ext(file) == ".go" && (bytes.Contains(source, []byte("func init(")) || bytes.Contains(source, []byte("func TestMain(")))
}

// widened gives up narrowing when the runner does not speak of source files, as when it runs compiled tests.
func (t *trial) widened(s scope) scope {
	s.all = s.all || len(s.tests) > 0 && !namesSources(t.Change.Head, t.suite.Tests)
	return s
}

// holder returns a test of whether a file may be a suite's: it ran there, or it ran nowhere and is of a kind that runs there.
func holder(own Suite, all []Suite) func(file string) bool {
	ranHere, ranElsewhere, kinds := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, suite := range all {
		for _, test := range suite.Tests {
			if suite.Command.Name == own.Command.Name {
				ranHere[test.File], kinds[language(test.File)] = true, true
			} else {
				ranElsewhere[test.File] = true
			}
		}
	}
	return func(file string) bool {
		return ranHere[file] || !ranElsewhere[file] && (kinds[language(file)] || kinds[""] || len(kinds) == 0)
	}
}

func language(file string) string {
	extension := path.Ext(file)
	if isRead(file) && !slices.Contains([]string{".go", ".py", ".java", ".rs"}, extension) {
		return ".js"
	}
	return extension
}
