package compare

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// operands splits a chain of one logical operator. A negated chain of the other one splits too.
func operands(condition *evidence.Term, operator, other string) []*evidence.Term {
	var all []*evidence.Term
	for rest := []*evidence.Term{condition}; len(rest) > 0 && len(all)+len(rest) < maxAbout; {
		t := rest[0]
		switch rest = rest[1:]; {
		case t.IsOp(operator):
			rest = append(rest, t.Args...)
		case t.IsOp("!") && t.Args[0].IsOp(other):
			rest = append(rest, evidence.Not(t.Args[0].Args[0]), evidence.Not(t.Args[0].Args[1]))
		case t.IsOp("!") && t.Args[0].IsOp("!"):
			rest = append(rest, t.Args[0].Args[0])
		default:
			all = append(all, t)
		}
	}
	return all
}

// covered reports whether a condition holds only when one of the earlier ones does.
func covered(condition *evidence.Term, earlier []*evidence.Term) bool {
	var ways [][]*evidence.Term
	for _, old := range earlier {
		for _, way := range operands(old, "||", "&&") {
			ways = append(ways, operands(way, "&&", "||"))
		}
	}
	return coveredBy(condition, ways)
}

// coveredBy is covered for earlier conditions that are split into their ways to hold, each with all that it needs.
func coveredBy(condition *evidence.Term, ways [][]*evidence.Term) bool {
	for _, way := range operands(condition, "||", "&&") {
		needs := operands(way, "&&", "||")
		denied := func(need *evidence.Term) bool {
			return need.IsOp("!") && slices.ContainsFunc(needs, need.Args[0].Same) && !need.Has(evidence.Volatile)
		}
		choiceAmongThem := func(need *evidence.Term) bool {
			return len(needs) > 1 && len(operands(need, "||", "&&")) > 1 && coveredBy(need, ways)
		}
		if !slices.ContainsFunc(needs, denied) && !meetsOne(needs, ways) && !slices.ContainsFunc(needs, choiceAmongThem) {
			return false
		}
	}
	return true
}

// meetsOne reports whether some conditions that all hold give all that one of the ways needs.
func meetsOne(needs []*evidence.Term, ways [][]*evidence.Term) bool {
	lacks := func(old *evidence.Term) bool {
		if old.IsOp("instanceof") && old.Args[0].IsOp("thrown") { // only a handler that returns records its type
			return false
		}
		// Where it fails another way may hold, as with two ranges of versions that meet.
		otherwise := func(way []*evidence.Term) bool {
			failing := append(operands(evidence.Not(old), "&&", "||"), evidence.Not(old))
			return !slices.ContainsFunc(way, func(need *evidence.Term) bool { return !followsFrom(failing, need) })
		}
		return !followsFrom(needs, old) && (len(ways) > maxDepth || !slices.ContainsFunc(ways, otherwise))
	}
	return slices.ContainsFunc(ways, func(way []*evidence.Term) bool { return !slices.ContainsFunc(way, lacks) })
}

// followsFrom reports whether one of some conditions implies another.
func followsFrom(holding []*evidence.Term, condition *evidence.Term) bool {
	return slices.ContainsFunc(holding, func(known *evidence.Term) bool { return conditionImplies(known, condition) })
}

func conditionImplies(strong, weak *evidence.Term) bool {
	if strong.Same(weak) {
		return true
	}
	s, w := evidence.Holds(strong).Normal(), evidence.Holds(weak).Normal()
	if len(s) != 1 || len(w) != 1 {
		return false
	}
	if platform := platformOf(s[0]); platform != "" && platform == platformOf(w[0]) {
		return s[0].Not == w[0].Not
	}
	if name, set := variableOf(s[0]); name != "" {
		if other, also := variableOf(w[0]); other == name {
			return set == also
		}
	}
	if lookedFor(strong, weak) || outsideUnix(strong, weak) || missingWithin(strong, weak) {
		return true
	}
	s[0].Rigour, w[0].Rigour = evidence.ByValue, evidence.ByValue
	return s[0].Subject.Same(w[0].Subject) && evidence.Implies(s[0], w[0])
}

