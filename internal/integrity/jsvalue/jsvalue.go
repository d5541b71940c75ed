// Package jsvalue works out what a JavaScript or TypeScript module exports
// without running it. What only running could tell stays value.Unknown.
package jsvalue

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// The budget of one evaluation, imports included. Real configs take a few thousand steps.
const (
	maxSteps = 2_000_000
	maxDepth = 400
)

var errBudget = fmt.Errorf("evaluating it takes more than the limit of %d steps or %d levels", maxSteps, maxDepth)

// Module is what evaluating a file gave.
type Module struct {
	// Value is the default export. An exported function has been called, and
	// what it passed to config.set, as Karma's do, stands in for its result.
	Value *value.Value
	// Effects are the statements that were not followed and may have altered Value.
	Effects []*value.Value
}

// Loader evaluates modules.
type Loader struct {
	// Read returns a file's decoded text, or fs.ErrNotExist.
	Read func(path string) ([]byte, error)
	// Locate, if set, gives the path within the repository for an import of a package, or "".
	// Without it, only relative imports are followed.
	Locate func(specifier string) string
}

// Export returns the default export of a script, or the content of a JSON
// file. It is Unknown if anything that was not followed may have altered it.
// No node of the result is nil.
func Export(fsys fs.FS, file string) (*value.Value, error) {
	module, err := Loader{Read: func(name string) ([]byte, error) {
		data, err := fs.ReadFile(fsys, name)
		return change.Text(data), err
	}}.Load(file)
	switch {
	case err != nil:
		return nil, err
	case len(module.Effects) > 0:
		return module.Effects[0], nil
	case module.Value == nil:
		return nil, &value.Error{Place: value.Place{File: file, Line: 1}, Err: errors.New("it has no default export")}
	}
	nameUndefined(module.Value)
	return module.Value, nil
}

func nameUndefined(v *value.Value) {
	name := func(child **value.Value, at value.Place) {
		if *child == nil {
			*child = value.Of(value.Unknown, "undefined", at)
		}
		nameUndefined(*child)
	}
	for i := range v.Items {
		name(&v.Items[i], v.Place)
	}
	for i := range v.Fields {
		name(&v.Fields[i].Value, v.Fields[i].Place)
	}
}

// Load evaluates a file. Paths that the module builds from its own location
// come out rooted at "/", which stands for the root that Read reads from.
func (l Loader) Load(file string) (Module, error) {
	e := &evaluator{loader: l, modules: map[string]*module{}, functions: map[*value.Value]*function{}, adopted: map[*value.Value]bool{}}
	loaded, err := e.load(file)
	if err != nil {
		return Module{}, err
	}
	exported := loaded.defaultExport()
	if e.functions[exported] != nil {
		exported = e.callConfig(exported)
	}
	if e.err != nil {
		return Module{}, e.err
	}
	for _, altered := range e.alterations {
		if altered.object != exported {
			e.effects = append(e.effects, altered.statement)
		}
	}
	if exported, err = value.Bounded(exported); err != nil {
		return Module{}, err
	}
	return Module{exported, e.effects}, nil
}

// IsScript reports whether a file's name says JavaScript or TypeScript.
func IsScript(file string) bool {
	switch path.Ext(file) {
	case ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		return true
	}
	return false
}

// evaluator holds the state of one evaluation. Once err is set, every step
// returns at once, so that callers need not check.
type evaluator struct {
	loader    Loader
	modules   map[string]*module
	functions map[*value.Value]*function
	effects   []*value.Value
	// adopted holds the objects of packages that were altered, and alterations the statements that did it.
	adopted     map[*value.Value]bool
	alterations []alteration
	// configured collects what was passed to config.set.
	configured *value.Value
	// guard is the unsettled condition under which the current statement runs, or "".
	guard        string
	steps, depth int
	err          error
}

// spend charges steps to the budget, and reports whether evaluation may go on.
func (e *evaluator) spend(steps int, at value.Place) bool {
	if e.steps += steps; e.err == nil && (e.steps > maxSteps || e.depth > maxDepth) {
		e.err = &value.Error{Place: at, Err: errBudget}
	}
	return e.err == nil
}

// spell is v.String, charged to the budget. It is also how a value that may
// be huge or cyclic is vetted before it is walked.
func (e *evaluator) spell(v *value.Value) string {
	if e.err != nil || v == nil {
		return "undefined"
	}
	if _, e.err = value.Bounded(v); e.err != nil {
		return ""
	}
	text := v.String()
	e.spend(len(text)/4, v.Place)
	return text
}

func (e *evaluator) either(condition string, items ...*value.Value) *value.Value {
	choice := value.Either(condition, items...)
	if e.spell(choice); e.err != nil {
		return nil
	}
	return choice
}
