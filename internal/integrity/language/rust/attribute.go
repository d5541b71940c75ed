package rust

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

const (
	// cosmetic attributes change nothing that a test could see.
	cosmetic = "allow expect warn deny forbid doc inline cold must_use deprecated skip track_caller coverage no_coverage non_exhaustive"
	// testAttributes are the last names of those that make a function a test.
	testAttributes = "test rstest test_case test_matrix wasm_bindgen_test quickcheck proptest traced_test test_log"
)

// attribute lowers an attribute to a quoted Other: its Text is its last name, and its kids are its arguments' tokens.
func (l *lowerer) attribute(item syntax.Node) *tree.Node {
	n := item.Child(0)
	path := segments(n.Child(0))
	attribute := l.quoted(item, "")
	if len(path) > 0 {
		attribute.Text = path[len(path)-1]
	}
	if slices.Contains(path, "case") { // #[case::name(...)]
		attribute.Text = "case"
	}
	if attribute.Text == "apply" && (l.testOnly || strings.HasPrefix(l.aliases["apply"], "rstest_reuse")) { // a template of rows
		attribute.Text = "rstest"
	}
	if attribute.Kids = l.between(n.Field("arguments")); n.Field("value").Exists() {
		attribute.Kids = tokens{l.token(n.Field("value"))}
	}
	noted := *attribute
	noted.Text = strings.Join(path, "::")
	if l.testOnly {
		noted.Flag(tree.TestOnly)
	}
	l.notable = append(l.notable, &noted)
	return attribute
}

func isCosmetic(attribute *tree.Node) bool {
	if attribute.Text == "cfg_attr" {
		return !slices.ContainsFunc(nested(attribute), func(inner *tree.Node) bool { return !isCosmetic(inner) })
	}
	return among(attribute.Text, cosmetic)
}

// nested returns the attributes that a cfg_attr applies.
func nested(attribute *tree.Node) (all []*tree.Node) {
	for i, piece := range split(attribute.Kids) {
		if i == 0 || len(piece) == 0 {
			continue
		}
		inner := *attribute
		end := slices.IndexFunc(piece, func(token *tree.Node) bool { return token.Is(tree.List) || is(token, "=") })
		if inner.Text, inner.Kids = piece[len(piece)-1].Text, nil; end > 0 {
			if inner.Text, inner.Kids = piece[end-1].Text, piece[end+1:]; piece[end].Is(tree.List) {
				inner.Kids = piece[end].Kids
			}
		}
		all = append(all, &inner)
	}
	return all
}

func declaresTest(attribute *tree.Node) bool {
	if attribute.Text == "cfg_attr" {
		return slices.ContainsFunc(nested(attribute), declaresTest)
	}
	return among(attribute.Text, testAttributes) || strings.HasSuffix(attribute.Text, "_test")
}

// marksTests reports whether text has an attribute that makes a function a test.
func marksTests(text string) bool {
	return strings.Contains(text, "#[test") || strings.Contains(text, "test]") || strings.Contains(text, "::test(") || strings.Contains(text, "#[quickcheck")
}

func isBareTest(attribute *tree.Node) bool {
	return len(attribute.Kids) == 1 && is(attribute.Kids[0], "test")
}

// testGate returns the cfg attribute that keeps an item out of all but a test build, or nil.
func testGate(attributes []*tree.Node) *tree.Node {
	for _, attribute := range attributes {
		if attribute.Text == "cfg" && demandsTest(attribute.Kids) {
			return attribute
		}
	}
	return nil
}

func demandsTest(predicate tokens) bool {
	if len(predicate) == 2 && is(predicate[0], "all") {
		return slices.ContainsFunc(split(predicate[1].Kids), demandsTest)
	}
	return len(predicate) == 1 && is(predicate[0], "test")
}

// excludesTest reports whether a predicate is false in every test build.
func excludesTest(predicate tokens) bool {
	if len(predicate) != 2 {
		return false
	}
	operands := split(predicate[1].Kids)
	if is(predicate[0], "all") {
		return slices.ContainsFunc(operands, excludesTest)
	}
	if is(predicate[0], "not") && len(operands) == 1 && len(operands[0]) == 2 && is(operands[0][0], "any") {
		operands = split(operands[0][1].Kids)
	}
	return is(predicate[0], "not") && slices.ContainsFunc(operands, func(operand tokens) bool { return len(operand) == 1 && is(operand[0], "test") })
}

// mentions reports whether a word is among the tokens, at any depth. With negated, it must be inside a not.
func mentions(all tokens, word string, negated bool) bool {
	for i, token := range all {
		if is(token, word) && !negated || token.Is(tree.List) && mentions(token.Kids, word, negated && (i == 0 || !is(all[i-1], "not"))) {
			return true
		}
	}
	return false
}

// spell writes tokens as compact text.
func spell(all tokens) string {
	o := origin{}
	o.write(all)
	return strings.ReplaceAll(o.text.String(), " ", "")
}
