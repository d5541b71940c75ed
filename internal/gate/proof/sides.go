package proof

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity"
)

// sides sorts the changed files by the part that they play in a test run.
type sides struct {
	// tests holds test files; support, their helpers, fixtures and snapshots, and settings that exclude tests.
	tests, support []change.File
	// dependencies holds the files that say which versions a Go build takes.
	// Other stacks install theirs beside the sources, where every copy shares them.
	dependencies []change.File
	code         []change.File
}

func sidesOf(r Request) sides {
	holdsTests, supports := map[string]bool{}, map[string]bool{}
	for _, pair := range r.Integrity.Pairs {
		for _, test := range []*finding.Test{pair.Before, pair.After} {
			// Rust keeps tests inside the code, and putting such a file back would put the old code back.
			if test != nil && path.Ext(test.File) != ".rs" {
				holdsTests[test.File] = true
			}
		}
	}
	for _, suite := range r.Suites {
		for _, test := range suite.Tests {
			holdsTests[test.File] = holdsTests[test.File] || namedLikeATest(test.File)
		}
	}
	for _, file := range r.Integrity.Helpers {
		supports[file] = true
	}
	for _, f := range r.Integrity.Findings {
		supports[f.File] = supports[f.File] || f.Code == finding.TestExcluded && path.Ext(f.File) != ".rs"
	}
	var s sides
	for _, file := range r.Change.Files {
		switch {
		case file.Before == change.Submodule || file.After == change.Submodule:
			s.code = append(s.code, file)
		case pinsGoDependencies(file.Path):
			s.dependencies = append(s.dependencies, file)
		case holdsTests[file.Path] || integrity.IsTestFile(file.Path):
			s.tests = append(s.tests, file)
		case supports[file.Path] || integrity.IsTestSupport(file.Path) || !isRead(file.Path) && namedLikeATest(file.Path):
			s.support = append(s.support, file)
		default:
			s.code = append(s.code, file)
		}
	}
	return s
}

func pinsGoDependencies(file string) bool {
	manifest := slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum"}, path.Base(file))
	vendored := strings.Contains("/"+file, "/vendor/") && (path.Ext(file) == ".go" || path.Base(file) == "modules.txt")
	return manifest && !integrity.IsTestSupport(file) || vendored
}

// isRead reports whether a file is in a language whose tests the integrity gate knows by sight.
func isRead(file string) bool {
	return slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".go", ".py", ".java", ".rs"}, path.Ext(file))
}

// namedLikeATest serves other languages: test_cart.sh, cart_spec.rb, CartTests.cs.
func namedLikeATest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("._-", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"test", "tests", "spec"}, strings.ToLower(word)) || strings.HasSuffix(word, "Test") || strings.HasSuffix(word, "Tests")
	})
}

// changed reports whether a file is among files, which are sorted by path.
func changed(files []change.File, file string) bool {
	_, found := slices.BinarySearchFunc(files, file, func(f change.File, file string) int { return strings.Compare(f.Path, file) })
	return found
}

// oldTests is the new code with the baseline's tests.
func (p *prover) oldTests() *blend { return blendOf(p.Change, p.sides.tests, p.sides.support) }

// oldCode is the baseline on the new dependencies.
func (p *prover) oldCode() *blend {
	return blendOf(p.Change, p.sides.tests, p.sides.support, p.sides.code)
}

// newTests is the old code with the change's tests and dependencies.
func (p *prover) newTests() *blend { return blendOf(p.Change, p.sides.code) }