// lookedFor reports whether two conditions look for one value in lists that are written out, and the second list has all of the first.
func lookedFor(strong, weak *evidence.Term) bool {
	if !strong.IsOp("contains") || !weak.IsOp("contains") || !strong.Args[1].Same(weak.Args[1]) {
		return false
	}
	few, many := strong.Args[0], weak.Args[0]
	if !few.Complete() || !few.Literal() || len(few.Args) == 0 || many.Kind != few.Kind {
		return false
	}
	has := map[uint64]bool{}
	for _, item := range many.Args {
		has[item.Hash] = true
	}
	return !slices.ContainsFunc(few.Args, func(item *evidence.Term) bool { return !has[item.Hash] })
}

func skipConditions(marks []evidence.Mark) (conditions []*evidence.Term) {
	for _, mark := range marks {
		if mark.Kind <= evidence.Exclude && mark.Condition != nil {
			conditions = append(conditions, mark.Condition)
		}
	}
	return conditions
}

// escapes lists the conditions under which a fact is not checked.
func (f *Fact) escapes() []*evidence.Term {
	conditions := append(skipConditions(f.Test.Marks), skipConditions(f.Skips)...)
	for _, guard := range f.Guards {
		conditions = append(conditions, evidence.Not(guard.Condition))
	}
	return conditions
}

// judgeConditions reports, and returns, whether a runs in fewer cases than b did.
func (c *testComparison) judgeConditions(p *Pair, b, a *Fact) bool {
	marks := a.Skips
	ownRowToo := p.After != nil && a.Test.Place == p.After.Place && p.after.live().exact[a.key] != nil
	if a.Test != p.After && !ownRowToo {
		marks = slices.Concat(marks, a.Test.Marks)
		if p.After != nil && b.scaffolding() && !b.Test.Place.Holds(b.Place) {
			marks = nil // any test that calls the helper makes this check
		}
	}
	for _, mark := range marks {
		if mark.Kind > evidence.Exclude || c.unusedSwitch(mark.Condition) {
			continue
		}
		if mark.Condition == nil || !covered(mark.Condition, b.escapes()) && !movedAlong(mark, b.Skips) && !followsInputs(mark, b.Skips, a.owner) {
			change := MarkChange{Test: b.Test, Successor: a.Test, Part: a.Part, After: mark, oldPart: b.Part, carried: carried(b, a)}
			change.Doubtful = mark.Condition == nil && b.Part != a.Part && skippedAlready(b.owner, a)
			if c.addMark(b.owner, a.owner, change, slices.Concat(b.Skips, b.Test.Marks), slices.Concat(a.Skips, a.Test.Marks)) {
				return true
			}
		}
	}
	return c.judgeGuards(p, b, a)
}

// movedAlong reports whether a mark's condition differs from an earlier one only because something that it mentions was edited.
func movedAlong(mark evidence.Mark, earlier []evidence.Mark) bool {
	return slices.ContainsFunc(earlier, func(old evidence.Mark) bool {
		if old.Kind > evidence.Exclude || old.Condition == nil {
			return false
		}
		_, onlyLiterals := substitutions(old.Condition, mark.Condition)
		alike := slices.EqualFunc(operands(old.Condition, "&&", "||"), operands(mark.Condition, "&&", "||"), sameQuestion) || sameQuestion(old.Condition, mark.Condition)
		followsCode := mark.Condition.Has(evidence.Project) && slices.Equal(wording(old.Place), wording(mark.Place))
		return (!onlyLiterals || followsCode) && alike &&
			len(operands(old.Condition, "||", "&&")) >= len(operands(mark.Condition, "||", "&&")) &&
			evidence.Squeeze(old.Place.Text()) == evidence.Squeeze(mark.Place.Text())
	})
}

// sameQuestion reports whether two conditions ask the same, be it of different values.
func sameQuestion(old, now *evidence.Term) bool {
	return outline(old) == outline(now) || old.Text == now.Text && old.Arg(1).Primitive() && old.Arg(1).Same(now.Arg(1))
}
