package golang

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// compared reads cmp.Equal and cmp.Diff. A diff is an Op that holds the condition on which it is empty.
func compared(m *eval.Machine, c *eval.Call, name string) *term {
	if strings.Contains(library(c), "gotest.tools") {
		return nil
	}
	subject, expected := orient(m, c, 1, 0)
	if name == "cmp.Equal" {
		subject, expected = orient(m, c, 0, 1)
	}
	same := equals(subject, allowing(m, expected, from(c.Args, 2)))
	if name == "cmp.Equal" {
		return same
	}
	return evidence.New(evidence.Op, "diff", same)
}

// allowing returns an expected value, or the pattern that go-cmp's options make of it.
func allowing(m *eval.Machine, expected *term, options eval.Args) *term {
	claim := evidence.Claim{Expected: expected}
	var ignored []string
	for _, option := range flatten(options) {
		switch name := calleeName(option); {
		case name == "cmpopts.IgnoreFields":
			for _, field := range from(option.Args, 2) {
				ignored = append(ignored, field.Text)
			}
		case hasAnyPrefix(name, "cmpopts.Ignore cmp.Ignore cmp.Filter protocmp.Ignore") && name != "cmpopts.IgnoreUnexported":
			ignored = append(ignored, name+"("+strings.Repeat(",", len(option.Args)-1)+")")
		case name == "cmp.Comparer" && acceptsAll(m, option.Arg(1)):
			ignored = append(ignored, name)
		case hasAnyPrefix(name, "cmpopts.EquateApprox"):
			fraction, _ := option.Arg(1).Float()
			margin, _ := option.Arg(2).Float()
			claim.Relation, claim.Tolerance = evidence.Near, fraction+margin
		case name == "cmpopts.SortSlices":
			claim.Relation = evidence.SameMembers
		}
	}
	if len(ignored) > 0 {
		claim.Relation, claim.Expected = evidence.Partial, ignoring(expected, ignored)
	}
	if claim.Relation == evidence.Equal {
		return expected
	}
	return claim.AsPattern()
}

func flatten(options []*term) (all []*term) {
	for _, option := range options {
		if option.Is(evidence.List) {
			all = append(all, flatten(option.Args)...)
		} else {
			all = append(all, option)
		}
	}
	return all
}

func acceptsAll(m *eval.Machine, comparer *term) bool {
	if eval.Definition(comparer) == nil {
		return false
	}
	return m.Invoke(comparer, evidence.New(evidence.Op, "left"), evidence.New(evidence.Op, "right")).Same(evidence.Boolean(true))
}

// ignoring drops fields from an expected value, where it gives them. The names
// that it does not give are kept beside it, so that ignoring one more is a change.
func ignoring(expected *term, names []string) *term {
	found := map[string]bool{}
	rest := without(expected, names, found, 0)
	var absent []*term
	for _, name := range slices.Sorted(slices.Values(names)) {
		if !found[name] {
			absent = append(absent, evidence.Str(name))
		}
	}
	if len(absent) == 0 {
		return rest
	}
	return evidence.New(evidence.Op, "ignoring", rest, evidence.ListOf(absent...))
}

func without(value *term, names []string, found map[string]bool, depth int) *term {
	const maxDepth = 6
	if depth == maxDepth || !value.Is(evidence.List) && !value.Is(evidence.Map) && !value.Is(evidence.Pair) {
		return value
	}
	var kept []*term
	for _, part := range value.Args {
		if part.Is(evidence.Pair) && slices.Contains(names, part.Args[0].Text) {
			found[part.Args[0].Text] = true
		} else {
			kept = append(kept, without(part, names, found, depth+1))
		}
	}
	if value.Is(evidence.Pair) && len(kept) != 2 {
		return value
	}
	return evidence.New(value.Kind, "", kept...)
}
