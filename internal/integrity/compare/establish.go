package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// fromOtherSide returns a fact that implies a comparison, and whose subject is what that expects; or nil.
func (x *factIndex) fromOtherSide(claim evidence.Claim, allowed func(*Fact) bool) *Fact {
	mirrored, ok := claim.Mirrored()
	if !ok || claim.Expected.Primitive() {
		return nil
	}
	for _, f := range x.about[mirrored.Subject.Hash] {
		if allowed(f) && evidence.Implies(f.Claim, mirrored) {
			return f
		}
	}
	return nil
}

// establishOption establishes one of the alternatives of a claim.
func (x *factIndex) establishOption(claim evidence.Claim, allowed func(*Fact) bool) []*Fact {
	options := claim.Options()
	// An alternative that is itself several claims would need them all.
	if slices.ContainsFunc(claim.Subject.Args, func(side *evidence.Term) bool { return len(evidence.Holds(side).Normal()) > 1 }) {
		return nil
	}
	for _, option := range options[:min(len(options), maxDepth)] {
		if found := x.establish(option, allowed); found != nil {
			return found
		}
	}
	return nil
}

// optionsImply reports whether both claims are of alternatives, and each of strong's implies one of weak's.
func optionsImply(strong, weak evidence.Claim) bool {
	if strong.Relation != evidence.Either || weak.Relation != evidence.Either {
		return false
	}
	options := strong.Options()
	return len(options) <= maxAbout && !slices.ContainsFunc(options, func(option evidence.Claim) bool { return !implies(option, weak) })
}

// deniesSome reports whether one claim says that some element meets a test, and the other that none does.
func deniesSome(some, none evidence.Claim) bool {
	if some.Relation != evidence.Either || !some.Subject.Args[1].IsOp(evidence.Another) {
		return false
	}
	return slices.ContainsFunc(some.Options()[0].Negated().Normal(), func(denial evidence.Claim) bool { return implies(none, denial) })
}

// establishMembers establishes which elements a list has, from its length and from each of them.
func (x *factIndex) establishMembers(claim evidence.Claim, allowed func(*Fact) bool) []*Fact {
	members := claim.Expected
	if claim.Not || !members.Is(evidence.List) || !members.Complete() {
		return nil
	}
	all := x.establish(evidence.Claim{Subject: evidence.Len(claim.Subject), Expected: evidence.Num(float64(len(members.Args)))}, allowed)
	for i := 0; all != nil && i < len(members.Args); i++ {
		found := x.establish(evidence.Claim{Subject: claim.Subject, Relation: evidence.Contains, Expected: members.Args[i]}, allowed)
		if found == nil || slices.ContainsFunc(members.Args[:i], members.Args[i].Same) {
			return nil
		}
		all = append(all, found...)
	}
	return all
}
