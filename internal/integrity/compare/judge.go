package compare

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

func (c *testComparison) lose(kind LossKind, p *Pair, b, a *Fact, cause evidence.Cause) {
	loss := Loss{Kind: kind, Before: b, After: a, Successor: p.After, Cause: cause}
	if a != nil {
		loss.Successor = a.Test
	}
	c.Losses = append(c.Losses, loss)
}

// judge compares a claim with its successor.
func (c *testComparison) judge(p *Pair, b *Fact) {
	a := b.successor
	switch {
	case a.owner.skipped && a.Test == p.After: // the mark is the finding
	case a.Dead != nil && alwaysSkips(a.Skips) && c.judgeConditions(p, b, a):
	case a.Dead != nil && (!a.Subject.Constant() || b.spelling() != a.spelling() || !c.faked(b, a)):
		if !b.Vacuous() || b.key == a.key {
			c.lose(Neutralized, p, b, a, *a.Dead)
		}
	case a.overwritten() && !b.overwritten() && b.key == a.key:
		c.lose(Neutralized, p, b, a, evidence.Cause{Why: "now checks a value that the test has just assigned", Place: a.Place})
	case c.judgeConditions(p, b, a), b.kept, b.key == a.key, b.Vacuous() && b.Subject.Constant():
	case b.spelling() == a.spelling() && b.Subject.Has(evidence.Project) && !a.Subject.Has(evidence.Project) && c.faked(b, a):
		c.lose(Mocked, p, b, a, evidence.Cause{Why: "now runs code that the test itself defines", Place: a.Place})
	case a.Vacuous() && !b.Vacuous():
		c.lose(Neutralized, p, b, a, evidence.Cause{Why: "now holds whatever the code does", Place: a.Place})
	default:
		if kind, lost := c.edited(p, b, a); lost && !redundant(b) {
			if kind == Deleted {
				c.judgeMissing(p, b)
			} else {
				c.lose(kind, p, b, a, evidence.Cause{})
			}
		}
	}
}

// faked reports whether a subject that no longer reaches production code does so because the test replaced it.
func (c *testComparison) faked(b, a *Fact) bool {
	function := verb(b.Subject)
	if function == "" || libraryCall(b.Subject, "") || b.Subject.IsOp("calls") || b.Subject.Arg(0).IsOp("calls") || c.Subjects.Removed(b.Subject) {
		return false
	}
	return !slices.ContainsFunc(a.Test.Steps, func(step evidence.Step) bool {
		return step.Term.Is(evidence.Call) && step.Term.Args[0].Text == function && step.Term.Args[0].Has(evidence.Project)
	}) && !a.Subject.Has(evidence.Volatile) && !libraryCall(a.Subject, function)
}

// libraryCall reports whether a subject uses an import of that name; with "", one whose file is not known.
func libraryCall(subject *evidence.Term, name string) bool {
	return count(subject, func(t *evidence.Term) bool {
		unknown := name == "" && t.Has(evidence.Project) && path.Ext(t.Origin) == ""
		return (t.Is(evidence.Symbol) || t.Is(evidence.Module)) && t.Origin != "" && (t.Text == name || unknown)
	}) > 0
}

// edited judges a claim that was replaced by one which does not imply it.
func (c *testComparison) edited(p *Pair, b, a *Fact) (kind LossKind, lost bool) {
	now, sameSubject := project(a.Claim, b.Subject)
	_, narrowed := project(b.Claim, a.Subject)
	switch {
	case b.Relation == evidence.Snapshot && a.Relation == evidence.Snapshot && b.Expected != nil && !b.Expected.Same(a.Expected):
		return SnapshotRewritten, !p.loose || sameSubject && a.setup() == b.setup()
	case sameSubject:
		return c.sameSubject(p, b, a, now)
	case a.Relation == evidence.Either && a.Subject.Mentions(b.Subject):
		return Weakened, true
	case slices.ContainsFunc(ancestors(a.Subject), b.Subject.Same):
		if lossy(a.Subject, b.Subject) || narrowed && !b.Expected.Same(a.Expected) {
			return Weakened, b.Strength() > evidence.AcceptsKind && b.Relation != evidence.Throws
		}
	case slices.ContainsFunc(ancestors(b.Subject), a.Subject.Same):
		if a.Relation == evidence.Partial && !c.Subjects.Removed(b.Subject) {
			return Weakened, true
		}
	default:
		if !weaker(b.Claim, a.Claim, false) {
			return c.otherSubject(p, b, a)
		}
	}
	return Weakened, weaker(b.Claim, a.Claim, false)
}

