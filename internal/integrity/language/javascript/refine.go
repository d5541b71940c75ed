package javascript

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// refine rewrites a claim on what a method returns as the one that a matcher would make of its receiver.
func refine(m *eval.Machine, c evidence.Claim) evidence.Claim {
	if c.Relation == evidence.Equal && writtenOut(c.Subject) && !c.Expected.Literal() && !c.Expected.Complete() && !c.Expected.Has(evidence.Patterned) {
		c, _ = c.Mirrored()
	}
	if c.Subject.IsOp("len") && c.Subject.Args[0].Is(evidence.Call) {
		return onMatches(m, c)
	}
	receiver, method, args := eval.MethodCall(c.Subject)
	found, tells := findsSomething(c)
	first := args.At(0)
	switch {
	case tells && isLookup(c.Subject) && found:
		return evidence.Holds(c.Subject)
	case tells && isLookup(c.Subject):
		return evidence.Claim{Subject: c.Subject, Expected: evidence.Nil()}
	case tells && method == "match" && first.Is(evidence.Regex):
		return evidence.Claim{Subject: receiver, Relation: evidence.Matches, Expected: first, Not: !found}
	case tells && method == "exec" && receiver.Is(evidence.Regex) && first != nil:
		return evidence.Claim{Subject: first, Relation: evidence.Matches, Expected: receiver, Not: !found}
	case c.Relation == evidence.Truthy && c.Subject.Is(evidence.Member) && eval.Among(c.Subject.Text, booleanProperties):
		return evidence.Claim{Subject: c.Subject, Expected: evidence.Boolean(!c.Not)}
	case c.Relation != evidence.Equal:
	case eval.Among(method, "slice substring substr") && c.Expected.Is(evidence.String):
		c.Subject = eval.Slice(receiver, args.Get(0), args.Get(1))
	case eval.Among(method, "sort toSorted") && len(args) == 0 && !receiver.Literal():
		c.Subject, c.Expected, c.Relation, c.Rigour = withoutCopy(receiver), unsorted(c.Expected), evidence.SameMembers, evidence.ByValue
	}
	return c
}

// booleanProperties are those of an element that are never anything but true or false.
const booleanProperties = "checked disabled"

func writtenOut(t *term) bool {
	return t.Complete() && t.Constant() && len(t.Args) > 0 && t.At.Source != nil
}

// findsSomething reads a claim on the result of a search, which is null if nothing is found. It tells nothing of any other.
func findsSomething(c evidence.Claim) (found, tells bool) {
	switch {
	case c.Relation == evidence.Truthy:
		return !c.Not, true
	case c.Relation != evidence.Equal || !c.Expected.Is(evidence.Null):
		return false, false
	}
	return c.Not, !c.Expected.IsVoid() || c.Rigour == evidence.Coercing || isFound(c.Subject)
}

// onMatches reads a claim that a filter leaves some elements, or none, as the same claim by "some".
func onMatches(m *eval.Machine, c evidence.Claim) evidence.Claim {
	list, method, args := eval.MethodCall(c.Subject.Args[0])
	if method != "filter" || !isFunction(args.At(0)) || list.Is(evidence.List) {
		return c
	}
	nonEmpty := evidence.Claim{Subject: c.Subject, Relation: evidence.AtLeast, Expected: evidence.Num(1)}
	for _, not := range []bool{false, true} {
		nonEmpty.Not = not
		if slices.EqualFunc(c.Normal(), nonEmpty.Normal(), func(a, b evidence.Claim) bool { return a.Key() == b.Key() }) {
			return evidence.Claim{Subject: evidence.Some(ofEach(m, list, args[0])), Relation: evidence.Truthy, Not: not}
		}
	}
	return c
}

// withoutCopy returns the list that "[...list]" or "list.slice()" copies, and any other value as it is.
func withoutCopy(t *term) *term {
	if receiver, method, args := eval.MethodCall(t); method == "slice" && len(args) == 0 {
		return receiver
	}
	if t.Is(evidence.List) && len(t.Args) == 1 && t.Args[0].IsOp("...") {
		return t.Args[0].Args[0]
	}
	return t
}

// unsorted returns the list that a value is sorted from, and any other value as it is.
func unsorted(t *term) *term {
	if receiver, method, _ := eval.MethodCall(t); eval.Among(method, "sort toSorted") {
		return withoutCopy(receiver)
	}
	return t
}

// isLookup reports whether a value is the one element that Testing Library looks for.
func isLookup(t *term) bool {
	return isFound(t) || t.Is(evidence.Call) && strings.HasPrefix(t.Args[0].Text, "elementBy")
}
