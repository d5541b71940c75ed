package evidence

import (
	"cmp"
)

// Holds is the claim that a condition is true.
func Holds(condition *Term) Claim { return Claim{Subject: condition, Relation: Truthy} }

// Normal rewrites a claim in the one form that all its spellings share, so that
// "assert(a.length === 2)" and "expect(a).toHaveLength(2)" come out alike.
func (c Claim) Normal() []Claim {
	c.Expected = c.expectedOrNothing()
	if c.Relation == Equal && c.Expected.Is(Bool) && c.Subject.Predicate() {
		c = Claim{Subject: c.Subject, Relation: Truthy, Not: c.Not != (c.Expected.Text == "false")}
	}
	if found, ok := c.position(); ok {
		return found.Normal()
	}
	if c.rejectsDefault() {
		return c.About(c.Subject.Args[0]).Normal()
	}
	switch c.Relation {
	case Truthy:
		return c.normalCondition()
	case Equal:
		return c.normalEquality()
	case Less, AtMost, Greater, AtLeast:
		return c.normalBound()
	case Contains:
		if c.Subject.IsOp("keys") && c.Expected.Is(String) {
			return []Claim{{Subject: Select(c.Subject.Args[0], c.Expected.Text), Expected: Void(), Not: !c.Not}}
		}
		// "[1, 2] contains x" is about x.
		if c.Subject.Is(List) && c.Subject.Constant() && len(c.Subject.Args) > 1 && !c.Expected.Literal() {
			return Claim{Subject: WithAny("==", c.Expected, c.Subject.Args), Relation: Truthy, Not: c.Not}.Normal()
		}
	case SameMembers:
		if c.Expected.Is(List) && c.Expected.Complete() && len(c.Expected.Args) <= 1 { // there is only one order
			c.Relation = Equal
			return c.normalEquality()
		}
	case Subset:
		if c.Expected.Is(List) && len(c.Expected.Args) > 0 && !c.Not {
			var each []Claim
			for _, element := range c.Expected.Args {
				each = append(each, Claim{Subject: c.Subject, Relation: Contains, Expected: element})
			}
			return each
		}
	case Matches:
		if relation, text, ok := plainPattern(c.Expected); ok {
			c.Relation, c.Expected = relation, Str(text)
		}
	}
	return []Claim{c}
}

// expectedOrNothing gives a value to each relation that takes one, though the source may leave it out.
func (c Claim) expectedOrNothing() *Term {
	switch c.Relation {
	case Truthy, Either, Throws, Snapshot:
		return c.Expected
	case Custom:
		return cmp.Or(c.Expected, ListOf())
	}
	return OrVoid(c.Expected)
}

// rejectsDefault reports whether the subject is "x ?? default", and the default does not meet the claim.
func (c Claim) rejectsDefault() bool {
	fallback := c.Subject.Arg(1)
	return c.Subject.IsOp("??") && !c.Not && fallback.Constant() && excludes(Claim{Expected: fallback}, c)
}

// position reads a claim on where a part is, or on a slice, as one on the whole: "indexOf(x) is not -1" is "contains x".
func (c Claim) position() (Claim, bool) {
	if c.Subject.IsOp("slice") {
		return c.edge()
	}
	if !c.Subject.IsOp("indexOf") {
		return c, false
	}
	found := Claim{Subject: c.Subject.Args[0], Relation: Contains, Expected: c.Subject.Arg(1), Not: c.Not}
	switch bound, ok := c.Expected.Float(); {
	case !ok:
	case c.Relation == Greater && bound == -1, c.Relation == AtLeast && bound == 0:
		return found, true
	case c.Relation == Equal && bound == -1, c.Relation == Less && bound == 0:
		return found.Negated(), true
	}
	return c, false
}

// edge reads the claim that the start or the end of a text equals one of just that length.
func (c Claim) edge() (Claim, bool) {
	if c.Relation != Equal || !c.Expected.Is(String) || c.Expected.Text == "" {
		return c, false
	}
	from, to, length := c.Subject.Arg(1), c.Subject.Arg(2), Len(c.Expected)
	switch {
	case from.Same(Num(0)) && to.Same(length):
		c.Relation = Prefix
	case from.Same(Operation("-", length)) && to.IsVoid():
		c.Relation = Suffix
	default:
		return c, false
	}
	c.Subject, c.Rigour = c.Subject.Args[0], ByValue
	return c, true
}

