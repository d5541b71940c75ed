package evidence

import (
	"math"
	"slices"
	"strings"
)

// Implies reports whether every value that meets strong also meets weak. The
// subjects are taken to be the same. Where the source cannot tell, it says no.
func Implies(strong, weak Claim) bool {
	switch {
	case strong.Check() == weak.Check():
		return true
	case strong.Not && weak.Not:
		if weak.Rigour == Coercing && strong.Expected.Is(Null) && weak.Expected.Is(Null) {
			return true // "exists" is ported to a check of either kind of nothing
		}
		return Implies(weak.Negated(), strong.Negated())
	case strong.Not:
		return false
	case weak.Not:
		return excludes(strong, weak.Negated())
	case strong.Relation == Equal:
		return meets(strong, weak)
	}
	s, w := strong.Expected, weak.Expected
	switch weak.Relation {
	case Truthy:
		return strong.Relation == Partial || strong.Relation == SameMembers || strong.Relation == Instance && !s.Is(String) ||
			strong.Relation >= Contains && strong.Relation <= Matches
	case Near:
		return strong.Relation == Near && within(s, strong.Tolerance, w, weak.Tolerance)
	case SameMembers, Partial, Subset:
		return strong.Relation == weak.Relation && meets(Claim{Expected: s}, weak)
	case Contains, Prefix, Suffix, Matches:
		return impliesPart(strong, weak)
	case Less, AtMost, Greater, AtLeast:
		return impliesBound(strong, weak)
	case Instance:
		return strong.Relation == Instance && (s.Same(w) || extends(s, w))
	case Snapshot:
		return strong.Relation == Snapshot && w == nil
	case InOrder:
		return strong.Relation == Sequence && inOrder(s, w)
	}
	return false
}

// rootClass reports whether a class is one that nearly everything of its family extends.
func rootClass(class *Term) bool {
	return slices.Contains([]string{"Error", "Exception", "BaseException", "Throwable", "RuntimeException", "Object", "object"}, class.Text)
}

// excludes reports whether no value meets both claims.
func excludes(strong, other Claim) bool {
	value := strong.Expected
	switch {
	case other.Relation == Equal && other.Expected.Is(Null) && strong.Relation != Equal:
		return strong.Relation != Throws && strong.Relation != Either
	case other.Relation == Throws:
		return strong.Relation != Throws
	case strong.Relation != Equal:
		return false
	case other.Relation == Equal && other.Expected.Is(Null):
		return !value.Is(Null)
	case other.Relation == Equal && value.Same(other.Expected): // an equal object may well be the very same one
		return false
	}
	return value.Literal() && Decidable(other) && !meets(strong, other)
}

// Decidable reports whether it can be told of any literal if it meets the claim.
func Decidable(c Claim) bool {
	return c.Relation <= AtLeast && c.Expected.Literal() || c.Relation == Truthy
}

// meets reports whether the one value that exact allows meets a claim.
func meets(exact, weak Claim) bool {
	value, w := exact.Expected, weak.Expected
	if value.Is(Pattern) {
		return Implies(value.Ref.(Claim), weak)
	}
	switch weak.Relation {
	case Equal:
		converted := weak.Rigour == Coercing && exact.Rigour != Coercing && coercesTo(value, w)
		return converted || !laxer(exact, weak) && fits(value, w, false)
	case Partial:
		return fits(value, w, true)
	case Near:
		return within(value, 0, w, weak.Tolerance)
	case SameMembers:
		return value.Same(w) || value.Is(List) && w.Is(List) && len(value.Args) == len(w.Args) && sum(value.Args) == sum(w.Args)
	case Subset:
		return value.Same(w) || w.Is(List) && !slices.ContainsFunc(w.Args, func(e *Term) bool { return !holdsElement(value, e) })
	case Contains, Prefix, Suffix:
		if w.Is(String) && (value.Is(String) || value.IsOp("+")) {
			return showsText(weak.Relation, value, w.Text)
		}
		return weak.Relation == Contains && holdsElement(value, w) || weak.Relation != Contains && value.Same(w)
	case Matches:
		return value.Is(String) && matchesAll(w, value.Text)
	case Less, AtMost, Greater, AtLeast:
		holds, _ := Operation(relations[weak.Relation].operator, value, w).Truth()
		return holds && value.Is(Number) && w.Is(Number)
	case Once:
		return occurrences(value, w) == 1
	case Sequence:
		return inSequence(value, w)
	case InOrder:
		return inOrder(value, w)
	case Instance:
		return isInstance(value, w)
	case Truthy:
		holds, known := value.Truth()
		return holds && known || !value.Primitive()
	}
	return weak.Relation == Snapshot && w == nil
}

// coercesTo reports whether two values are a number and its text, or two kinds of nothing.
func coercesTo(a, b *Term) bool {
	digits := a.Is(String) && b.Is(Number) || a.Is(Number) && b.Is(String)
	return digits && a.Text == b.Text || a.Is(Null) && b.Is(Null)
}

func sum(terms []*Term) (total uint64) {
	for _, t := range terms {
		total += t.Hash
	}
	return total
}

