package subject

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// maxReachedFiles bounds the files parsed for one test. Past it, any change of meaning is taken to be in reach.
const maxReachedFiles = 60

// Changed reports whether the code that a baseline test reaches changes its meaning. Reach goes
// by names and imports. Where it cannot be followed, a change that it could lead to counts.
func (p *Production) Changed(test *evidence.Test) bool {
	if len(p.code)+len(p.data)+len(p.helpers) == 0 {
		return false
	}
	changed, known := p.answers[test]
	if !known {
		changed = p.search(test, true).meetsChange() || p.quotesEdit(test)
		p.answers[test] = changed
	}
	return changed
}

// reaches reports whether a test may run the baseline's side of an edit.
func (p *Production) reaches(test *evidence.Test, e *edit) bool {
	w := p.walkOf(test)
	return w.mayReach(e.file) || slices.ContainsFunc(e.was, func(d *declaration) bool { return w.reached[d] })
}

// walkOf returns the whole search from a test.
func (p *Production) walkOf(test *evidence.Test) *walk {
	if p.walked == nil || p.walked.test != test {
		p.walked = p.search(test, false)
	}
	return p.walked
}

// walk is the search from one test.
type walk struct {
	*Production
	test *evidence.Test
	// queue holds what is still to be looked at, nearest to the test first.
	queue   []func()
	wanted  map[[2]string]bool
	reached map[*declaration]bool
	files   map[string]*outline
	// members holds the names seen after a dot; waiting, what to do when one is first seen.
	members map[string]bool
	waiting map[string][]func()
	// packages are the files whose neighbours may declare any member.
	packages []string
	// changed is the answer. Lost is true once an import could not be followed; library, once one led out of the project.
	changed, lost, library bool
	// shed is the balance of the edits in reach, once it is asked for.
	shed *balance
}

// search follows a test into production code; with hasty, only as far as the first change of meaning.
func (p *Production) search(test *evidence.Test, hasty bool) *walk {
	w := &walk{
		Production: p, test: test, wanted: map[[2]string]bool{}, reached: map[*declaration]bool{}, files: map[string]*outline{},
		members: map[string]bool{}, waiting: map[string][]func(){},
	}
	seen := map[uint64]bool{}
	for _, a := range test.Assertions {
		for _, claim := range a.Claims {
			claim.Subject.Visit(seen, w.start)
			claim.Expected.Visit(seen, w.start)
		}
	}
	for _, step := range test.Steps {
		step.Term.Visit(seen, w.start)
	}
	for i := 0; i < len(w.queue) && (!hasty || !w.changed) && len(w.files) < maxReachedFiles; i++ {
		w.queue[i]()
	}
	return w
}

// blind is true of a test that names no production code, and so drives it from outside, as through a browser.
func (w *walk) blind() bool { return len(w.reached) == 0 || len(w.files) >= maxReachedFiles }

// mayReach reports whether a way that could not be followed may lead to a file.
func (w *walk) mayReach(file string) bool { return w.blind() || w.lost && w.files[file] == nil }

func (w *walk) meetsChange() bool {
	return w.changed || slices.ContainsFunc(w.helpers, w.testsHelper) ||
		slices.ContainsFunc(w.code, func(file string) bool { return w.mayReach(file) && w.alters(file) }) ||
		slices.ContainsFunc(w.data, func(file string) bool { return w.blind() || w.reads(file) })
}

// testsHelper reports whether a helper beside the test changes, and is its subject: the evaluator does not see into one that is.
func (w *walk) testsHelper(file string) bool {
	if path.Dir(file) != path.Dir(w.test.File) {
		return false
	}
	names, known := w.helperEdits[file]
	if !known {
		language := w.languageOf(file)
		names, _ = EditedNames(w.before.Unit(language, file), w.after.Unit(language, file))
		w.helperEdits[file] = names
	}
	return slices.ContainsFunc(names, func(name string) bool { return w.wanted[[2]string{w.test.File, name}] })
}

func (w *walk) start(t *evidence.Term) {
	switch {
	case t.Is(evidence.Member), t.Is(evidence.String):
		w.member(t.Text)
	case t.Is(evidence.Op): // the project's own method may be what was read as an operation
		for name := range strings.FieldsSeq(methodsBehind(t.Text)) {
			w.member(name)
		}
	case !t.Is(evidence.Symbol) && !t.Is(evidence.Module) && (!t.Is(evidence.Map) || t.Text == ""): // a struct literal names its type
	case !t.Has(evidence.Project):
	case t.Origin == "":
		w.want(w.test.File, t.Text)
	case w.languageOf(t.Origin) == nil:
		w.lost, w.library = true, true
	case t.Is(evidence.Module):
		w.wantAll(t.Origin)
	default:
		w.want(t.Origin, t.Text)
	}
}

func (w *walk) member(name string) {
	if w.members[name] {
		return
	}
	w.members[name] = true
	w.queue = append(w.queue, w.waiting[name]...)
	for _, file := range w.packages {
		w.want(file, name)
	}
}

// whenMember does something if, or as soon as, a name is seen after a dot.
func (w *walk) whenMember(name string, do func()) {
	if w.members[name] {
		w.queue = append(w.queue, do)
	} else {
		w.waiting[name] = append(w.waiting[name], do)
	}
}