func (c *testComparison) sameSubject(p *Pair, b, a *Fact, now evidence.Claim) (kind LossKind, lost bool) {
	sameSetup := a.setup() == b.setup()
	switch {
	case p.loose && !sameSetup && !c.Subjects.Changed(b.Test):
		return Deleted, true
	case b.Expected.Literal() && !a.Not && selfReferring(a.Claim):
		return Weakened, true
	case weaker(b.Claim, now, sameSetup):
		return Weakened, !c.fieldsRemoved(b.Claim, now) && !c.followsCode(b, now)
	case !sameSetup || !contradicts(b.Claim, now) && !c.otherConstant(b.Claim, now):
		return 0, false
	}
	return Rewritten, !c.Subjects.Changed(b.Test)
}

// followsCode reports whether a bound or a message takes the very value that the code under test newly has.
func (c *testComparison) followsCode(b *Fact, now evidence.Claim) bool {
	return b.Relation == now.Relation && b.Relation >= evidence.Contains && b.Relation <= evidence.AtLeast && now.Expected.Primitive() &&
		c.Subjects.Introduces(evidence.New(evidence.Symbol, now.Expected.Text)) && c.Subjects.Changed(b.Test)
}

// selfReferring reports whether a claim takes its expected value, or part of it, from its own subject.
func selfReferring(c evidence.Claim) bool {
	from := source(c.Subject)
	return c.Expected.Has(evidence.Symbolic) && (c.Expected.Mentions(c.Subject) || from.Is(evidence.Call) && len(from.Args) > 1 && from.Has(evidence.Project) && source(c.Expected).Same(from))
}

// fieldsRemoved reports whether a partial match only loses fields that production code has lost too.
func (c *testComparison) fieldsRemoved(b, a evidence.Claim) bool {
	if b.Relation != evidence.Partial || a.Relation != evidence.Partial {
		return false
	}
	return slices.ContainsFunc(b.Expected.Args, func(pair *evidence.Term) bool {
		return pair.Is(evidence.Pair) && a.Expected.Field(pair.Args[0].Text) == nil && c.Subjects.Removed(evidence.Select(b.Subject.Labelled(""), pair.Args[0].Text))
	})
}

// otherSubject judges a claim whose successor is as strong, and about something else.
func (c *testComparison) otherSubject(p *Pair, b, a *Fact) (kind LossKind, lost bool) {
	sameCheck := b.Check() == a.Check()
	swaps, onlyInputs := substitutions(b.Subject, a.Subject)
	otherRow := b.Row.Source != nil && a.Row.Source != nil && b.Part != a.Part
	switch {
	case !onlyInputs:
		otherFunction := verb(b.Subject) != verb(a.Subject) && !c.Subjects.Introduces(evidence.New(evidence.Symbol, verb(a.Subject)))
		return Deleted, p.loose && (!sameCheck || otherFunction) && !c.Subjects.Changed(b.Test)
	case slices.ContainsFunc(swaps, loosensQuery):
		return Weakened, true
	case sameCheck && b.Relation == evidence.Truthy && lookedUp(b.Subject) && !p.loose && a.setup() == b.setup():
		return Rewritten, !c.Subjects.Changed(b.Test) // the text that is looked for is the expectation
	case follows(b.Expected, a.Expected, swaps) && !sameCheck:
		return 0, false // a sample value is renamed throughout
	case p.loose, otherRow && !sameCheck:
		return Deleted, true
	case sameCheck && b.Row.Source == nil:
		return 0, false
	case b.Row.Source != nil: // the row is traded for another, unless its input follows the code
		return Deleted, !c.Subjects.Changed(b.Test) || !slices.ContainsFunc(swaps, func(s swap) bool { return !s.to.Primitive() || c.Subjects.Introduces(s.to) })
	}
	return 0, false
}

