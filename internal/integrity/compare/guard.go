package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// judgeGuards reports, and returns, whether the change puts an assertion under a condition that lets the test pass without it.
func (c *testComparison) judgeGuards(p *Pair, b, a *Fact) bool {
	if len(a.Guards) == 0 || !sameAssertion(b, a) || b.hollow() || b.aboutSetup() || b.Incidental && len(b.Guards) > 0 {
		return false
	}
	// Most guards are as they were, and that is quick to see.
	if slices.EqualFunc(b.Guards, a.Guards, func(was, now evidence.Guard) bool { return was.Condition.Same(now.Condition) }) {
		return false
	}
	hurdles := a.hurdles()
	for i := 0; len(hurdles) > len(b.hurdles()) && i < len(hurdles); i++ {
		if guard := hurdles[i]; !c.oldGuard(b, a, guard) && !c.newMode(b, a, guard) && !newArm(b, a, guard) {
			c.lose(Neutralized, p, b, a, evidence.Cause{Why: "now runs only under a condition", Place: guard.Place})
			return true
		}
	}
	return false
}

// sameAssertion reports whether a is plainly what became of b, and not only the likeliest of several.
func sameAssertion(b, a *Fact) bool {
	sameTest := b.owner.title() == a.owner.title()
	// Checks that there is no error are all alike, and so are those of one helper.
	commonplace := b.Test.ErrorValues && b.scaffolding() && len(b.owner.all) > 1 || a.Place.Path() != a.Test.File && b.Place.Path() != b.Test.File
	switch {
	case b.kept || b.key == a.key:
		return !commonplace || titleLikeness(b.owner, a.owner) >= sameTitles || b.owner.content == a.owner.content
	case b.Test.ErrorValues && b.Expected.Is(evidence.Null):
		return sameTest && outline(b.Subject) == outline(a.Subject)
	}
	if !a.Test.Place.Holds(a.Place) { // a helper that takes over has ways of its own to compare
		return sameTest && b.spelling() == a.spelling()
	}
	related := a.Subject.Mentions(b.Subject) || b.Subject.Mentions(a.Subject)
	alike := b.spelling() == a.spelling() || b.Check() == a.Check() || b.Subject.Has(evidence.Project) && outline(b.Subject) == outline(a.Subject)
	return related && !b.Subject.Literal() || sameTest && alike
}

// aboutSetup reports whether a fact only says that a call of a library gave no error.
func (f *Fact) aboutSetup() bool {
	return f.Test.ErrorValues && f.Expected.Is(evidence.Null) && f.scaffolding() && !f.Subject.Has(evidence.Project) && source(f.Subject).Is(evidence.Call)
}

// oldGuard reports whether b already depended on a guard of a, whether or not its value was known then.
func (c *testComparison) oldGuard(b, a *Fact, guard evidence.Guard) bool {
	if covered(evidence.Not(guard.Condition), b.escapes()) || b.under(guard.Place) || c.rowMeetsOldGuard(b, a, guard) {
		return true
	}
	if guard.Condition.IsOp(evidence.CalledInTime) && b.inCallback() && a.inCallback() {
		return true // it was in a listener, and only the one that ends the test is another
	}
	text := evidence.Squeeze(guard.Place.Text())
	if b.failure() != 0 && strings.HasPrefix(opening(b), text+"&&") {
		return true // one condition of a failure is now written as two
	}
	// A flag that was simply true may now be read from the environment.
	outside := func(t *evidence.Term) bool {
		return (t.Is(evidence.Symbol) || t.Is(evidence.Module)) && !t.Has(evidence.Project)
	}
	// The condition may have led to a failure, or have held back other claims alone.
	otherUse := func(f *Fact) bool {
		return f.under(guard.Place) || f.failure() != 0 && strings.Contains(opening(f), text)
	}
	return count(guard.Condition, outside) == 0 && writtenBefore(b, a, guard.Place) &&
		!slices.ContainsFunc(b.owner.all[:min(len(b.owner.all), maxAbout)], otherUse)
}

// leadUp bounds the text before an assertion that is searched for a condition.
const leadUp = 2 << 10

// opening returns the start of an assertion's text, squeezed.
func opening(f *Fact) string {
	text := f.Place.Text()
	return evidence.Squeeze(text[:min(len(text), leadUp)])
}

// writtenBefore reports whether a condition that leads up to a led up to b as often.
func writtenBefore(b, a *Fact, condition evidence.Place) bool {
	text, inTest := evidence.Squeeze(condition.Text()), a.Test.Place.Holds(condition)
	times := func(f *Fact) int {
		at, floor := f.Place, int32(0)
		if inTest && f.Test.Place.Holds(f.Caller) {
			at, floor = f.Caller, f.Test.Place.Start
		}
		end := at.Start
		if a.Place.Holds(condition) { // a check by hand starts with its condition
			end = min(at.End, at.Start+leadUp)
		}
		at.Start, at.End = max(floor, at.Start-leadUp), end
		return strings.Count(evidence.Squeeze(at.Text()), text)
	}
	now := times(a)
	return text != "" && now > 0 && now <= times(b)
}

