package golang

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// The labels of the Other nodes that operator gives a meaning to. No name can spell one.
const (
	opLiteral  = "struct literal" // type, Map or List of the fields
	opNilOf    = "nil pointer"    // the type pointed to
	opRange    = "range of"       // collection, whether the key is used
	opSlice    = "slice of"       // collection, low, high
	opTester   = "test parameter" // the argument
	opReady    = "select case"    // channel, whether the case fails the test
	opGo       = "go statement"   // function
	opParts    = "other files of" // the name of a type
	opType     = "named type"     // its definition
	opOutput   = "example output" // text, whether its order counts
	opCaptured = "shared value"   // the first value of a variable that a function literal assigns to
	opLookup   = "map lookup"     // map, key
	opReceive  = "<-"
	opAssigned = "type assertion"      // value, type
	opCast     = "sure type assertion" // value, type
)

// lowerer turns one file into the common tree.
type lowerer struct {
	file *ast.File
	size int
	// types holds the types that the file declares, at any depth.
	types map[string]ast.Expr
	// results names the results of the function that is being lowered.
	results []*ast.Ident
	// iota is the position in a group of constants, or -1.
	iota int
	// labels holds those seen so far in the file, which tells a jump back from a jump ahead.
	labels []string
	depth  int
}

var errTooDeep = fmt.Errorf("it nests more than %d levels deep", syntax.MaxDepth)

func lower(source *evidence.Source, only []tree.Span) (lowered *tree.File, err error) {
	if len(source.Text) > syntax.MaxBytes {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(source.Text), syntax.MaxBytes)
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", within(source.Text, only), parser.ParseComments|parser.SkipObjectResolution)
	var rejected scanner.ErrorList
	if err != nil && !errors.As(err, &rejected) {
		return nil, err
	}
	// One lost brace swallows all that follows, so nothing is made of a file with an error. A generic method is read all the same.
	for _, problem := range rejected {
		if !strings.Contains(problem.Msg, "method must have no type parameters") {
			return nil, fmt.Errorf("line %d is not Go: %s", problem.Pos.Line, problem.Msg)
		}
	}
	l := &lowerer{file: file, size: len(source.Text), types: map[string]ast.Expr{}, iota: -1}
	defer func() {
		if stop := recover(); stop == errTooDeep { //nolint:errorlint // the very value that descend panics with
			lowered, err = nil, errTooDeep
		} else if stop != nil {
			panic(stop)
		}
	}()
	lowered = &tree.File{Root: &tree.Node{Kind: tree.Block, End: int32(l.size), Kids: l.topLevel()}}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			lowered.Comments = append(lowered.Comments, tree.Span{Start: l.offset(comment.Pos()), End: l.offset(comment.End())})
		}
	}
	return lowered, nil
}

// within blanks all that lies outside the spans, if there are any.
func within(text string, only []tree.Span) []byte {
	if len(only) == 0 {
		return []byte(text)
	}
	kept := bytes.Repeat([]byte{' '}, len(text))
	for _, span := range only {
		copy(kept[span.Start:], text[span.Start:span.End])
	}
	return kept
}

// offset relies on the file being the first of its FileSet, whose positions start at 1.
func (l *lowerer) offset(pos token.Pos) int { return max(0, min(int(pos)-1, l.size)) }

func (l *lowerer) at(n ast.Node, kind tree.Kind, text string, kids ...*tree.Node) *tree.Node {
	start := l.offset(n.Pos())
	return &tree.Node{Kind: kind, Text: text, Kids: kids, Start: int32(start), End: int32(max(start, l.offset(n.End())))}
}

func (l *lowerer) name(id *ast.Ident) *tree.Node { return l.at(id, tree.Name, id.Name) }

func (l *lowerer) boolean(n ast.Node, value bool) *tree.Node {
	return l.at(n, tree.Bool, strconv.FormatBool(value))
}

func (l *lowerer) descend() {
	if l.depth++; l.depth > syntax.MaxDepth {
		panic(errTooDeep)
	}
}

// topLevel lowers the declarations. The methods of a type become the members of one Class.
func (l *lowerer) topLevel() []*tree.Node {
	for _, decl := range l.file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok {
			l.noteTypes(group)
		}
	}
	var all []*tree.Node
	for _, decl := range l.file.Decls {
		switch d := decl.(type) {
		case *ast.GenDecl:
			for _, n := range l.declarations(d) {
				if n.Kid(0).Text == "_" || n.Kid(0).Is(tree.Spread) {
					all = append(all, n.Flag(tree.Implicit))
				} else {
					all = append(all, n.Flag(tree.Hoisted))
				}
			}
		case *ast.FuncDecl:
			if d.Recv == nil {
				all = append(all, l.declareFunction(d))
			}
		}
	}
	shareSetUp(all)
	return l.attachMethods(all)
}

// implicitFunctions are called by the runtime or the standard library, with no mention at the call site.
const implicitFunctions = "init Error String GoString Format Unwrap Is As Equal Len Less Swap Read Write Close ServeHTTP Scan Value"