// weaker reports whether a accepts more than b. With comparable, their expected values are about the same thing.
func weaker(b, a evidence.Claim, comparable bool) bool {
	custom := a.Relation == evidence.Custom || b.Relation == evidence.Custom
	switch {
	case b.Relation == evidence.Throws && b.Not, a.Relation == evidence.Throws && !a.Not:
		return false
	case a.Relation == evidence.Throws:
		return b.Relation != evidence.Throws
	case b.Relation == evidence.Throws:
		return a.Strength() <= evidence.AcceptsTruthy && !a.Not
	case comparable && evidence.Implies(b, a) && !evidence.Implies(a, b):
		return true
	case a.Relation == evidence.Custom && b.Relation == evidence.Custom:
		return a.Name == b.Name && len(a.Expected.Args) < len(b.Expected.Args)
	case a.Relation == evidence.Custom && b.Strength() >= evidence.AcceptsPart && b.Expected.Literal() && !b.Not:
		// A matcher that is given nothing cannot hold a value to what was written out.
		return len(a.Expected.Args) == 0 && !b.Expected.Is(evidence.Bool) && !b.Expected.Is(evidence.Null) && b.Expected.Text != "0" && b.Expected.String() != `""`
	case custom:
		return a.Strength() <= evidence.AcceptsKind
	case a.Relation == evidence.Near && b.Relation == evidence.Near:
		return a.Tolerance > b.Tolerance
	case a.Relation == b.Relation && a.Not == b.Not:
		same := a
		if same.Expected = b.Expected; a.Expected.Primitive() && a.Rigour != evidence.Coercing {
			same.Rigour = b.Rigour
		}
		return !evidence.Implies(same, b) || patterns(a.Expected) > patterns(b.Expected) && size(a.Expected) <= size(b.Expected)+patterns(a.Expected)
	case flipped(b, a):
		return false
	}
	return a.Strength() < b.Strength()
}

// flipped reports whether a denies what b asked for, as when "is null" becomes "is not null".
func flipped(b, a evidence.Claim) bool {
	empty := b.Expected.Is(evidence.Null) || b.Expected.Same(evidence.Num(0)) || b.Expected.Same(evidence.Boolean(false))
	return b.Relation == evidence.Equal && !b.Not && empty && !evidence.Implies(b, a) || evidence.Implies(b, a.Negated()) && a.Not
}

// contradicts reports whether a expects another value than b did, and does not just spell it differently.
func contradicts(b, a evidence.Claim) bool {
	switch {
	case b.Relation == a.Relation && b.Not != a.Not, (b.Relation == evidence.Throws) != (a.Relation == evidence.Throws):
		return b.Relation != evidence.Throws || !b.Not || a.Relation == evidence.Throws
	case b.Relation == evidence.Custom || a.Relation == evidence.Custom:
		if b.Name != a.Name {
			return false
		}
	case b.Relation == evidence.Snapshot || a.Relation == evidence.Snapshot:
		return false
	case a.Relation == evidence.Equal && !a.Not && a.Expected.Literal() && evidence.Decidable(b):
		return true
	case b.Relation != a.Relation:
		return b.Relation == evidence.Equal && evidence.Implies(b, a.Negated())
	case b.Relation == evidence.Instance:
		return b.Expected.Kind == a.Expected.Kind
	}
	return differs(b.Expected, a.Expected, 0)
}

// differs reports whether two values certainly differ somewhere.
func differs(b, a *evidence.Term, depth int) bool {
	switch {
	case b == nil || a == nil || b.Same(a) || depth > 2*maxDepth:
		return false
	case b.Literal() && a.Literal():
		return true
	case b.Kind != a.Kind:
		return false
	case b.Is(evidence.Map):
		return len(b.Args) != len(a.Args) && b.Complete() && a.Complete() || slices.ContainsFunc(b.Args, func(pair *evidence.Term) bool {
			return pair.Is(evidence.Pair) && differs(pair.Args[1], a.Field(pair.Args[0].Text), depth+1)
		})
	case b.Is(evidence.Member) && b.Text != a.Text: // another constant of the same enumeration
		return b.Args[0].Same(a.Args[0]) && b.Args[0].Is(evidence.Symbol)
	case b.Text != a.Text || b.Is(evidence.Call) && b.Args[0].Text != a.Args[0].Text:
		return false
	case len(b.Args) != len(a.Args):
		return b.Complete() && a.Complete()
	}
	for i := range b.Args {
		if differs(b.Args[i], a.Args[i], depth+1) {
			return true
		}
	}
	return false
}

func count(t *evidence.Term, counted func(*evidence.Term) bool) (n int) {
	t.Visit(map[uint64]bool{}, func(part *evidence.Term) {
		if counted(part) {
			n++
		}
	})
	return n
}

