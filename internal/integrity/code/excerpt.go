package code

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// excerpt is one side of a file, less the blocks that the other side has too.
type excerpt struct {
	unit *eval.Unit
	// header is the length of the imports.
	header int
	cut    []tree.Span
	// kept holds the code of each block that stays.
	kept map[tree.Span]bool
}

func newExcerpt(unit *eval.Unit) *excerpt {
	e := &excerpt{unit: unit, kept: map[tree.Span]bool{}}
	if unit.Language.Header != nil {
		e.header = unit.Language.Header(unit.Text)
	}
	return e
}

// cutBlocks cuts those of a layout's blocks that are among others, and returns the places of the rest.
func (e *excerpt) cutBlocks(l layout, others []block) (kept []int) {
	shared := make(map[block]int, len(others))
	for _, b := range others {
		shared[b]++
	}
	for i, b := range l.blocks {
		span := l.spans[i]
		if shared[b] > 0 {
			shared[b]--
			e.cut = append(e.cut, span)
			continue
		}
		indent := len(b.text) - len(strings.TrimLeft(b.text, " \t"))
		e.kept[tree.Span{Start: span.Start + indent, End: span.Start + len(strings.TrimRight(b.text, "; \n"))}] = true
		kept = append(kept, i)
	}
	return kept
}

// lower returns nil unless each block that stays turns out to be one whole
// node, which shows that none of them opens a comment or a string around those cut.
// It takes over the opening, which is what lies before its root's end.
func (e *excerpt) lower(pair *syntax.Pair, opening tree.File) *tree.File {
	var spans []tree.Span
	start := int(opening.Root.End)
	for _, span := range e.cut {
		if strings.TrimSpace(e.unit.Text[start:span.Start]) != "" {
			spans = append(spans, tree.Span{Start: start, End: span.Start})
		}
		start = span.End
	}
	lowered, err := e.unit.Lower(pair, append(spans, tree.Span{Start: start, End: len(e.unit.Text)}))
	if err != nil || len(lowered.Gaps) > 0 {
		return nil
	}
	if opening.Root.End > 0 {
		lowered.Root.Start, lowered.Root.Kids = opening.Root.Start, slices.Concat(opening.Root.Kids, lowered.Root.Kids)
		lowered.Comments = slices.Concat(opening.Comments, lowered.Comments)
	}
	for n := range lowered.Root.Walk() {
		if n.Is(tree.Call) || n.Is(tree.Declare) || n.Is(tree.Func) || n.Has(tree.Quoted) {
			delete(e.kept, tree.Span{Start: int(n.Start), End: int(n.End)})
		}
	}
	if len(e.kept) > 0 {
		return nil
	}
	return lowered
}

func noOpening() tree.File { return tree.File{Root: &tree.Node{}} }

// opening returns the statements of the other side, such as imports and helpers, that stand
// before its first call at the margin, if the two sides are the same up to that line's end.
func (e *excerpt) opening(other *excerpt, lowered *tree.File) tree.File {
	if e.header == 0 {
		return noOpening() // only a language with a Header can be parsed from the middle
	}
	text := other.unit.Text
	i := slices.IndexFunc(lowered.Root.Kids, func(n *tree.Node) bool { return n.Is(tree.Call) && n.Start > 0 && text[n.Start-1] == '\n' })
	if i < 0 {
		return noOpening()
	}
	end := int(lowered.Root.Kids[i].Start)
	line, _, _ := strings.Cut(text[end:], "\n")
	if min(e.cut[0].Start, other.cut[0].Start) < end || !strings.HasPrefix(e.unit.Text, text[:end+len(line)]) {
		return noOpening()
	}
	return tree.File{
		Root:     &tree.Node{Start: lowered.Root.Start, End: int32(end), Kids: lowered.Root.Kids[:i]},
		Comments: slices.DeleteFunc(slices.Clone(lowered.Comments), func(c tree.Span) bool { return c.Start >= end }),
	}
}

// binding is a name that an import gives to a module, or to one of its members.
type binding struct{ name, module, member string }

// bindings fails if the header holds anything else, or a comment that runs past it.
func (e *excerpt) bindings(file *tree.File) (all map[binding]bool, ok bool) {
	all = map[binding]bool{}
	for _, n := range file.Root.Kids {
		if int(n.Start) >= e.header {
			break
		}
		switch module := eval.ImportOf(n); {
		case int(n.End) > e.header:
			return nil, false
		case n.Is(tree.Import):
			all[binding{module: n.Text}] = true
		case module != nil:
			all[binding{n.Kid(0).Text, module.Text, n.Kid(1).Text}] = true
		default:
			return nil, false
		}
	}
	return all, !slices.ContainsFunc(file.Comments, func(c tree.Span) bool { return c.Start < e.header && c.End > e.header })
}

// importsAgree reports whether the imports mean the same to the blocks that were cut: each that
// one side has alone is a name that the other side never spells, from a module that is not test code.
func (r *reader) importsAgree(old, current *excerpt, was, now *tree.File) bool {
	if old.unit.Text[:old.header] == current.unit.Text[:current.header] {
		return true
	}
	before, okBefore := old.bindings(was)
	after, okAfter := current.bindings(now)
	harmless := func(in *eval.Side, own, others map[binding]bool, other *eval.Unit) bool {
		for b := range own {
			if others[b] {
				continue
			}
			file, _ := other.Language.Resolve(in.FS, other.Path, b.module)
			if b.name == "" || other.Spells(b.name) || file != "" && holdsTestCode(in.Unit(other.Language, file)) {
				return false
			}
		}
		return true
	}
	return okBefore && okAfter && harmless(r.before, before, after, current.unit) && harmless(r.after, after, before, old.unit)
}
