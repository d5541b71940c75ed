package java

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// record asserts claims, in the form that Java's spellings of each share.
func record(m *eval.Machine, at evidence.Place, all ...evidence.Claim) {
	var refined claims
	for _, claim := range all {
		if claim.Relation == evidence.Contains && claim.Subject.IsOp("keys") {
			claim.Subject = claim.Subject.Args[0]
		}
		for _, c := range distinct(claim).Normal() {
			c = plain(oriented(c))
			if from, ok := c.Subject.Ref.(capture); ok && c.Relation == evidence.Equal && !c.Not {
				refined = append(refined, from.pinned(c.Expected))
			}
			refined = append(refined, direct(c)...)
		}
	}
	m.Assert(at, refined...)
}

// distinct reads the claim that the operator == does not hold as the least that it can mean: that there are two objects.
func distinct(c evidence.Claim) evidence.Claim {
	condition, not := c.Subject, c.Not
	if condition.IsOp("!") {
		condition, not = condition.Args[0], !not
	}
	if c.Relation != evidence.Truthy || !not || condition.Ref != (byOperator{}) {
		return c
	}
	return evidence.Claim{Subject: condition.Args[0], Expected: condition.Args[1], Not: true, Rigour: evidence.Identity}
}

// oriented makes the side of an equality that comes from the project its subject.
func oriented(c evidence.Claim) evidence.Claim {
	if c.Relation == evidence.Equal && !c.Subject.Has(evidence.Project) && c.Expected.Has(evidence.Project) && !c.Expected.Has(evidence.Patterned) {
		c.Subject, c.Expected = c.Expected, c.Subject
	}
	return c
}

// plain gives a claim the relation that its expected value makes of it.
func plain(c evidence.Claim) evidence.Claim {
	if list := c.Expected; list.Is(evidence.List) && list.Has(evidence.Volatile) && c.Subject.Has(evidence.Project) {
		c.Expected = evidence.ListOf(list.Args...).Placed(list.At) // a copy that is expected is as it is written
		c.Expected.Ref = list.Ref
	}
	switch {
	case c.Relation == evidence.Near && c.Tolerance == 0:
		c.Relation = evidence.Equal
	case c.Relation == evidence.Equal && c.Rigour != evidence.Identity && isSet(c.Expected):
		c.Relation = evidence.SameMembers
	case startAlike(c.Subject, c.Expected):
		c.Subject = c.Subject.With(evidence.Volatile)
	}
	return c
}

// startAlike reports whether two values are built alike and yet are two objects, or the contents of two holders.
func startAlike(a, b *term) bool {
	if a == b || !a.Same(b) {
		return false
	}
	if a.Is(evidence.Member) && a.Text == "0" {
		a, b = a.Args[0], b.Args[0]
	}
	return a.Is(evidence.Code) && a != b || constructed(a) && a.Tag != b.Tag
}

// direct rewrites a claim on a method's result as one on its receiver, where a library has a matcher that says so.
func direct(c evidence.Claim) claims {
	receiver, method, args := eval.Invocation(c.Subject)
	equal, zero := c.Relation == evidence.Equal, c.Expected.Same(evidence.Num(0))
	ordered := c.Relation.Orders()
	switch object, getter, _ := eval.Invocation(receiver); {
	case equal && zero && c.Subject.IsOp("indexOf") && c.Subject.Args[1].Is(evidence.String):
		c.Subject, c.Relation, c.Expected = c.Subject.Args[0], evidence.Prefix, c.Subject.Args[1]
	case receiver == nil:
	case method == "compareTo" && len(args) == 1 && zero && (equal || ordered):
		c.Subject, c.Expected = receiver, args[0]
		c = oriented(c)
	case !equal:
	case method == "substring" && isStart(args, c.Expected):
		c.Subject, c.Relation = receiver, evidence.Prefix
	case method == "getClass":
		return ofClass(receiver, c.Expected, c.Not)
	case getter == "getClass" && object != nil && eval.Among(method, "getName getSimpleName getCanonicalName") && c.Expected.Is(evidence.String):
		name := c.Expected.Text[strings.LastIndexAny(c.Expected.Text, ".$")+1:]
		return ofClass(object, evidence.Named(evidence.Symbol, name, "", false), c.Not)
	}
	return claims{c}
}

// isStart reports whether the bounds of a substring take just as much from the start as a text is long.
func isStart(bounds eval.Args, text *term) bool {
	return bounds.At(0).Same(evidence.Num(0)) && bounds.At(1).Same(evidence.Len(text))
}

// ofClass claims that a subject is of a class and of no subclass.
func ofClass(subject, class *term, not bool) claims {
	return claims{exactClass(subject), {Subject: subject, Relation: evidence.Instance, Expected: class, Not: not}}
}

func exactClass(subject *term) evidence.Claim {
	return eval.Unknown(subject, "is of no subclass", nil, false)
}

// holding returns the condition that all of some claims hold.
func holding(all claims) *term {
	condition := evidence.Boolean(true)
	for _, c := range all {
		one := evidence.New(evidence.Op, "==", c.Subject, c.AsPattern())
		if c.Relation == evidence.Equal || c.Relation >= evidence.Contains && c.Relation <= evidence.Instance {
			one = c.Condition()
		} else if c.Relation == evidence.Truthy && !c.Not {
			one = c.Subject
		}
		condition = evidence.Operation("&&", condition, one)
	}
	return condition
}
