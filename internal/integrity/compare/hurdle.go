package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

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
			if handlerType(condition, guard) {
				continue
			}
			holds := f.certain(part) || f.demanded(condition) || f.witnessed(part)
			if !holds && !f.holdsUnless(condition) && !f.checkedOtherwise(f.Subject, condition, f.Strength()) {
				hurdles = append(hurdles, part)
			}
		}
	}
	return hurdles
}

// handlerType reports whether a part of a guard is the type of error that a handler catches. One of another type fails the test.
func handlerType(part *evidence.Term, guard evidence.Guard) bool {
	return part.IsOp("instanceof") && guard.Condition.IsOp("&&") && guard.Condition.Args[0].IsOp("throws") && part.Args[0].IsOp("thrown")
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

// witnessed reports whether a guard says that a listener is called, and the test demands a value which only that listener assigns.
func (f *Fact) witnessed(guard evidence.Guard) bool {
	if !guard.Condition.IsOp(evidence.Called) && !guard.Condition.IsOp(evidence.CalledInTime) {
		return false
	}
	return slices.ContainsFunc(f.owner.all[:min(len(f.owner.all), maxRows)], func(other *Fact) bool {
		flag := other.Subject
		assigned := flag.Primitive() && flag.Has(evidence.Volatile) && guard.Place.Holds(flag.At)
		demands := !other.Not && (other.Relation == evidence.Truthy || other.Relation == evidence.Equal && other.Expected.Same(flag))
		return assigned && demands && other.counts() && len(other.Guards) < len(f.Guards) && !guard.Place.Holds(other.Place)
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
		return condition.Denies(other)
	}
	if fs.opposites == nil {
		fs.opposites = map[[2]uint64]bool{}
	}
	fails := evidence.Not(condition)
	fs.opposites[key] = conditionImplies(fails, other) || covered(fails, []*evidence.Term{other}) || otherPlatforms(condition, other)
	return fs.opposites[key]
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