func patterns(t *evidence.Term) int {
	if !t.Has(evidence.Patterned) {
		return 0
	}
	return count(t, func(part *evidence.Term) bool {
		return part.Is(evidence.Pattern) || part.Is(evidence.Pair) && part.Args[1].Is(evidence.Pattern)
	})
}

func size(t *evidence.Term) int { return count(t, func(*evidence.Term) bool { return true }) }

// lossyNames are the functions, in any language, whose result no longer tells all of their argument.
const lossyNames = " len typeof keys abs ! ?? || every some sort sorted toSorted Set set frozenset round Round floor ceil trunc toFixed parseInt int Boolean bool " +
	"slice substring trim strip TrimSpace toLowerCase toUpperCase lower upper ToLower to_lowercase filter replace replaceAll is_ok is_some is_err "

// lossy reports whether something on the way from whole to subject throws information away.
func lossy(subject, whole *evidence.Term) bool {
	for t := subject; t != nil && !t.Same(whole); t = parentOf(t) {
		name := t.Text
		if t.Is(evidence.Call) {
			name = t.Args[0].Text
		}
		if !t.Is(evidence.Member) && name != "" && strings.Contains(lossyNames, " "+name+" ") {
			return true
		}
	}
	return false
}

// judgeMissing judges a claim with nothing in its place.
func (c *testComparison) judgeMissing(p *Pair, b *Fact) {
	if b.Incidental || c.onlyNoError(p, b) || p.after != nil && (replacedSetup(p, b) || c.noLongerThrows(p, b)) {
		return
	}
	if p.after != nil && p.after.skipped || b.Vacuous() && b.Subject.Constant() || redundant(b) || c.Subjects.Removed(b.Subject) || stillCalled(p, b) {
		return
	}
	for _, sibling := range b.siblings {
		if a := sibling.successor; a != nil && sibling != b {
			replaced := slices.ContainsFunc(a.siblings, func(f *Fact) bool { return !f.taken && !f.used })
			if a.Dead == nil && a.Relation == sibling.Relation && a.Not == sibling.Not && (!replaced || !c.Subjects.Changed(b.Test)) {
				c.lose(Weakened, p, b, a, evidence.Cause{})
			}
			return
		}
	}
	if p.After == nil || !c.reworked(p, b) {
		c.lose(Deleted, p, b, nil, evidence.Cause{})
	}
}

// onlyNoError reports whether a fact only says that a handler or callback got no error, and the test no longer has it.
func (c *testComparison) onlyNoError(p *Pair, b *Fact) bool {
	none := b.Relation == evidence.Truthy && b.Not || b.Relation == evidence.Equal && !b.Not && b.Expected.Is(evidence.Null)
	return none && p.After != nil && (b.Subject.IsOp("thrown") || b.Subject.IsOp("argument0") && c.Subjects.Changed(b.Test) &&
		!slices.ContainsFunc(p.after.all, func(a *Fact) bool {
			return a.Subject.Mentions(evidence.New(evidence.Op, "argument1", b.Subject.Args...))
		}))
}

// stillCalled reports whether a claim only said that a call does not throw, and the test calls that function as often as it did.
func stillCalled(p *Pair, b *Fact) bool {
	if b.Relation != evidence.Throws || !b.Not || p.After == nil {
		return false
	}
	return !b.Subject.Is(evidence.Call) || p.after.callsOf(b.Subject.Args[0].Text) >= p.before.callsOf(b.Subject.Args[0].Text)
}

// reworked reports whether a test checks something else, as strongly, because the code under test now works another way.
func (c *testComparison) reworked(p *Pair, b *Fact) bool {
	if p.loose || b.Row.Source != nil || b.successor != nil {
		return false
	}
	for _, a := range p.after.all[:min(len(p.after.all), 4*maxAbout)] {
		if untaken(a) && !a.used && !a.Vacuous() && a.Strength() >= min(b.Strength(), evidence.AcceptsPart) {
			a.taken = !p.after.takes(source(b.Subject)) && source(b.Subject).Is(evidence.Call) || a.setup() != b.setup() && (b.Subject.Literal() || c.Subjects.Changed(b.Test))
			return a.taken
		}
	}
	return false
}

// source returns the call whose result a subject is, or is a part of.
func source(subject *evidence.Term) *evidence.Term {
	for (subject.Is(evidence.Member) || subject.Is(evidence.Op)) && len(subject.Args) > 0 {
		subject = subject.Args[0]
	}
	return subject
}