func (l *lowerer) declareFunction(d *ast.FuncDecl) *tree.Node {
	function := l.function(d, d.Recv, d.Type, d.Body)
	function.Text = d.Name.Name
	shareCaptured(function.Kid(1))
	results := l.at(d.Type, tree.List, "")
	for i := range d.Type.Results.NumFields() {
		results.Kids = append(results.Kids, l.at(d.Type, tree.String, eval.ResultName(d.Name.Name, strconv.Itoa(i))))
	}
	function.Kids = append(function.Kids, results)
	if output := l.exampleOutput(d); output != nil {
		// The output is compared however the body returns.
		body := l.at(d.Body, tree.Func, "", l.at(d.Body, tree.List, ""), function.Kid(1))
		function.Kids[1] = l.at(d.Body, tree.Block, "", l.at(d.Body, tree.Call, "", body), output)
	}
	declaration := l.at(d, tree.Declare, "", l.name(d.Name), function).Flag(tree.Hoisted)
	marshals := strings.HasPrefix(d.Name.Name, "Marshal") || strings.HasPrefix(d.Name.Name, "Unmarshal")
	if d.Name.Name == "init" || d.Recv != nil && (marshals || among(d.Name.Name, implicitFunctions)) {
		declaration.Flag(tree.Implicit)
	}
	return declaration
}

func (l *lowerer) attachMethods(all []*tree.Node) []*tree.Node {
	declared := map[string]*tree.Node{}
	for _, n := range all {
		declared[n.Kid(0).Text] = n
	}
	for _, decl := range l.file.Decls {
		d, ok := decl.(*ast.FuncDecl)
		if !ok || d.Recv == nil || len(d.Recv.List) == 0 {
			continue
		}
		name := baseName(d.Recv.List[0].Type)
		owner := declared[name]
		if owner == nil { // the type is in another file
			owner = l.at(d, tree.Declare, "", l.at(d.Recv, tree.Name, name), nil).Flag(tree.Hoisted)
			declared[name], all = owner, append(all, owner)
		}
		if definition := owner.Kid(1); !definition.Is(tree.Class) {
			owner.Kids[1] = l.class(d, name, nil)
			if definition != nil {
				owner.Kids[1].Kids[1].Kids = []*tree.Node{definition}
			} else {
				owner.Kids[1].Flag(tree.Inline)
			}
		}
		members := owner.Kid(1).Kid(1)
		members.Kids = append(members.Kids, l.declareFunction(d))
	}
	return all
}

func (l *lowerer) noteTypes(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		if s, ok := spec.(*ast.TypeSpec); ok {
			l.types[s.Name.Name] = s.Type
		}
	}
}

// declarations lowers a group of imports, constants, variables or types.
func (l *lowerer) declarations(group *ast.GenDecl) (all []*tree.Node) {
	l.noteTypes(group)
	var repeated *ast.ValueSpec
	for i, spec := range group.Specs {
		switch s := spec.(type) {
		case *ast.ImportSpec:
			all = append(all, l.imports(s)...)
		case *ast.TypeSpec:
			all = append(all, l.at(s, tree.Declare, "", l.name(s.Name), l.definition(s)))
		case *ast.ValueSpec:
			if repeated == nil || len(s.Values) > 0 || group.Tok != token.CONST {
				repeated = s
			}
			if group.Tok == token.CONST {
				l.iota = i
			}
			all = append(all, l.variables(s, repeated.Type, repeated.Values)...)
			l.iota = -1
		}
	}
	return all
}

func (l *lowerer) variables(s *ast.ValueSpec, of ast.Expr, values []ast.Expr) (all []*tree.Node) {
	if len(values) == 1 && len(s.Names) > 1 {
		pattern := l.at(s, tree.List, "")
		for _, id := range s.Names {
			pattern.Kids = append(pattern.Kids, l.name(id))
		}
		return []*tree.Node{l.at(s, tree.Declare, "", pattern, l.commaOK(values[0]))}
	}
	for i, id := range s.Names {
		if i < len(values) {
			all = append(all, l.at(s, tree.Declare, "", l.name(id), l.expression(values[i])))
		} else {
			all = append(all, l.at(s, tree.Declare, "", l.name(id), l.fresh(of)))
		}
	}
	return all
}

func (l *lowerer) imports(s *ast.ImportSpec) (all []*tree.Node) {
	module, _ := strconv.Unquote(s.Path.Value)
	pattern := l.at(s, tree.Name, packageName(module))
	if s.Name != nil {
		pattern.Text = s.Name.Name
	}
	if pattern.Text == "." {
		pattern = l.at(s, tree.Spread, "")
		for name := range strings.FieldsSeq(dotNames(module)) {
			all = append(all, l.at(s, tree.Declare, "", l.at(s, tree.Name, name), l.at(s, tree.Member, name, l.at(s.Path, tree.Import, module))))
		}
	}
	return append(all, l.at(s, tree.Declare, "", pattern, l.at(s.Path, tree.Import, module)))
}

// packageName is the name that an import path gives by convention: "gopkg.in/yaml.v3" and "x/go-yaml/v2" are both yaml.
func packageName(module string) string {
	name := path.Base(module)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && strings.Contains(module, "/") {
		name = path.Base(path.Dir(module))
	}
	name, _, _ = strings.Cut(name, ".")
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(name, "go-"), "-go"), "-", "")
}

// exampleOutput lowers the comment that makes an Example a test, if it has one.
func (l *lowerer) exampleOutput(d *ast.FuncDecl) *tree.Node {
	if d.Body == nil || !strings.HasPrefix(d.Name.Name, "Example") {
		return nil
	}
	after, _ := slices.BinarySearchFunc(l.file.Comments, d.Body.End(), func(g *ast.CommentGroup, end token.Pos) int { return int(g.Pos() - end) })
	if after == 0 || l.file.Comments[after-1].Pos() < d.Body.Pos() {
		return nil
	}
	last := l.file.Comments[after-1]
	label, text, _ := strings.Cut(last.Text(), ":")
	label = strings.ToLower(strings.TrimSpace(label))
	if label != "output" && label != "unordered output" {
		return nil
	}
	return l.at(last, tree.Other, opOutput, l.at(last, tree.String, strings.TrimSpace(text)), l.boolean(last, label == "output"))
}