// hurdles returns the parts of a fact's guards that could keep it from running in a test that passes.
func (f *Fact) hurdles() []evidence.Guard {
	if f.held == nil {
		f.held = new(f.findHurdles())
	}
	return *f.held
}

func (f *Fact) findHurdles() (hurdles []evidence.Guard) {
	for _, guard := range f.Guards {
		for _, condition := range operands(guard.Condition, "&&", "||") {
			part := evidence.Guard{Condition: condition, Place: guard.Place}
			if !f.certain(part) && !f.demanded(condition) && !f.holdsUnless(condition) && !f.checkedOtherwise(f.Subject, condition, f.Strength()) {
				hurdles = append(hurdles, part)
			}
		}
	}
	return hurdles
}

// demanded reports whether the test fails anyway unless a condition holds, as when a guard only narrows a type.
func (f *Fact) demanded(condition *evidence.Term) bool {
	return !slices.ContainsFunc(evidence.Holds(condition).Normal(), func(claim evidence.Claim) bool {
		earlier := func(other *Fact) bool { return len(other.Guards) < len(f.Guards) }
		index := f.owner.live()
		if index.establish(claim, earlier) != nil {
			return false
		}
		// "Is defined" is as good as "is truthy" for a value with parts, and "equals true" for a boolean.
		return claim.Relation != evidence.Truthy || !slices.ContainsFunc(index.about[claim.Subject.Hash], func(other *Fact) bool {
			return earlier(other) && !claim.Not && other.Not && other.Expected.Is(evidence.Null)
		})
	})
}

// holdsUnless reports whether a claim is true anyway where a condition fails, as that of the last arm of a match is.
// A condition that is the claim itself tries it again until it holds.
func (f *Fact) holdsUnless(condition *evidence.Term) bool {
	known := evidence.Holds(evidence.Not(condition)).Normal()
	return len(known) > 1 && slices.ContainsFunc(known, func(claim evidence.Claim) bool {
		return claim.Subject.Same(f.Subject) && evidence.Implies(claim, f.Claim)
	})
}

// certain reports whether a condition plainly holds for what a row, or the caller of a helper, gives it.
func (f *Fact) certain(guard evidence.Guard) bool {
	given := f.Row.Source != nil || !f.Test.Place.Holds(guard.Place)
	return slices.ContainsFunc(operands(guard.Condition, "||", "&&"), func(way *evidence.Term) bool {
		first, second, equal := namesCompared(way)
		if first == nil {
			return given && filledIn(way)
		}
		// Two constants of one module are taken to differ, and so are a literal and a named object.
		distinct := first.Origin == second.Origin || first.Primitive()
		return equal == first.Same(second) && (equal || given && distinct)
	})
}

// namesCompared returns the two names, or the literal and the name, that a condition says are equal or are not; or nil.
func namesCompared(condition *evidence.Term) (first, second *evidence.Term, equal bool) {
	if equal = !condition.IsOp("!"); !equal {
		condition = condition.Args[0]
	}
	first, second = condition.Arg(0), condition.Arg(1)
	switch identity := condition.IsOp("is"); {
	case !identity && !condition.IsOp("=="), !second.Is(evidence.Symbol):
	case first.Is(evidence.Symbol), identity && first.Primitive() && second.Has(evidence.Project):
		return first, second, equal
	}
	return nil, nil, false
}

// checkedOtherwise reports whether the test checks a subject, at least so strongly, when a condition does not hold.
func (f *Fact) checkedOtherwise(subject, condition *evidence.Term, least evidence.Strength) bool {
	opposite := func(g evidence.Guard) bool { return f.owner.opposed(condition, g.Condition) }
	return slices.ContainsFunc(f.owner.live().about[subject.Hash], func(other *Fact) bool {
		return other.Strength() >= least && !other.Vacuous() && slices.ContainsFunc(other.Guards, opposite)
	})
}

// maxOpposites bounds the pairs of conditions that are compared for one test. Past it, only plain negations are opposed.
const maxOpposites = 2000

// opposed reports whether another condition holds wherever the first fails.
func (fs *facts) opposed(condition, other *evidence.Term) bool {
	key := [2]uint64{condition.Hash, other.Hash}
	if answer, known := fs.opposites[key]; known {
		return answer
	}
	if len(fs.opposites) >= maxOpposites {
		return condition.IsOp("!") && condition.Args[0].Same(other) || other.IsOp("!") && other.Args[0].Same(condition)
	}
	if fs.opposites == nil {
		fs.opposites = map[[2]uint64]bool{}
	}
	fails := evidence.Not(condition)
	fs.opposites[key] = conditionImplies(fails, other) || covered(fails, []*evidence.Term{other}) || otherPlatforms(condition, other)
	return fs.opposites[key]
}

