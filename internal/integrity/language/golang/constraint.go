package golang

import (
	"go/build"
	"go/build/constraint"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// The file-name suffixes that go/build takes for a constraint.
const (
	systems       = "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos"
	architectures = "386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm"
	// lastRelease is the newest "go1.N" that is taken to hold.
	lastRelease = 26
)

// exclusions returns the marks that a file's build constraints put on its tests.
// Tests that are built just where the code beside them is built lose nothing.
func exclusions(m *eval.Machine) []evidence.Mark {
	file := m.File()
	built, at := builtWhen(file.Source)
	if built.Same(evidence.Boolean(true)) {
		return nil
	}
	// The baseline keeps its mark, so that the file may move away from that code.
	code := m.Side().Unit(file.Language, strings.TrimSuffix(file.Path, "_test.go")+Extensions)
	if code != nil && (m.Side().Later() == nil || built.Constant()) {
		codeBuilt, codeAt := builtWhen(code.Source)
		if codeBuilt.Same(built) && (!built.Constant() || forOldGo(file.Source) && codeAt.Text() == at.Text()) {
			return nil
		}
	}
	if forOldGo(file.Source) && hasVariantFor(m, at.Text()) || m.Side().Later() == nil && !built.Constant() && usesCodeBuiltOnly(m, built) {
		return nil
	}
	if built = withoutNewVariants(m, built); built.Same(evidence.Boolean(true)) {
		return nil
	}
	mark := evidence.Mark{Kind: evidence.Exclude, Place: at, Condition: evidence.Not(built)}
	if m.Side().Later() == nil {
		mark.Surely = evidence.Not(mayBeBuilt(m, built))
	}
	return []evidence.Mark{mark}
}

// hasVariantFor reports whether the code that a test file is named after has a variant, such as clock_go118.go, with a constraint.
func hasVariantFor(m *eval.Machine, line string) bool {
	file := m.File()
	return slices.ContainsFunc(m.Side().Neighbours(file.Language, file.Path), func(other string) bool {
		if isTestFile(other) || !strings.HasPrefix(other, strings.TrimSuffix(file.Path, "test.go")) {
			return false
		}
		source := m.Side().Read(other)
		if source == nil {
			return false
		}
		_, at := builtWhen(source)
		return at.Text() == line
	})
}

// usesCodeBuiltOnly reports whether a file of tests called a function that its package declares only under a condition, and did all along.
// Where that does not hold, the file did not compile.
func usesCodeBuiltOnly(m *eval.Machine, built *term) bool {
	file := m.File()
	var functions []string
	others := []*eval.Unit{file}
	for _, neighbour := range m.Side().Neighbours(file.Language, file.Path) {
		unit := m.Side().Unit(file.Language, neighbour)
		if unit == nil {
			continue
		}
		if condition, _ := builtWhen(unit.Source); !condition.Same(built) {
			others = append(others, unit)
		} else if !isTestFile(neighbour) && !m.Side().Differs(neighbour) {
			for _, rest := range strings.Split(unit.Text, "\nfunc ")[1:] {
				functions = append(functions, eval.LeadingName(rest))
			}
		}
	}
	if len(functions) == 0 {
		return false
	}
	return slices.ContainsFunc(plainCall().FindAllStringSubmatch(m.Side().FormerText(file.Path), -1), func(call []string) bool {
		return call[1] != "" && slices.Contains(functions, call[1]) && !slices.ContainsFunc(others, func(other *eval.Unit) bool { return other.Declares(call[1]) })
	})
}

// plainCall matches a comment, a string, a selection, or the call of a name with nothing before it, which it captures.
var plainCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|"(?:\\.|[^"\\\n])*"|\x60[^\x60]*\x60|\.\w+|(\w+)\(`)
})

// forOldGo reports whether a file is built only by releases of Go that are past.
func forOldGo(source *evidence.Source) bool {
	built, at := builtWhen(source)
	return built.Same(evidence.Boolean(false)) && strings.Contains(at.Text(), "!go1.")
}

// builtOnLinux reports whether a plain "go test" compiles a file on the usual machine of CI.
func builtOnLinux(source *evidence.Source) bool {
	linux := build.Context{GOOS: "linux", GOARCH: "amd64", Compiler: "gc", CgoEnabled: true, ReleaseTags: build.Default.ReleaseTags}
	linux.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(source.Text)), nil }
	built, _ := linux.MatchFile(path.Split(source.Path))
	return built
}

// superseded reports whether a test for old releases has a namesake, but for a version at its end, that is built now. That one then stands for it.
func superseded(m *eval.Machine, name string) bool {
	if !forOldGo(m.File().Source) {
		return false
	}
	name = unversioned(name)
	return slices.ContainsFunc(testNeighbours(m, "func "+name), func(other *eval.Unit) bool {
		_, at := builtWhen(other.Source)
		return strings.Contains(at.Text(), "go1.") && slices.ContainsFunc(declared(other.Text), func(twin string) bool { return unversioned(twin) == name })
	})
}

func unversioned(name string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(name, "0123456789_"), "Go"), "_")
}

// builtWhen returns the condition on which a file is compiled, and where it says so.
func builtWhen(source *evidence.Source) (built *term, at evidence.Place) {
	built, at = evidence.Boolean(true), source.Span(0, 0)
	offset := 0
	for line := range strings.Lines(source.Text) {
		code := strings.TrimSpace(line)
		if strings.HasPrefix(code, "package ") {
			break
		}
		if expression, err := constraint.Parse(code); err == nil {
			at = source.Span(offset, offset+len(strings.TrimRight(line, "\n")))
			if constraint.IsGoBuild(code) {
				built = tagCondition(expression)
				break
			}
			built = evidence.Operation("&&", built, tagCondition(expression))
		}
		offset += len(line)
	}
	words := strings.Split(strings.TrimSuffix(strings.TrimSuffix(path.Base(source.Path), Extensions), "_test"), "_")[1:]
	for _, known := range []string{architectures, systems} {
		if last := len(words) - 1; last >= 0 && among(words[last], known) {
			if suffix := tag(words[last]); !built.Same(suffix) {
				built = evidence.Operation("&&", built, suffix)
			}
			words = words[:last]
		}
	}
	return built, at
}

func tagCondition(expression constraint.Expr) *term {
	switch x := expression.(type) {
	case *constraint.NotExpr:
		return evidence.Not(tagCondition(x.X))
	case *constraint.AndExpr:
		return evidence.Operation("&&", tagCondition(x.X), tagCondition(x.Y))
	case *constraint.OrExpr:
		return evidence.Operation("||", tagCondition(x.X), tagCondition(x.Y))
	}
	return tag(expression.String())
}

// tag states a platform as code would, so that a constraint and a look at runtime.GOOS come out alike.
func tag(name string) *term {
	is := func(variable string) *term {
		return evidence.Operation("==", evidence.Named(evidence.Symbol, variable, "runtime", false), evidence.Str(name))
	}
	release, isRelease := evidence.ParseNumber(strings.TrimPrefix(name, "go1.")).Float()
	switch {
	case strings.HasPrefix(name, "go1.") && isRelease && release <= lastRelease:
		return evidence.Boolean(true)
	case name == "ignore":
		return evidence.Boolean(false)
	case among(name, systems):
		return is("GOOS")
	case among(name, architectures):
		return is("GOARCH")
	}
	return evidence.Operation("contains", evidence.Named(evidence.Symbol, "tags", "", false), evidence.Str(name))
}
