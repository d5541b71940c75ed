package compare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// maxAbout bounds the facts about one subject that are tried, other than an exact twin.
const maxAbout = 48

// factIndex finds the facts that bear on a claim.
type factIndex struct {
	exact map[uint64]*Fact
	// about holds facts by their subject; below, by each value that their subject is a part of.
	about, below map[uint64][]*Fact
}

func newFactIndex() *factIndex {
	return &factIndex{map[uint64]*Fact{}, map[uint64][]*Fact{}, map[uint64][]*Fact{}}
}

func (x *factIndex) add(f *Fact) {
	if x.exact[f.key] == nil {
		x.exact[f.key] = f
	}
	if hash := f.Subject.Hash; len(x.about[hash]) < maxAbout {
		x.about[hash] = append(x.about[hash], f)
	}
	for _, ancestor := range ancestors(f.Subject) {
		if len(x.below[ancestor.Hash]) < maxAbout {
			x.below[ancestor.Hash] = append(x.below[ancestor.Hash], f)
		}
	}
}

// establish returns facts, among those allowed, that together imply a claim; or nil.
func (x *factIndex) establish(claim evidence.Claim, allowed func(*Fact) bool) []*Fact {
	if f := x.exact[claim.Key()]; f != nil && allowed(f) {
		return []*Fact{f}
	}
	for _, subject := range append([]*evidence.Term{claim.Subject}, ancestors(claim.Subject)...) {
		for _, f := range x.about[subject.Hash] {
			if allowed(f) && (implies(f.Claim, claim) || pins(f.Claim, claim) || x.onlyElement(f, claim)) {
				return []*Fact{f}
			}
		}
	}
	if f := x.fromOtherSide(claim, allowed); f != nil {
		return []*Fact{f}
	}
	if f := x.pastTheEnd(claim); f != nil && allowed(f) {
		return []*Fact{f}
	}
	whole := claim.Subject
	if whole.IsOp("len") || whole.IsOp("keys") {
		whole = whole.Args[0]
	}
	for _, f := range x.below[whole.Hash] {
		if allowed(f) && followsFromPart(f.Claim, claim) {
			return []*Fact{f}
		}
	}
	return x.establishParts(claim, allowed)
}

// establishParts establishes a claim on a list or an object piece by piece.
func (x *factIndex) establishParts(claim evidence.Claim, allowed func(*Fact) bool) []*Fact {
	switch claim.Relation {
	case evidence.Either:
		return x.establishOption(claim, allowed)
	case evidence.SameMembers:
		return x.establishMembers(claim, allowed)
	}
	expected, sized := claim.Expected, true
	if claim.Relation == evidence.Contains && claim.Subject.IsOp("calls") { // the arguments of the first call, one by one
		claim.Subject, claim.Relation, sized = evidence.Select(claim.Subject, "0"), evidence.Equal, false
	}
	if parts := errorParts(claim); parts != nil {
		class, message := x.establish(parts[0], allowed), x.establish(parts[1], allowed)
		if class != nil && message != nil {
			return append(class, message...)
		}
	}
	if claim.Not || claim.Relation != evidence.Equal && claim.Relation != evidence.Partial || !expected.Complete() || len(expected.Args) == 0 {
		return nil
	}
	var parts []evidence.Claim
	if expected.Is(evidence.List) && sized {
		parts = append(parts, evidence.Claim{Subject: evidence.Len(claim.Subject), Expected: evidence.Num(float64(len(expected.Args)))})
	}
	for i, value := range expected.Args {
		key := strconv.Itoa(i)
		if value.Is(evidence.Pair) {
			key, value = value.Args[0].Text, value.Args[1]
		}
		parts = append(parts, partClaim(claim, evidence.Select(claim.Subject, key), value).Normal()...)
	}
	var all []*Fact
	for _, part := range parts {
		// Matching some fields of the whole accepts fields that equality did not.
		found := x.establish(part, func(f *Fact) bool {
			return allowed(f) && (claim.Relation == evidence.Partial || !f.Subject.Same(claim.Subject) || f.Relation == evidence.Contains)
		})
		if found == nil {
			return nil
		}
		all = append(all, found...)
	}
	return all
}

