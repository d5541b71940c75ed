package rust

import (
	"slices"
	"sort"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// tokens is code that is not parsed yet. A word is a Name; a literal or a mark is an Other with
// its text as written; a group is a List, whose Text is its opening bracket.
type tokens = []*tree.Node

// repetition is the Text of a "$( ... ) sep *" in a macro's rule. Its kids are a group, the separator and the operator.
const repetition = "$("

func is(token *tree.Node, text string) bool {
	return token != nil && token.Text == text && !token.Is(tree.List)
}

func (l *lowerer) token(n syntax.Node) *tree.Node {
	switch kind, text := n.Kind(), n.Text(); {
	case kind == "token_tree" || kind == "token_tree_pattern":
		group := l.at(n, tree.List, text[:min(1, len(text))], l.between(n)...)
		// A formatter adds and drops the last comma, except where it makes a tuple of one.
		if last := len(group.Kids) - 1; last > 0 && is(group.Kids[last], ",") && (group.Text != "(" || len(split(group.Kids)) > 1 || n.Parent().Kind() == "macro_invocation") {
			group.Kids = group.Kids[:last]
		}
		return group
	case kind == "token_repetition" || kind == "token_repetition_pattern":
		separator := strings.TrimSpace(text[min(len(text)-1, max(0, n.Find(")").End()-n.Start())) : len(text)-1])
		return l.at(n, tree.Other, repetition, l.at(n, tree.List, "", l.between(n)...), l.at(n, tree.Other, separator), l.at(n, tree.Other, text[len(text)-1:]))
	case kind == "token_binding_pattern":
		return l.at(n, tree.Name, n.Field("name").Text(), l.at(n, tree.Other, n.Field("type").Text()))
	case kind == "identifier" || kind == "metavariable" || strings.HasSuffix(kind, "_identifier") && !n.Child(0).Exists():
		return l.at(n, tree.Name, text)
	default:
		return l.at(n, tree.Other, text)
	}
}

// between lowers the tokens between a node's brackets.
func (l *lowerer) between(n syntax.Node) (all tokens) {
	open := false
	for child := range n.All() {
		switch kind := child.Kind(); {
		case !open:
			open = among(kind, "( [ {")
		case among(kind, ") ] }"):
			return l.resolvePaths(all)
		case len(all) > 0 && is(all[len(all)-1], "'"): // a lifetime or a label
			all[len(all)-1].Text += child.Text()
		default:
			all = append(all, l.token(child))
		}
	}
	return all
}

// resolvePaths spells out the modules of each path among tokens of test code, so that they can be parsed out of their context.
func (l *lowerer) resolvePaths(all tokens) (resolved tokens) {
	if !l.testOnly {
		return all
	}
	for i := 0; i < len(all); i++ {
		var modules []string
		first := i
		for ; i+2 < len(all) && is(all[i+1], "::") && !is(all[i+2], "<") && isModuleName(all[i].Text) && eval.LeadingName(all[i].Text) == all[i].Text && (first == 0 || !is(all[first-1], "::")); i += 2 {
			modules = append(modules, all[i].Text)
		}
		if module, inline := l.moduleOf(modules); len(modules) > 0 && !inline {
			resolved = append(resolved, &tree.Node{Kind: tree.Name, Text: module, Start: all[first].Start, End: all[i-2].End}, all[i-1])
		}
		if is(all[i], "Self") && l.self != "" {
			all[i].Text = l.self
		}
		resolved = append(resolved, all[i])
	}
	return resolved
}

// leaves lowers a declaration that has a meaning but no value to its bare tokens.
func (l *lowerer) leaves(n syntax.Node) *tree.Node {
	all := l.at(n, tree.List, "")
	skipUntil := 0
	for d := range n.Descendants() {
		switch {
		case d.Start() < skipUntil:
		case d.Kind() == "attribute_item" && isCosmetic(l.attribute(d)), d.Kind() == "visibility_modifier":
			skipUntil = d.End()
		case !d.Child(0).Exists() && d.Kind() != "," && (!d.Named() || !strings.ContainsAny(d.Text(), "({")):
			all.Kids = append(all.Kids, l.token(d))
		}
	}
	return all
}

// split cuts tokens at each comma. Nothing comes of one at the end.
func split(all tokens) (pieces []tokens) {
	for len(all) > 0 {
		end := fragmentEnd(all, ",")
		pieces = append(pieces, all[:end])
		all = all[min(end+1, len(all)):]
	}
	return pieces
}

// fragmentEnd returns the position of the first of the marks that is outside type arguments and a closure's parameters.
func fragmentEnd(all tokens, marks string) int {
	angles, params := 0, false
	for i, token := range all {
		previous := ""
		if i > 0 {
			previous = all[i-1].Text
		}
		switch {
		case token.Is(tree.List) && token.Text != "{":
		case angles == 0 && !params && among(token.Text, marks):
			return i
		case token.Text == "|" && (params || i == 0 || among(previous, "move = => async")):
			params = !params
		case token.Text == "<" && (i == 0 || previous == "::" || angles > 0 || all[i-1].Is(tree.Name) && isTypeName(previous)):
			angles++
		case angles > 0 && among(token.Text, "> >>"):
			angles = max(0, angles-len(token.Text))
		}
	}
	return len(all)
}

func isTypeName(name string) bool { return !isModuleName(name) && strings.ToUpper(name) != name }

// origin is a text that was put together from tokens, and where in the file each piece of it is.
type origin struct {
	text   strings.Builder
	pieces []piece
	// whole stands for the pieces that are not in the file at all.
	whole *tree.Node
}

type piece struct {
	offset, length int
	start, end     int32
}

func (o *origin) put(text string, at *tree.Node) {
	o.pieces = append(o.pieces, piece{o.text.Len(), len(text), at.Start, at.End})
	o.text.WriteString(text)
	o.text.WriteByte(' ')
}

// write adds code, given as text and as tokens in turn.
func (o *origin) write(code ...any) {
	for _, part := range code {
		if text, ok := part.(string); ok {
			o.put(text, o.whole)
			continue
		}
		for _, token := range part.(tokens) {
			bracket := strings.Index("([{", token.Text)
			switch {
			case !token.Is(tree.List):
				o.put(token.Text, token)
			case token.Text == "" || bracket < 0:
				o.write(token.Kids)
			default:
				o.put(token.Text, token)
				o.write(token.Kids)
				o.put(")]}"[bracket:bracket+1], token)
			}
		}
	}
}

// span maps a range of the text to the file.
func (o *origin) span(start, end int) (from, to int32) {
	find := func(offset int) piece {
		return o.pieces[max(0, sort.Search(len(o.pieces), func(i int) bool { return o.pieces[i].offset > offset })-1)]
	}
	first, last := find(start), find(max(start, end-1))
	from, to = first.start, last.end
	if int(first.end-first.start) == first.length { // it was copied whole
		from += int32(min(start-first.offset, first.length))
	}
	if int(last.end-last.start) == last.length {
		to = last.start + int32(min(max(start, end)-last.offset, last.length))
	}
	if from > to {
		return o.whole.Start, o.whole.End
	}
	return from, to
}

// parse lowers code as the statements of a block. It returns nil if the grammar rejects it.
func (l *lowerer) parse(whole *tree.Node, code ...any) *tree.Node {
	l.origin = &origin{whole: whole}
	l.origin.write(code...)
	parsed, err := rustGrammar().Parse(withoutKeywordMacros(l.origin.text.String()))
	if err != nil || len(parsed.Gaps()) > 0 {
		return nil
	}
	return l.block(parsed.Root()).Flag(tree.Inline)
}

// value lowers code as one expression, or returns nil.
func (l *lowerer) value(whole *tree.Node, code ...any) *tree.Node {
	return l.parse(whole, slices.Concat([]any{"let v ="}, code, []any{";"})...).Kid(0).Kid(1)
}