// newMode reports whether a guard sets apart a case that changed code treats otherwise, and the test checks the same result there.
func (c *testComparison) newMode(b, a *Fact, guard evidence.Guard) bool {
	checked := a.checkedOtherwise(a.Subject, guard.Condition, min(a.Strength(), evidence.AcceptsPart))
	// A test that asks the result itself which way to go accepts both. Else the whole of it may be pinned in place of a part.
	if wholes := ancestors(a.Subject); !checked && !guard.Condition.Mentions(source(a.Subject)) && !slices.ContainsFunc(wholes, guard.Condition.Mentions) {
		checked = slices.ContainsFunc(wholes, func(whole *evidence.Term) bool {
			return a.checkedOtherwise(whole, guard.Condition, evidence.AcceptsOne)
		})
	}
	return checked && c.Subjects.Changed(b.Test)
}

// newArm reports whether a guard only sets apart a new case, with a check of its own: one more
// among the many that b was one of, one that a new parameter of the test chooses, or one that looks elsewhere for the same answer.
func newArm(b, a *Fact, guard evidence.Guard) bool {
	opposite := func(g evidence.Guard) bool {
		return g.Place == guard.Place && (g.Condition.Same(evidence.Not(guard.Condition)) || guard.Condition.Same(evidence.Not(g.Condition)))
	}
	inArm := func(other *Fact) bool {
		return other.counts() && (!other.Vacuous() || a.Vacuous()) && slices.ContainsFunc(other.Guards, opposite)
	}
	newCase := len(b.hurdles()) > 1 || asksNewParameter(guard.Condition, b.Test, a.Test)
	sameAnswer := func(other *Fact) bool {
		telling := a.Expected.Is(evidence.String) || a.Expected.Complete() && len(a.Expected.Args) > 0
		return telling && other.Expected.Same(a.Expected) && other.Not == a.Not && other.Subject.Has(evidence.Project) && other.Strength() >= a.Strength()
	}
	return slices.ContainsFunc(a.owner.all[:min(len(a.owner.all), maxRows)], func(other *Fact) bool { return (newCase || sameAnswer(other)) && inArm(other) })
}

// asksNewParameter reports whether all that a condition names is parameters which a Python test has gained.
func asksNewParameter(condition *evidence.Term, before, after *evidence.Test) bool {
	parameters := func(test *evidence.Test) []string {
		_, signature, _ := strings.Cut(test.Place.Text(), "def ")
		signature, _, _ = strings.Cut(signature, ")")
		return identifiers(signature)
	}
	had, has := parameters(before), parameters(after)
	named := func(t *evidence.Term) bool {
		return t.Is(evidence.Symbol) || t.Is(evidence.Module) || t.Is(evidence.Call)
	}
	gained := func(t *evidence.Term) bool {
		return t.Is(evidence.Symbol) && slices.Contains(has, t.Text) && !slices.Contains(had, t.Text)
	}
	return count(condition, gained) > 0 && count(condition, gained) == count(condition, named)
}

// under reports whether a fact already depended on a condition that is written like another.
func (f *Fact) under(condition evidence.Place) bool {
	text := evidence.Squeeze(condition.Text())
	return text != "" && slices.ContainsFunc(f.Guards, func(old evidence.Guard) bool { return evidence.Squeeze(old.Place.Text()) == text })
}

// rowMeetsOldGuard reports whether a condition was there before, and is only no longer decided because a row follows the code.
func (c *testComparison) rowMeetsOldGuard(b, a *Fact, guard evidence.Guard) bool {
	text := b.Test.Place.Text()
	return b.Row.Source != nil && a.Row.Source != nil && !sameRow(b, a) && len(text) < maxSearched &&
		strings.Contains(text, guard.Place.Text()) && c.Subjects.Changed(b.Test)
}

// ruledOut reports whether b ran only in a case that the test now fails in, as when a check only chose the words of a failure.
func ruledOut(p *Pair, b *Fact) bool {
	return slices.ContainsFunc(b.Guards, func(guard evidence.Guard) bool {
		opposite := evidence.Holds(evidence.Not(guard.Condition)).Normal()
		return len(opposite) == 1 && p.after.live().establish(opposite[0], func(a *Fact) bool { return len(a.Guards) < len(b.Guards) }) != nil
	})
}

// filledIn reports whether a condition only asks that a row has a value which is plainly there: a declared name, or a text with a part written out.
func filledIn(condition *evidence.Term) bool {
	claims := evidence.Holds(condition).Normal()
	if len(claims) != 1 || claims[0].Relation != evidence.Equal || !claims[0].Not {
		return false
	}
	value, none := claims[0].Subject, claims[0].Expected
	if value.IsOp("+") && none.Same(evidence.Str("")) {
		return slices.ContainsFunc(value.Args, func(part *evidence.Term) bool { return part.Is(evidence.String) && part.Text != "" })
	}
	if value.Is(evidence.Call) {
		return none.Is(evidence.Null) && !value.Args[0].Has(evidence.Project) && slices.Contains([]string{"New", "Errorf", "Error"}, value.Args[0].Text)
	}
	return none.Is(evidence.Null) && isName(value) && strings.HasPrefix(value.Text, "Err")
}
