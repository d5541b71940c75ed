package compare

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// weaker reports whether a accepts more than b. With sameThing, their expected values are about the same thing.
func weaker(b, a evidence.Claim, sameThing bool) bool {
	custom := a.Relation == evidence.Custom || b.Relation == evidence.Custom
	switch {
	case b.Relation == evidence.Throws && b.Not, (a.Relation == evidence.Throws || a.Name == "warns") && !a.Not:
		return false
	case a.Relation == evidence.Throws:
		return b.Relation != evidence.Throws
	case b.Relation == evidence.Throws:
		return a.Strength() <= evidence.AcceptsTruthy && !a.Not && !aboutThrown(a.Subject)
	case sameThing && evidence.Implies(b, a) && !evidence.Implies(a, b):
		return true
	case a.Relation == evidence.Custom && b.Relation == evidence.Custom:
		return a.Name == b.Name && len(a.Expected.Args) < len(b.Expected.Args)
	case a.Relation == evidence.Custom && b.Strength() >= evidence.AcceptsPart && b.Expected.Literal() && !b.Not:
		// A matcher that is given nothing cannot hold a value to what was written out.
		return len(a.Expected.Args) == 0 && !b.Expected.Is(evidence.Bool) && !b.Expected.Is(evidence.Null) && b.Expected.Text != "0" && b.Expected.String() != `""`
	case custom:
		return a.Strength() <= evidence.AcceptsKind
	case a.Relation == evidence.Near && b.Relation == evidence.Near:
		return looserTolerance(b, a)
	case a.Relation == b.Relation && a.Not == b.Not:
		same := a
		if same.Expected = b.Expected; a.Expected.Primitive() && a.Rigour != evidence.Coercing {
			same.Rigour = b.Rigour
		}
		return !evidence.Implies(same, b) || loosened(b.Expected, a.Expected)
	case flipped(b, a):
		return false
	}
	return a.Strength() < b.Strength()
}

// looserTolerance reports whether a allows a wider margin than b, also as a share of the value that it expects.
func looserTolerance(b, a evidence.Claim) bool {
	const rounding = 1.001
	was, now := math.Abs(b.Expected.FloatOr(0)), math.Abs(a.Expected.FloatOr(0))
	return a.Tolerance > b.Tolerance && (was == 0 || now <= was || a.Tolerance*was > rounding*b.Tolerance*now)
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
	return differs(b.Expected, a.Expected, new(0))
}

// differs reports whether two values certainly differ somewhere.
func differs(b, a *evidence.Term, work *int) bool {
	switch *work++; {
	case b == nil || a == nil || b.Same(a) || *work > maxSwapWork:
		return false
	case b.Literal() && a.Literal():
		return true
	case b.Kind != a.Kind:
		return false
	case b.Is(evidence.Map):
		return len(b.Args) != len(a.Args) && b.Complete() && a.Complete() || fieldDiffers(b, a, work)
	case b.IsOp("index") && a.IsOp("index") && b.Args[0].Is(evidence.Map) && len(a.Args[0].Args) > len(b.Args[0].Args):
		return fieldDiffers(b.Args[0], a.Args[0], work) // a table to look the value up in may gain keys
	case b.Is(evidence.Member) && b.Text != a.Text: // another constant of the same enumeration
		return b.Args[0].Same(a.Args[0]) && b.Args[0].Is(evidence.Symbol)
	case b.Text != a.Text || b.Is(evidence.Call) && b.Args[0].Text != a.Args[0].Text:
		return false
	case len(b.Args) != len(a.Args):
		return b.Complete() && a.Complete()
	}
	for i := range b.Args {
		if differs(b.Args[i], a.Args[i], work) {
			return true
		}
	}
	return false
}

// fieldDiffers reports whether two maps certainly differ under a key that both have.
func fieldDiffers(b, a *evidence.Term, work *int) bool {
	return slices.ContainsFunc(b.Args, func(pair *evidence.Term) bool {
		return pair.Is(evidence.Pair) && differs(pair.Args[1], a.Field(pair.Args[0].Text), work)
	})
}

// loosened reports whether a pattern stands, anywhere, in the place of a value or of a stricter pattern.
func loosened(b, a *evidence.Term) bool {
	switch {
	case b == nil || !a.Has(evidence.Patterned) || b.Same(a):
		return false
	case a.Is(evidence.Pattern) && b.Is(evidence.Null) && a.Ref.(evidence.Claim).Relation == evidence.Partial:
		return false // an object where there was nothing is another value, not a wider one
	case a.Is(evidence.Pattern):
		return !b.Is(evidence.Pattern) || weaker(b.Ref.(evidence.Claim), a.Ref.(evidence.Claim), true)
	case a.Is(evidence.Map):
		return slices.ContainsFunc(a.Args, func(pair *evidence.Term) bool {
			return pair.Is(evidence.Pair) && pair.Has(evidence.Patterned) && loosened(b.Field(pair.Args[0].Text), pair.Args[1])
		})
	}
	for i := 0; a.Is(evidence.List) && len(a.Args) == len(b.Args) && i < len(a.Args); i++ {
		if loosened(b.Args[i], a.Args[i]) {
			return true
		}
	}
	return false
}

// lossyNames are the functions, in any language, whose result no longer tells all of their argument.
const lossyNames = " len typeof keys abs ! ?? || / // % >> & every some sort sorted toSorted Set set frozenset round Round floor ceil trunc toFixed parseInt int Boolean bool " +
	"slice substring trim strip TrimSpace toLowerCase toUpperCase lower upper ToLower to_lowercase filter replace replaceAll min max any casefold is_ok is_some is_err "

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