func (c Claim) normalCondition() []Claim {
	s := c.Subject
	switch {
	case !s.Is(Op):
		return []Claim{c}
	case s.Text == "!":
		return c.About(s.Args[0]).Negated().Normal()
	case s.Text == "||" && c.Not && s.Args[1].Same(New(Op, Another)): // none does, so each does not
		return c.About(s.Args[0]).Normal()
	case s.Text == "~" && s.Arg(0).IsOp("indexOf"): // only -1 has no bits when it is inverted
		return Claim{Subject: s.Args[0], Expected: Num(-1), Not: !c.Not}.Normal()
	case s.Text == "&&" && !c.Not, s.Text == "||" && c.Not:
		return append(c.About(s.Args[0]).Normal(), c.About(s.Args[1]).Normal()...)
	case s.Text == "||":
		return []Claim{{Subject: s, Relation: Either}}
	case s.Text == "&&":
		return []Claim{{Subject: New(Op, "||", Not(s.Args[0]), Not(s.Args[1])), Relation: Either}}
	case s.Text == "typeof": // the name of a type is never empty
		return []Claim{c.About(Boolean(true))}
	case s.Text == "len":
		return Claim{Subject: s, Expected: Num(0), Not: !c.Not}.Normal()
	}
	relation, ok := relationOf(s.Text)
	if !ok || len(s.Args) < 2 && relation != Throws {
		return []Claim{c}
	}
	read := Claim{Subject: s.Args[0], Relation: relation, Expected: s.Arg(1), Not: c.Not}
	if relation == Equal && !read.Subject.Has(Project) && read.Expected.Has(Project) && read.Subject.Literal() {
		read.Subject, read.Expected = read.Expected, read.Subject
	}
	switch s.Text {
	case "is":
		read.Rigour = Identity
	case "~=":
		read.Rigour = Coercing
	}
	return read.Normal()
}

// reversed reports whether the expected value was written where the subject belongs.
func (c Claim) reversed() bool {
	if c.Expected.Has(Patterned) {
		return false
	}
	// An empty list that must equal a full one is filled by code that could not be followed.
	collector := !c.Not && c.Subject.Is(List) && len(c.Subject.Args) > 0 && c.Subject.Complete() && !c.Subject.Has(Volatile) && c.Expected.Is(List) && len(c.Expected.Args) == 0
	return c.Subject.Has(Patterned) && (!c.Subject.Is(Member) || !c.Subject.Has(Project)) || c.Subject.Primitive() && c.Subject.Constant() && !c.Expected.Literal() || collector
}

func (c Claim) normalEquality() []Claim {
	if c.reversed() {
		c.Subject, c.Expected = c.Expected, c.Subject
	}
	if s, e := c.Subject, c.Expected; s.Is(List) && e.Is(List) && s.Has(Project) && !s.Has(Volatile) && !c.Not && len(s.Args) == len(e.Args) && len(s.Args) > 1 && s.Complete() && e.Complete() {
		// Two tuples are compared part by part.
		var each []Claim
		for i, part := range s.Args {
			each = append(each, Claim{Subject: part, Expected: e.Args[i]}.Normal()...)
		}
		return each
	}
	if c.Expected.Is(Pattern) {
		inner := c.Expected.Ref.(Claim).About(c.Subject)
		inner.Not = inner.Not != c.Not
		return inner.Normal()
	}
	if c.Expected.Primitive() && c.Rigour != Coercing {
		c.Rigour = ByValue
	}
	switch {
	case c.Rigour == Coercing && c.Expected.Is(Null): // either kind of nothing stands for both
		c.Expected = Void()
	case c.Subject.IsOp("typeof") && c.Expected.Is(String) && c.Expected.Text == "undefined":
		c.Subject, c.Expected = c.Subject.Args[0], Void()
	case c.Subject.IsOp("typeof") && !c.Expected.Is(Null):
		c.Subject, c.Relation, c.Rigour = c.Subject.Args[0], Instance, ByValue
	case c.Subject.IsOp("len") && c.Subject.Args[0].IsOp("keys") && !c.Not && c.Expected.Same(Num(0)): // what has no keys is empty
		c.Subject = New(Op, "len", c.Subject.Args[0].Args[0])
	case c.Subject.IsOp("len") && c.Not && c.Expected.Same(Num(0)):
		c = Claim{Subject: c.Subject, Relation: AtLeast, Expected: Num(1)}
	case c.Expected.Is(List) && len(c.Expected.Args) == 0:
		return Claim{Subject: New(Op, "len", c.Subject), Expected: Num(0), Not: c.Not}.Normal()
	}
	return []Claim{c}
}

func (c Claim) normalBound() []Claim {
	if c.Not {
		c.Relation, c.Not = Less+AtLeast-c.Relation, false
	}
	if c.reversed() {
		c, _ = c.Mirrored()
	}
	bound, known := c.Expected.Float()
	difference := c.Subject.Arg(0)
	switch {
	case !known:
	case c.Subject.IsOp("len") && c.Relation == Greater:
		c.Relation, c.Expected = AtLeast, Num(bound+1)
	case c.Subject.IsOp("len") && c.Relation == Less:
		return Claim{Subject: c.Subject, Relation: AtMost, Expected: Num(bound - 1)}.normalBound()
	case c.Subject.IsOp("len") && c.Relation == AtMost && bound == 0:
		c.Relation = Equal
	case c.Subject.IsOp("abs") && difference.IsOp("-") && len(difference.Args) == 2 && c.Relation <= AtMost:
		c = Claim{Subject: difference.Args[0], Relation: Near, Expected: difference.Args[1], Tolerance: bound}
		if c.reversed() {
			c.Subject, c.Expected = c.Expected, c.Subject
		}
	}
	return []Claim{c}
}

// Options returns the alternatives of an Either claim.
func (c Claim) Options() []Claim {
	var options []Claim
	for _, side := range c.Subject.Args {
		for _, option := range Holds(side).Normal() {
			if option.Relation == Either {
				options = append(options, option.Options()...)
			} else {
				options = append(options, option)
			}
		}
	}
	return options
}
