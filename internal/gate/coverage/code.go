package coverage

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax/typescript"
)

// codeLines returns the lines that a coverage tool would have counted in a file that it never saw.
// A file of types or re-exports has none. One that cannot be parsed is counted by its text.
func codeLines(file, source string) []int {
	switch extension := path.Ext(file); {
	case extension == ".go":
		if lines, err := goStatements(source); err == nil {
			return lines
		}
	case extension == ".vue", extension == ".svelte":
		before, script, _ := strings.Cut(source, "<script")
		_, script, _ = strings.Cut(script[:max(strings.LastIndex(script, "</script>"), 0)], ">")
		return codeLines("script.ts", strings.Repeat("\n", strings.Count(before, "\n"))+script)
	case Language(file) == ".js":
		if tree, err := typescript.Parse(file, source); err == nil {
			return scriptStatements(tree.Root())
		}
	case extension == ".rs" && !strings.Contains(source, "fn "):
		return nil
	}
	var lines []int
	docstring := false
	for i, line := range strings.Split(source, "\n") {
		quotes := strings.Count(line, `"""`)
		if !docstring && holdsCode(file, line) && !strings.HasPrefix(strings.TrimSpace(line), `"""`) {
			lines = append(lines, i+1)
		}
		docstring = docstring != (quotes%2 == 1 && Language(file) == ".py")
	}
	return lines
}

// holdsCode reports whether a line is more than a comment or closing brackets, which some tools count.
func holdsCode(file, line string) bool {
	line = strings.TrimSpace(line)
	if Language(file) == ".py" {
		return strings.Trim(line, ")]},") != "" && line[0] != '#'
	}
	if strings.HasPrefix(line, "/*") || strings.HasPrefix(line, "* ") || line == "*" || strings.HasPrefix(line, "*/") {
		_, line, _ = strings.Cut(line, "*/")
	}
	line = strings.TrimLeft(line, ")]};, ")
	return line != "" && line != "else {" && !strings.HasPrefix(line, "//")
}

func goStatements(source string) ([]int, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var lines []int
	ast.Inspect(file, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt:
		case ast.Stmt:
			lines = append(lines, positions.PositionFor(node.Pos(), false).Line)
		}
		return true
	})
	return lines, nil
}

func scriptStatements(root syntax.Node) []int {
	var lines []int
	for node := range root.Descendants() {
		counted := syntax.Node{}
		switch node.Kind() {
		case "expression_statement", "return_statement", "throw_statement", "if_statement", "for_statement", "for_in_statement",
			"while_statement", "do_statement", "switch_statement", "try_statement", "break_statement", "continue_statement":
			counted = node
		case "variable_declarator", "public_field_definition":
			counted = node.Field("value")
		case "arrow_function":
			if body := node.Field("body"); body.Kind() != "statement_block" {
				counted = body
			}
		}
		if counted.Exists() && counted.Child(0).Kind() != "internal_module" {
			lines = append(lines, counted.Line())
		}
	}
	return lines
}

var ignoreHint = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(v8|c8|istanbul) ignore`) })

// shaken returns the code lines of the declarations that a report knows nothing
// of. A bundler drops those that nothing uses before they can be counted.
func shaken(file, source string, reported map[int]bool) []int {
	tree, err := typescript.Parse(file, source)
	if err != nil {
		return nil
	}
	var lines []int
	previous := 0
	for declaration := range tree.Root().Children() {
		known := ignoreHint().MatchString(tree.Source[previous:declaration.End()])
		for line := declaration.Line(); line <= declaration.EndLine() && !known; line++ {
			_, known = reported[line]
		}
		if previous = declaration.End(); !known {
			lines = append(lines, scriptStatements(declaration)...)
		}
	}
	return lines
}

// otherPlatform reports whether a Go file builds on some other system, and not on this one.
func otherPlatform(file, source string) bool {
	builds := func(platform string) bool {
		context := build.Default
		context.GOOS, context.GOARCH, _ = strings.Cut(platform, "/")
		context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(source)), nil }
		matched, _ := context.MatchFile(".", path.Base(file))
		return matched
	}
	platforms := []string{
		"linux/amd64", "linux/arm64", "linux/386", "darwin/amd64", "darwin/arm64", "windows/amd64",
		"freebsd/amd64", "openbsd/amd64", "netbsd/amd64", "solaris/amd64", "plan9/amd64", "js/wasm",
	}
	return path.Ext(file) == ".go" && !builds(runtime.GOOS+"/"+runtime.GOARCH) && slices.ContainsFunc(platforms, builds)
}

// generated reports whether a source says, in the customary way, that a program wrote it.
func generated(source string) bool {
	head := source[:min(len(source), 2048)]
	return strings.Contains(head, "@generated") || strings.Contains(head, "enerated ") && strings.Contains(head, "DO NOT EDIT")
}
