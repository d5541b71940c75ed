package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// hasDocTest reports whether a doc comment may hold an example that asserts.
func hasDocTest(text string) bool {
	return strings.Contains(text, "```") && wordlist.ContainsAny(text, "/// assert", "//! assert", "///     assert", "//!     assert", "/// # assert")
}

// docTests finds the examples in doc comments that assert something.
func docTests(text string, comments []tree.Span) (all []*tree.Node) {
	var open *tree.Node
	module := false
	finish := func() {
		if open != nil && strings.Contains(text[open.Start:open.End], "assert") {
			open.Kids[0] = &tree.Node{Kind: tree.String, Text: documented(text[open.End:], module), Start: open.Start, End: open.Start}
			all = append(all, open)
		}
		open = nil
	}
	for _, span := range comments {
		comment := text[span.Start:span.End]
		if !strings.HasPrefix(comment, "///") && !strings.HasPrefix(comment, "//!") {
			continue
		}
		if open != nil && holdsItem(text[open.End:span.Start]) { // an example with no closing fence ends with its comment
			finish()
		}
		line := strings.TrimLeft(comment[3:], " \t")
		at := &tree.Node{Kind: tree.Other, Start: int32(span.Start), End: int32(span.End)}
		switch fence := strings.HasPrefix(line, "```"); {
		case fence && open == nil:
			at.Text = strings.NewReplacer(",", " ", "`", "", "\n", "").Replace(line)
			open = &tree.Node{Kind: tree.Other, Flags: tree.Quoted | tree.TestOnly, Text: opDocTest, Kids: tokens{nil, at}, Start: at.Start, End: at.End}
			module = comment[2] == '!'
		case fence:
			open.End = at.End
			finish()
		case open != nil:
			open.End = at.End
			if line = strings.TrimPrefix(line, "# "); strings.TrimSpace(line) != "#" { // a hidden line runs all the same
				at.Text, at.Start = line, int32(span.End-len(line))
				open.Kids = append(open.Kids, at)
			}
		}
	}
	finish()
	return all
}

// holdsItem reports whether the text between two doc comments has more than attributes and plain comments.
func holdsItem(between string) bool {
	for line := range strings.Lines(between) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != '/' {
			return true
		}
	}
	return false
}

// documented returns the name of the item that comes next.
func documented(after string, module bool) string {
	for line := range strings.Lines(after) {
		if line = strings.TrimSpace(line); module {
			break
		} else if strings.HasPrefix(line, "/") || strings.HasPrefix(line, "#") {
			continue
		}
		for word := range wordlist.Names(line) {
			if !among(word, "pub crate super const async unsafe extern fn struct enum trait type mod static macro_rules impl") {
				return word
			}
		}
	}
	return "the module"
}

// declareDocTest follows rustdoc: it runs an example unless a word after the fence says otherwise.
func declareDocTest(m *eval.Machine, n *tree.Node) {
	if movesToDocument(m, n) {
		return
	}
	var marks []evidence.Mark
	var expectation *tree.Node
	for word := range strings.FieldsSeq(n.Kid(1).Text) {
		switch {
		case word == "should_panic":
			expectation = &tree.Node{Start: n.Kid(1).Start, End: n.Kid(1).End}
		case word != "rust" && !strings.HasPrefix(word, "edition") && word != "standalone_crate" && word != "test_harness":
			marks = []evidence.Mark{{Kind: evidence.Skip, Place: m.At(n.Kid(1)), Customary: true}}
		}
	}
	m.Test("example of "+n.Kid(0).Text, m.At(n), marks, func() {
		// An example is about its item, and goes with it, even if it only uses that without naming it.
		m.Invoke(evidence.Named(evidence.Symbol, n.Kid(0).Text, m.File().Path, true))
		expecting(m, expectation, func() {
			m.Expand(n, func() *tree.Node {
				code := newLowerer().value(n, "{", n.Kids[2:], "}")
				if code != nil && strings.Contains(m.At(n).Text(), "fn main()") {
					main := &tree.Node{Kind: tree.Name, Text: "main", Start: n.Start, End: n.End}
					code.Kids = append(code.Kids, &tree.Node{Kind: tree.Call, Kids: tokens{main}, Start: n.Start, End: n.End})
				}
				return code
			})
		})
	})
}

// movesToDocument reports whether an example of the baseline leaves its comment for a file that a doc attribute brings in, where it still runs.
func movesToDocument(m *eval.Machine, example *tree.Node) bool {
	later, file := m.Side().Later(), m.File().Path
	if later == nil {
		return false
	}
	now := eval.TextOf(later.FS, file)
	if !strings.Contains(now, "include_str!") || strings.Contains(now, m.At(example).Text()) {
		return false
	}
	for line := range strings.Lines(now) {
		attribute, rest, _ := strings.Cut(line, "doc = include_str!(")
		if !among(strings.TrimSpace(attribute), "#[ #![") {
			continue
		}
		parts := strings.Split(eval.TextOf(later.FS, path.Join(path.Dir(file), unquote(rest))), "```")
		for i := 1; i < len(parts); i += 2 {
			words, code, _ := strings.Cut(parts[i], "\n")
			code = evidence.Squeeze(code)
			lacks := func(line *tree.Node) bool { return !strings.Contains(code, evidence.Squeeze(line.Text)) }
			if (words == "" || words == "rust") && !slices.ContainsFunc(example.Kids[2:], lacks) {
				return true
			}
		}
	}
	return false
}
