package evidence

// Relation is what a claim says of its subject, in the same words for every library.
type Relation uint8

// The relations.
const (
	Equal       Relation = iota
	Near                 // within Tolerance of Expected
	SameMembers          // the same elements, in any order
	Partial              // has at least the fields of Expected
	Subset               // has each element of Expected
	Contains             // an element or a substring
	Prefix
	Suffix
	Matches // a Regex
	Less
	AtMost
	Greater
	AtLeast
	Instance // Expected is a class, or the name of a type
	Truthy
	Either   // one of several conditions holds: Subject is their "||"
	Throws   // Subject is the call. What it throws is Operation("thrown", Subject)
	Snapshot // Expected is the text of an inline snapshot, or nil
	Custom   // a matcher that no table knows, by Name
	Once     // an element or a substring, in just one place
	Sequence // the elements of Expected, one right after another
	InOrder  // the elements of Expected, in that order
)

// Orders reports whether a relation compares by size.
func (r Relation) Orders() bool { return r >= Less && r <= AtLeast }

// Strength orders claims by how little they accept.
type Strength uint8

// The strengths, weakest first.
const (
	AcceptsAlmostAll Strength = iota
	AcceptsTruthy
	AcceptsKind
	AcceptsRange
	AcceptsPart
	AcceptsClose
	AcceptsOne
)

var relations = [...]struct {
	operator, verb string
	strength       Strength
}{
	Equal:       {"==", "equals", AcceptsOne},
	Near:        {"", "is near", AcceptsClose},
	SameMembers: {"", "has, in any order,", AcceptsClose},
	Partial:     {"", "has at least", AcceptsPart},
	Subset:      {"", "has all of", AcceptsPart},
	Contains:    {"contains", "contains", AcceptsPart},
	Prefix:      {"prefix", "starts with", AcceptsPart},
	Suffix:      {"suffix", "ends with", AcceptsPart},
	Matches:     {"matches", "matches", AcceptsPart},
	Less:        {"<", "<", AcceptsRange},
	AtMost:      {"<=", "<=", AcceptsRange},
	Greater:     {">", ">", AcceptsRange},
	AtLeast:     {">=", ">=", AcceptsRange},
	Instance:    {"instanceof", "is a", AcceptsKind},
	Truthy:      {"", "holds", AcceptsTruthy},
	Either:      {"", "holds", AcceptsTruthy},
	Throws:      {"throws", "throws", AcceptsKind},
	Snapshot:    {"", "matches its snapshot", AcceptsOne},
	Custom:      {"", "", AcceptsPart},
	Once:        {"", "contains just one", AcceptsPart},
	Sequence:    {"", "has the sequence", AcceptsPart},
	InOrder:     {"", "has, in this order,", AcceptsPart},
}

func relationOf(operator string) (Relation, bool) {
	if operator == "is" || operator == "~=" {
		return Equal, true
	}
	for relation, row := range relations {
		if row.operator == operator && operator != "" {
			return Relation(relation), true
		}
	}
	return 0, false
}

// Rigour tells apart the kinds of equality that one library offers.
type Rigour uint8

// The kinds of equality.
const (
	ByValue  Rigour = iota
	Coercing        // converts types first, like JavaScript's ==
	Lenient         // by value, in a library that also has a Strict form
	Strict          // by value and by type, in a library that also has a Lenient form
	Identity        // the very same object
)

// Claim is one thing that an assertion establishes.
type Claim struct {
	Subject  *Term
	Relation Relation
	Not      bool
	// Expected is nil for a relation that takes none.
	Expected  *Term
	Rigour    Rigour
	Tolerance float64
	Name      string
}

// Strength says how little the claim accepts.
func (c Claim) Strength() Strength {
	switch {
	case c.Relation == Equal && c.Not:
		return AcceptsAlmostAll
	case c.Relation == Equal && c.Expected.Has(Patterned):
		return AcceptsPart
	case c.Relation == Snapshot && c.Expected == nil:
		return AcceptsClose
	}
	return relations[c.Relation].strength
}

// Check identifies what is asked of the subject.
func (c Claim) Check() uint64 {
	form := uint64(c.Relation) | uint64(c.Rigour)<<8
	if c.Not {
		form |= 1 << 16
	}
	if c.Relation == Near {
		form = Mix(form, Num(c.Tolerance).Hash)
	}
	return Mix(Mix(form, HashText(c.Name)), c.Expected.Key())
}

// Key is the same for claims that mean the same.
func (c Claim) Key() uint64 {
	if other, ok := c.Mirrored(); ok && other.Subject.Hash < c.Subject.Hash {
		c = other
	}
	return Mix(c.Subject.Hash, c.Check())
}

// Mirrored returns the same claim with its sides exchanged, if it is a comparison, of which either may be written first.
func (c Claim) Mirrored() (Claim, bool) {
	if c.Expected == nil || c.Relation != Equal && !c.Relation.Orders() {
		return c, false
	}
	if c.Relation.Orders() {
		c.Relation = Less + (c.Relation-Less+2)%4
	}
	c.Subject, c.Expected = c.Expected, c.Subject
	return c, true
}

// About returns the same claim of another subject.
func (c Claim) About(subject *Term) Claim {
	c.Subject = subject
	return c
}

// Negated returns the opposite claim.
func (c Claim) Negated() Claim {
	c.Not = !c.Not
	return c
}

// Condition returns the condition that holds when the claim does. The relation must have an operator.
func (c Claim) Condition() *Term {
	condition := Operation(relations[c.Relation].operator, c.Subject, c.Expected)
	if c.Not {
		return Not(condition)
	}
	return condition
}

// AsPattern returns a value that stands for all that meets the claim. The subject is ignored.
func (c Claim) AsPattern() *Term {
	t := New(Pattern, c.verb())
	if c.Expected != nil {
		t = New(Pattern, c.verb(), c.Expected)
	}
	t.Hash = Mix(t.Hash, c.Check())
	t.Traits |= Patterned
	t.Ref = c
	return t
}

// Vacuous reports whether the claim holds whatever the code under test does.
func (c Claim) Vacuous() bool {
	switch {
	case c.Relation == Custom: // Jasmine's expect().nothing()
		return c.Name == "nothing" && c.Subject.IsVoid()
	case c.Relation == Throws || c.Relation == Snapshot:
		return false
	case c.Subject.Constant():
		return Implies(Claim{Expected: c.Subject}, c)
	case c.Subject.IsOp("typeof") && (c.Relation == Truthy || c.Expected.Is(Null)): // it is always a name
		return c.Not == (c.Relation == Equal)
	case c.Subject.IsOp("len") && c.Relation == AtLeast:
		bound, ok := c.Expected.Float()
		return ok && bound <= 0
	case c.Subject.Predicate() && c.Expected.Is(Null), c.Subject.IsOp("len") && c.Expected.Is(Null):
		return c.Not
	case c.Subject.IsOp("||") && c.Subject.Args[1].Same(Boolean(true)):
		return true
	case c.Relation == Either:
		always, _ := c.Subject.Args[1].Truth()
		return always && c.Subject.Args[1].Constant() || c.Subject.Args[0].Same(Not(c.Subject.Args[1]))
	}
	return !c.Not && c.Subject.Same(c.Expected) && !c.Subject.Has(Volatile)
}