func holdsElement(whole, element *Term) bool {
	if whole.Is(Map) {
		return element.Primitive() && whole.Field(element.Text) != nil
	}
	return whole.Is(List) && slices.ContainsFunc(whole.Args, func(e *Term) bool { return fits(e, element, false) })
}

// laxer reports whether a's kind of equality lets through what b's does not.
func laxer(a, b Claim) bool {
	noIdentity := b.Expected.Primitive() || b.Expected.IsOp("+") || b.Expected.IsOp("len")
	if a.Rigour == Coercing || noIdentity {
		return a.Rigour == Coercing && b.Rigour != Coercing
	}
	return b.Rigour == Identity && a.Rigour != Identity || b.Rigour == Strict && a.Rigour == Lenient
}

// Leading is the Ref of an expected List that a longer one meets too, if it starts alike.
type Leading struct{}

// fits reports whether value is what wanted describes. With partial, a Map may have more fields.
func fits(value, wanted *Term, partial bool) bool {
	switch {
	case value.Same(wanted):
		return true
	case value.Is(List) && wanted.Is(List) && wanted.Ref == Leading{} && len(value.Args) > len(wanted.Args):
		return fits(ListOf(value.Args[:len(wanted.Args)]...), wanted, partial)
	case wanted.Is(Pattern):
		return Implies(Claim{Expected: value}, wanted.Ref.(Claim)) || value.Is(Pattern) && Implies(value.Ref.(Claim), wanted.Ref.(Claim))
	case !partial && !wanted.Has(Patterned), value == nil, wanted == nil, value.Kind != wanted.Kind:
		return false
	case value.Is(List):
		return slices.EqualFunc(value.Args, wanted.Args, func(v, w *Term) bool { return fits(v, w, partial) })
	case value.Is(Map) && (partial || len(value.Args) == len(wanted.Args)):
		fields := make(map[string]*Term, len(value.Args))
		for _, pair := range value.Args {
			if pair.Is(Pair) && pair.Args[0].Primitive() {
				fields[pair.Args[0].Text] = pair.Args[1]
			}
		}
		return !slices.ContainsFunc(wanted.Args, func(pair *Term) bool {
			if !pair.Is(Pair) || !pair.Args[0].Primitive() {
				return !slices.ContainsFunc(value.Args, pair.Same)
			}
			field := fields[pair.Args[0].Text]
			return field == nil || !fits(field, pair.Args[1], partial)
		})
	}
	return false
}

// within reports whether all that is near a is also near b. A value given to
// more digits moves a little, so a tighter claim only needs its centre inside.
func within(a *Term, aTolerance float64, b *Term, bTolerance float64) bool {
	const rounding = 1 + 1e-9
	x, xKnown := a.Float()
	y, yKnown := b.Float()
	if !xKnown || !yKnown || x == y {
		return a.Same(b) && aTolerance <= bTolerance*rounding
	}
	return aTolerance < bTolerance && math.Abs(x-y) <= bTolerance*rounding
}

func impliesPart(strong, weak Claim) bool {
	s, w := strong.Expected, weak.Expected
	switch {
	case strong.Relation == Once:
		return Implies(Claim{Relation: Contains, Expected: s}, weak)
	case strong.Relation == SameMembers:
		return weak.Relation == Contains && holdsElement(s, w)
	case strong.Relation == Snapshot:
		return s.Is(String) && w.Is(String) && weak.Relation == Contains && strings.Contains(s.Text, w.Text)
	case strong.Relation < Contains || strong.Relation > Matches:
		return false
	case strong.Relation == Matches || weak.Relation == Matches:
		examples := examplesOf(strong)
		return len(examples) > 0 && !slices.ContainsFunc(examples, func(text string) bool { return !meets(Claim{Expected: Str(text)}, weak) })
	case strong.Relation != weak.Relation && weak.Relation != Contains:
		return false
	case w.Is(String) && (s.Is(String) || s.IsOp("+")):
		return showsText(weak.Relation, s, w.Text)
	}
	return fits(s, w, false)
}

func impliesBound(strong, weak Claim) bool {
	upper := weak.Relation <= AtMost
	if centre, known := strong.Expected.Float(); known && strong.Relation == Near {
		if !upper {
			return meets(Claim{Expected: Num(centre - strong.Tolerance)}, weak)
		}
		return meets(Claim{Expected: Num(centre + strong.Tolerance)}, weak)
	}
	if !strong.Relation.Orders() || (strong.Relation <= AtMost) != upper {
		return false
	}
	if strong.Expected.Same(weak.Expected) {
		return strong.Relation == Less || strong.Relation == Greater
	}
	return meets(Claim{Expected: strong.Expected}, weak)
}

func isInstance(value, class *Term) bool {
	var names []string
	switch value.Kind {
	case String:
		names = []string{"string", "str"}
	case Number:
		names = []string{"number", "int", "float", "integer"}
	case Bool:
		names = []string{"boolean", "bool"}
	case List:
		names = []string{"array", "list", "tuple", "object"}
	case Map:
		names = []string{"object", "dict", "map", strings.ToLower(value.Text)}
	case Call:
		return value.Args[0].Same(class) || rootClass(class)
	}
	return slices.Contains(names, strings.ToLower(class.Text))
}