// open reads a file, and reaches what runs whenever it is loaded.
func (w *walk) open(file string) *outline {
	if o := w.files[file]; o != nil {
		return o
	}
	o := w.outline(w.before, file)
	w.files[file] = o
	if o.unit == nil {
		return o
	}
	staleBuild := eval.InFolder(file, "dist") && !w.before.Differs(file) &&
		wordlist.ContainsAny(eval.TextOf(w.before.FS, "package.json"), `"pretest"`, `"build"`) // the tests run on a fresh one
	w.lost = w.lost || o.unread || staleBuild
	w.changed = w.changed || w.gainsImplicit(o, "") || o.unread && w.before.Differs(file)
	for _, d := range o.all {
		if d.class != "" {
			w.whenMember(d.name, func() { w.reach(d, o) })
		} else if d.implicit {
			w.queue = append(w.queue, func() { w.reach(d, o) })
		}
	}
	if w.before.Differs(file) {
		for _, d := range w.outline(w.after, file).all {
			// A new method takes the calls that an inherited one took, or makes its type fit an interface.
			if d.class != "" && d.value.Is(tree.Func) && o.byName[d.name] == nil && o.byName[d.class] != nil {
				w.whenMember(d.name, func() { w.changed = true })
			}
		}
	}
	return o
}

// want looks for what a name means in a file: its own declaration, a neighbour's, or one that it imports wholesale.
func (w *walk) want(file, name string) {
	if key := [2]string{file, name}; !w.wanted[key] {
		w.wanted[key] = true
		w.queue = append(w.queue, func() { w.find(file, name) })
	}
}

func (w *walk) find(file, name string) {
	language := w.languageOf(file)
	if language == nil {
		w.lost = true
		return
	}
	found := false
	for _, candidate := range w.declarers(language, file, name) {
		if found && !language.TypedConditions {
			break
		}
		o := w.open(candidate)
		for _, d := range o.byName[name] {
			found = true
			w.reach(d, o)
		}
	}
	if language.Neighbours != nil && language.OwnGlobal != nil && !slices.ContainsFunc(w.packages, func(other string) bool { return path.Dir(other) == path.Dir(file) }) {
		w.packages = append(w.packages, file)
		for _, member := range slices.Sorted(maps.Keys(w.members)) {
			w.want(file, member)
		}
	}
	if o := w.files[file]; !found && o != nil {
		w.findElsewhere(o, name)
	}
}

// declarers lists a file and those of its neighbours that may declare a name, if they are production code. Every test asks about the same names.
func (p *Production) declarers(language *eval.Language, file, name string) []string {
	files, known := p.declaring[[2]string{file, name}]
	if !known {
		for i, candidate := range append([]string{file}, p.before.Neighbours(language, file)...) {
			if unit := p.before.Unit(language, candidate); unit != nil && shipped(unit.Role) && (i == 0 || unit.Declares(name)) {
				files = append(files, candidate)
			}
		}
		p.declaring[[2]string{file, name}] = files
	}
	return files
}

func (w *walk) findElsewhere(o *outline, name string) {
	importsAll := false
	for _, d := range o.byName[""] {
		if len(d.imports) == 1 && d.imports[0].name == "*" {
			importsAll = true
			w.follow(o, imported{d.imports[0].module, name})
		}
	}
	if !importsAll && name != "default" && name != "exports" && o.unit != nil && !o.unit.Spells(name) &&
		wordlist.ContainsAny(o.unit.Text, "\ndef __getattr__(", "\nsys.modules[__name__] = ") {
		w.lost = true // the module makes its names when they are asked for
	}
	if name != "default" && o.byName["default"] != nil && o.unit.Spells(name) {
		w.member(name)
		w.want(o.unit.Path, "default")
	}
}

// wantAll is for a module that is used as a whole.
func (w *walk) wantAll(file string) {
	if key := [2]string{file, "*"}; !w.wanted[key] {
		w.wanted[key] = true
		w.want(file, "default")
		w.want(file, "exports") // as in "exports = module.exports = main"
		w.queue = append(w.queue, func() {
			o := w.open(file)
			for _, d := range o.all {
				w.whenMember(d.name, func() { w.reach(d, o) })
				if len(d.imports) == 1 && d.imports[0].name == "*" {
					w.follow(o, imported{module: d.imports[0].module})
				}
			}
		})
	}
}

func (w *walk) reach(d *declaration, o *outline) {
	if w.reached[d] {
		return
	}
	w.reached[d] = true
	w.changed = w.changed || !w.keepsMeaning(d, o)
	for _, name := range d.free {
		w.want(o.unit.Path, name)
		if o.unit.Language.ImplicitThis { // it may be inherited
			w.member(name)
		}
	}
	for _, name := range d.members {
		w.member(name)
	}
	for _, i := range d.imports {
		w.follow(o, i)
	}
	if d.name == "" {
		return
	}
	for _, member := range o.implicit[d.name] {
		w.reach(member, o)
	}
	w.changed = w.changed || w.gainsImplicit(o, d.name)
}

func (w *walk) follow(from *outline, i imported) {
	file, own := w.before.Resolve(from.unit, i.module)
	switch {
	case file == "":
		w.lost, w.library = w.lost || own, true
	case i.name == "" || i.name == "*":
		w.wantAll(file)
	default:
		w.want(file, i.name)
		if from.unit.Language.LocalAssignment && w.before.Unit(from.unit.Language, file) != nil {
			// What is imported from a package may be a module of it.
			if inner, _ := w.before.Resolve(from.unit, strings.TrimSuffix(i.module, ".")+"."+i.name); inner != "" {
				w.wantAll(inner)
			}
		}
	}
}

// methodsBehind returns the names of the methods that the languages read as an operation.
func methodsBehind(operation string) string {
	switch operation {
	case "len":
		return "length size len count Len isEmpty is_empty"
	case "contains":
		return "has includes contains Contains containsKey contains_key"
	case "prefix", "suffix":
		return "startsWith endsWith starts_with ends_with"
	case "each":
		return "forEach iter"
	}
	return operation
}
