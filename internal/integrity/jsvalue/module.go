package jsvalue

import (
	"errors"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax/typescript"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

type module struct {
	// named holds the exports of an ES module; common is CommonJS's "module" object.
	named, common *value.Value
}

func (m *module) namespace() *value.Value {
	if len(m.named.Fields) > 0 {
		return m.named
	}
	return m.common.Get("exports")
}

func (m *module) defaultExport() *value.Value {
	if exported := m.namespace().Get("default"); exported != nil || len(m.named.Fields) > 0 {
		return exported
	}
	// The empty object that "exports" starts as has no line.
	if exported := m.namespace(); exported != nil && (exported.Line > 0 || len(exported.Fields) > 0) {
		return exported
	}
	return nil
}

func (e *evaluator) load(file string) (*module, error) {
	if m := e.modules[file]; m != nil {
		return m, nil
	}
	text, err := e.loader.Read(file)
	if err != nil {
		return nil, err
	}
	at := value.Place{File: file, Line: 1}
	m := &module{&value.Value{Kind: value.Map, Place: at}, &value.Value{Kind: value.Map, Place: at}}
	exports := &value.Value{Kind: value.Map, Place: value.Place{File: file}}
	if !IsScript(file) {
		if exports, err = value.JSON(file, text); err != nil {
			return nil, err
		}
	}
	m.common.Fields = []value.Field{{Key: "exports", Place: at, Value: exports}}
	e.modules[file] = m
	if !IsScript(file) {
		return m, nil
	}
	tree, err := typescript.Parse(file, string(text))
	if err != nil {
		return nil, &value.Error{Place: at, Err: err}
	}
	if gaps := tree.Gaps(); len(gaps) > 0 {
		return nil, &value.Error{Place: value.Place{File: file, Line: gaps[0].Line()}, Err: errors.New("syntax error")}
	}
	top := &scope{file: file, module: m, names: map[string]*value.Value{
		"module": m.common, "exports": exports, "undefined": nil,
		"__dirname":  value.Of(value.String, path.Dir("/"+file), at),
		"__filename": value.Of(value.String, "/"+file, at),
	}}
	e.block(tree.Root(), top, &frame{})
	if len(exports.Fields) > 0 && exports.Line == 0 {
		exports.Place = exports.Fields[0].Place
	}
	return m, nil
}

// resolve loads what a specifier names, or returns nil if it is not in the repository.
func (e *evaluator) resolve(specifier string, s *scope) *module {
	var target string
	switch {
	case strings.HasPrefix(specifier, "."):
		target = path.Join(path.Dir(s.file), specifier)
	case strings.HasPrefix(specifier, "/") && e.loader.Locate != nil:
		target = path.Clean(specifier[1:])
	case e.loader.Locate != nil:
		target = e.loader.Locate(specifier)
	}
	if !fs.ValidPath(target) {
		return nil
	}
	var candidates []string
	if ext := path.Ext(target); IsScript(target) || ext == ".json" {
		// TypeScript sources are imported under the name that they compile to.
		candidates = []string{target, strings.TrimSuffix(target, ext) + strings.Replace(ext, "js", "ts", 1)}
	}
	for _, suffix := range []string{".ts", ".js", ".mjs", ".mts", ".cjs", ".cts", ".json", "/index.ts", "/index.js", "/index.mjs"} {
		candidates = append(candidates, path.Clean(target+suffix))
	}
	for _, candidate := range candidates {
		m, err := e.load(candidate)
		if !errors.Is(err, fs.ErrNotExist) {
			e.err = errors.Join(e.err, err)
			return m
		}
	}
	return nil
}

// foreign stands for a module that is not in the repository, or its default export.
func foreign(specifier string, at value.Place) *value.Value {
	return value.Of(value.Unknown, "import("+strconv.Quote(strings.TrimPrefix(specifier, "node:"))+")", at)
}

// imported gives one export of a module: "default", a name, or "*" for all.
func (e *evaluator) imported(source syntax.Node, name string, s *scope) *value.Value {
	specifier, at := e.eval(source, s).Str(), s.at(source)
	switch m := e.resolve(specifier, s); {
	case m != nil && name == "*":
		return m.namespace()
	case m != nil && name == "default":
		return m.defaultExport()
	case m != nil:
		return e.member(m.namespace(), name, at)
	case name == "*" || name == "default":
		return foreign(specifier, at)
	}
	return e.member(foreign(specifier, at), name, at)
}

func (e *evaluator) importStatement(n syntax.Node, s *scope) {
	if n.Find("type").Exists() {
		return
	}
	if clause := n.Find("import_require_clause"); clause.Exists() {
		s.names[clause.Child(0).Text()] = e.imported(clause.Field("source"), "*", s)
		return
	}
	source, clause := n.Field("source"), n.Find("import_clause")
	if !clause.Exists() {
		e.imported(source, "*", s) // for what it does to other modules
	}
	for part := range clause.Children() {
		switch part.Kind() {
		case "identifier":
			s.names[part.Text()] = e.imported(source, "default", s)
		case "namespace_import":
			s.names[part.Child(0).Text()] = e.imported(source, "*", s)
		default:
			for specifier := range part.Children() {
				s.names[localName(specifier)] = e.imported(source, specifier.Field("name").Text(), s)
			}
		}
	}
}

func localName(specifier syntax.Node) string {
	if alias := specifier.Field("alias"); alias.Exists() {
		return alias.Text()
	}
	return specifier.Field("name").Text()
}

func (e *evaluator) exportStatement(n syntax.Node, s *scope) {
	export := func(name string, v *value.Value) {
		s.module.named.Fields = append(s.module.named.Fields, value.Field{Key: name, Place: s.at(n), Value: v})
	}
	source, declaration := n.Field("source"), n.Field("declaration")
	switch {
	case n.Find("default").Exists() && declaration.Exists():
		export("default", e.eval(declaration, s))
	case n.Find("default").Exists() || n.Find("=").Exists():
		export("default", e.eval(n.Child(0), s))
	case declaration.Exists():
		declared := s.inner()
		e.statement(declaration, declared, &frame{})
		for node := range declaration.Descendants() {
			if v, ok := declared.names[node.Text()]; ok && strings.Contains(node.Kind(), "identifier") {
				s.names[node.Text()] = v
				export(node.Text(), v)
				delete(declared.names, node.Text())
			}
		}
	case n.Find("*").Exists():
		for _, field := range e.imported(source, "*", s).Entries() {
			if field.Key != "default" {
				export(field.Key, field.Value)
			}
		}
	}
	for specifier := range n.Find("export_clause").Children() {
		if name := specifier.Field("name"); source.Exists() {
			export(localName(specifier), e.imported(source, name.Text(), s))
		} else {
			export(localName(specifier), e.eval(name, s))
		}
	}
}
