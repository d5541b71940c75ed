package proof

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
)

// maxPrunings bounds the builds spent on it. Taking out a test leaves its imports unused, which takes a second round.
const maxPrunings = 4

var goError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(\S*_test\.go):(\d+):\d+: (.*)$`)
})

// prune takes out of Go test files what does not compile, and reports whether
// it took any. Otherwise one test of a removed function, or a signature changed
// on purpose, would leave every test of the package unproven.
func (s *stage) prune(broken []runner.Broken) (pruned bool) {
	for _, b := range broken {
		for _, match := range goError().FindAllStringSubmatch(b.Message, -1) {
			file := path.Join(b.Path, path.Base(strings.ReplaceAll(match[1], `\`, "/")))
			line, _ := strconv.Atoi(match[2])
			source, err := s.tree.ReadFile(file)
			if err != nil {
				continue
			}
			rest, test, ok := cutDeclaration(source, line)
			if !ok {
				continue
			}
			s.tree.write(file, rest)
			if pruned = true; len(test.Titles) > 0 {
				test.File, test.Status, test.Message = file, runner.Unfinished, "it does not compile: "+match[3]
				s.setAside = append(s.setAside, test)
			}
		}
	}
	return pruned
}

// cutDeclaration blanks the import or top-level declaration at a line, and names it if it is a test. Every other line keeps its number.
func cutDeclaration(source []byte, line int) (rest []byte, test runner.Test, ok bool) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, test, false
	}
	var nodes []ast.Node
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.IMPORT && group.Lparen.IsValid() {
			for _, spec := range group.Specs {
				nodes = append(nodes, spec)
			}
		} else {
			nodes = append(nodes, declaration)
		}
	}
	for _, node := range nodes {
		from, to := positions.PositionFor(node.Pos(), false), positions.PositionFor(node.End(), false)
		if line < from.Line || line > to.Line {
			continue
		}
		if function, ok := node.(*ast.FuncDecl); ok {
			// Without its setup, the other tests would fail for no fault of the code.
			if name := function.Name.Name; name == "TestMain" || name == "init" || function.Recv != nil && !strings.HasPrefix(name, "Test") {
				return nil, test, false
			} else if strings.HasPrefix(name, "Test") || strings.HasPrefix(name, "Example") || strings.HasPrefix(name, "Fuzz") {
				test = runner.Test{Titles: []string{name}, Line: from.Line}
			}
		}
		blank := strings.Repeat("\n", to.Line-from.Line)
		return []byte(string(source[:from.Offset]) + blank + string(source[to.Offset:])), test, true
	}
	return nil, test, false
}
