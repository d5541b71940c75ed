package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// switches are the fields by which a case in a data file asks to be skipped or focused.
const switches = "skip only focus"

// unusedSwitch reports whether a condition holds only for a case that asks for it, and the change has no case ask.
func (c *testComparison) unusedSwitch(condition *evidence.Term) bool {
	return condition != nil && slices.ContainsFunc(operands(condition, "&&", "||"), func(need *evidence.Term) bool {
		name := fieldRead(need)
		ofCase := wordlist.Has(switches, strings.ToLower(name)) && count(need, func(t *evidence.Term) bool { return t.IsOp("each") }) > 0
		return ofCase && !c.Subjects.SetsField(name)
	})
}

// fieldRead returns the name in "row.name" or "row.get(name)", or "".
func fieldRead(t *evidence.Term) string {
	switch {
	case t.Is(evidence.Member):
		return t.Text
	case t.Is(evidence.Call) && t.Args[0].Text == "get" && t.Arg(1).Is(evidence.String) && (len(t.Args) == 2 || t.Args[2].IsFalse()):
		return t.Args[1].Text
	}
	return ""
}

// wasCommentedOut reports whether the baseline's file had the title and the assertions of a new test, and no test with them.
func (c *testComparison) wasCommentedOut(test *evidence.Test) bool {
	texts := []string{test.Titles[len(test.Titles)-1]}
	for _, a := range test.Assertions[:min(len(test.Assertions), maxAbout)] {
		if firstLine, _, _ := strings.Cut(a.Caller.Text(), "\n"); test.Place.Holds(a.Caller) {
			texts = append(texts, firstLine)
		}
	}
	return len(texts) > 1 && c.Subjects.HadWritten(test.File, texts...)
}