func partClaim(whole evidence.Claim, subject, value *evidence.Term) evidence.Claim {
	part := evidence.Claim{Subject: subject, Expected: value}
	if whole.Rigour == evidence.Coercing {
		part.Rigour = evidence.Coercing
	}
	if whole.Relation == evidence.Partial && value.Complete() && len(value.Args) > 0 {
		part.Relation = evidence.Partial
	}
	return part
}

// project returns what a claim says about a part or a measure of its subject.
func project(whole evidence.Claim, subject *evidence.Term) (evidence.Claim, bool) {
	if whole.Subject.Same(subject) {
		return whole, true
	}
	measure := subject.IsOp("len") || subject.IsOp("keys")
	if !subject.Is(evidence.Member) && !measure {
		return whole, false
	}
	parent, ok := project(whole, subject.Args[0])
	value := parent.Expected
	switch {
	case !ok || parent.Not:
	case subject.IsOp("len") && parent.Relation == evidence.Contains:
		return evidence.Claim{Subject: subject, Relation: evidence.AtLeast, Expected: evidence.Num(1)}, true
	case parent.Relation != evidence.Equal && parent.Relation != evidence.Partial && (parent.Relation != evidence.SameMembers || !subject.IsOp("len")):
	case measure && (parent.Relation != evidence.Partial || value.Is(evidence.List)):
		measured := evidence.Operation(subject.Text, value)
		return evidence.Claim{Subject: subject, Expected: measured}, !measured.Is(evidence.Op)
	case value.Field(subject.Text) != nil && !measure:
		if claims := partClaim(parent, subject, value.Field(subject.Text)).Normal(); len(claims) > 0 && claims[0].Subject.Same(subject) {
			return claims[0], true
		}
		return partClaim(parent, subject, value.Field(subject.Text)), true
	case value.Is(evidence.Map) && value.Complete() && parent.Relation == evidence.Equal:
		return evidence.Claim{Subject: subject, Expected: evidence.Void()}, true
	}
	return whole, false
}

func implies(strong, weak evidence.Claim) bool {
	if weak.Subject.IsOp("len") && strong.Expected.Is(evidence.Map) && strong.Relation == evidence.Equal && len(strong.Expected.Args) == 0 {
		strong = evidence.Claim{Subject: evidence.Len(strong.Subject), Expected: evidence.Num(0)}
	}
	if strong.Relation == evidence.Equal && !strong.Not && weak.Subject.IsOp("len") && weak.Subject.Args[0].Same(strong.Subject) && strong.Expected.Empty() {
		strong = evidence.Claim{Subject: weak.Subject, Expected: evidence.Num(0)}
	}
	if part, ok := project(strong, weak.Subject); ok {
		if part.Expected.Is(evidence.List) && len(part.Expected.Args) == 0 && weak.Subject.IsOp("len") {
			part.Expected = evidence.Num(0)
		}
		return evidence.Implies(part, weak)
	}
	return weak.Relation == evidence.Either && slices.ContainsFunc(weak.Options(), func(option evidence.Claim) bool { return implies(strong, option) })
}

// pins reports whether strong fixes a whole value, in a form that cannot be taken apart, of which weak checks less.
func pins(strong, weak evidence.Claim) bool {
	exact := !strong.Not && (strong.Relation == evidence.Equal && !strong.Expected.Literal() && !strong.Expected.Has(evidence.Patterned) ||
		strong.Relation == evidence.Snapshot && strong.Expected != nil)
	if !exact || selfReferring(strong) || weak.Relation == evidence.Throws || weak.Relation == evidence.Snapshot {
		return false
	}
	if _, ok := project(strong, weak.Subject); ok {
		return weak.Strength() < evidence.AcceptsOne
	}
	if strong.Expected.Is(evidence.Symbol) && strings.HasPrefix(strong.Expected.Text, "Err") { // an error that wraps it has fields of its own
		return false
	}
	return weak.Subject.Is(evidence.Member) || weak.Subject.IsOp("len") || weak.Subject.Is(evidence.Call) && len(weak.Subject.Args) == 1 && strong.Subject.Is(evidence.Call) && strong.Expected.Is(evidence.Call)
}

// pastTheEnd returns a fact on a list's length which shows that an element is absent, as a claim says; or nil.
func (x *factIndex) pastTheEnd(claim evidence.Claim) *Fact {
	index, err := strconv.Atoi(claim.Subject.Text)
	if err != nil || !claim.Subject.Is(evidence.Member) || !evidence.Implies(evidence.Claim{Expected: evidence.Void()}, claim) {
		return nil
	}
	for _, f := range x.about[evidence.Len(claim.Subject.Args[0]).Hash] {
		if evidence.Implies(f.Claim, evidence.Claim{Relation: evidence.AtMost, Expected: evidence.Num(float64(index))}) {
			return f
		}
	}
	return nil
}

// onlyElement reports whether f, that a list contains a value, tells its one element.
func (x *factIndex) onlyElement(f *Fact, claim evidence.Claim) bool {
	if f.Relation != evidence.Contains || f.Not || !claim.Subject.Is(evidence.Member) || !claim.Subject.Args[0].Same(f.Subject) {
		return false
	}
	single := evidence.Claim{Subject: evidence.Len(f.Subject), Expected: evidence.Num(1)}
	return x.exact[single.Key()] != nil && evidence.Implies(evidence.Claim{Expected: f.Expected}, claim)
}

// followsFromPart reports whether a claim on a part of a value implies one on the whole.
func followsFromPart(part, whole evidence.Claim) bool {
	if whole.Relation == evidence.Throws {
		aboutError := slices.ContainsFunc(append(ancestors(part.Subject), part.Subject), func(t *evidence.Term) bool { return t.IsOp("thrown") && t.Args[0].Same(whole.Subject) })
		return aboutError && !whole.Not && part.Not == part.Expected.Is(evidence.Null)
	}
	if part.Not || part.Expected.Is(evidence.Null) || part.Relation == evidence.Throws {
		return false
	}
	element := false
	if part.Subject.Is(evidence.Member) {
		_, err := strconv.Atoi(part.Subject.Text)
		element = err == nil
	}
	switch {
	case part.Subject.IsOp("len") && part.Subject.Args[0].Same(whole.Subject) && whole.Relation == evidence.Equal && (whole.Expected.Empty() || whole.Expected.Is(evidence.Map) && len(whole.Expected.Args) == 0):
		return evidence.Implies(part, evidence.Claim{Expected: evidence.Num(0), Not: whole.Not})
	case part.Subject.IsOp("keys") && part.Subject.Args[0].Same(whole.Subject) && whole.Relation == evidence.Contains:
		return evidence.Implies(part, whole)
	case whole.Subject.IsOp("len"):
		nonEmpty := evidence.Claim{Relation: evidence.AtLeast, Expected: evidence.Num(1)}
		return evidence.Implies(nonEmpty, whole) && (element || slices.ContainsFunc(ancestors(part.Subject), func(t *evidence.Term) bool { return t.Is(evidence.Member) && t.Text == "0" }))
	case whole.Subject.IsOp("keys"):
		return whole.Relation == evidence.Contains && !whole.Not && part.Subject.Is(evidence.Member) && part.Subject.Text == whole.Expected.Text
	case whole.Relation == evidence.Contains && !whole.Not && !element && whole.Expected.Is(evidence.String): // a key of a map
		return part.Relation == evidence.Equal && !part.Expected.Empty() && part.Subject.Same(evidence.Select(whole.Subject, whole.Expected.Text))
	case whole.Relation == evidence.Contains && !whole.Not:
		return element && part.Subject.Args[0].Same(whole.Subject) && evidence.Implies(part, evidence.Claim{Expected: whole.Expected})
	case whole.Relation == evidence.Instance && whole.Expected.Same(evidence.Str("array")):
		return element || part.Subject.IsOp("len")
	}
	// What has a part is there.
	return !part.Subject.Is(evidence.Op) && evidence.Implies(evidence.Holds(whole.Subject), whole) || part.Subject.IsOp("len") && whole.Not && whole.Expected.Is(evidence.Null)
}
