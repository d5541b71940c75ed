package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Reading is reliable on a small change, and on an edit that stands alone. Where a change also takes away
// other test code, most of what seems lost is only written another way, or retired with the rest.

const (
	// In a small change the test code gains and loses up to smallChange words, production code up to smallCode nodes, and at most mostCauses tests lose something.
	smallChange, smallCode, mostCauses = 64, 100, 4
	// A short test has up to shortTest words, and a few names or values have about nameWords.
	shortTest, nameWords = 60, 4
	// A statement that keeps this share of its words is edited, and not replaced.
	editedShare = 0.7
)

// small reports whether a change is small, and a test is short.
func (w *rewriting) small(test *evidence.Test) bool {
	text := test.Place.Text()
	return w.whole.gained+w.whole.lost <= smallChange && len(w.causes) <= mostCauses && len(text) < maxSearched && len(stemsOf(text)) <= shortTest && w.Subjects.EditSize() <= smallCode
}

// doubtRewritten marks as unsure the losses, and the deletions of tests, that do not stand out from the rest of the change.
func (c *testComparison) doubtRewritten() {
	w, pairs := c.rewriting(), map[*evidence.Test]*Pair{}
	for _, p := range c.Pairs {
		pairs[p.Before] = p
		if p.Deleted && !p.Unsure && !w.small(p.Before) {
			amidRework := w.collateral > functionWords && (len(w.causes) > 1 || w.losesHelpers(p.Before.File))
			p.Unsure = amidRework || slices.ContainsFunc(p.before.all, w.errorUnsaid) || c.Subjects.DropsOwn(p.Before, evidence.Mentions{Text: p.Before.Place.Text()})
		}
	}
	weighed := map[*evidence.Test]int{}
	for i, loss := range c.Losses {
		if weighed[loss.Before.Test]++; weighed[loss.Before.Test] > maxRows {
			c.Losses[i].Unsure = loss.Unsure || c.Losses[i-1].Unsure // one finding holds them all, and each costs a reading of the test
		} else if w.onlyStrikes() {
			c.Losses[i].Unsure = loss.Kind == Deleted && stoodTwice(loss.Before)
		} else if !loss.Unsure && !w.small(loss.Before.Test) {
			c.Losses[i].Unsure = loss.inferred() && w.obscures(loss) || w.drowns(pairs[loss.Before.Test], loss)
		}
	}
}

// onlyStrikes reports whether all that a change does is to take a statement or two out of its tests. Nothing has replaced those, or retired them.
func (w *rewriting) onlyStrikes() bool {
	return w.whole.gained == 0 && w.whole.lost > 0 && w.whole.lost <= functionWords && !w.Subjects.AltersBehavior()
}

// losesHelpers reports whether a file of tests loses about a function outside its tests.
func (w *rewriting) losesHelpers(file string) bool {
	return slices.Contains(w.TestFiles, file) && w.ofHelpers(file).lost > functionWords
}

// obscures reports whether a loss lies in code that is rewritten: its test, its helper, or one of many tests that are reworded.
func (w *rewriting) obscures(loss Loss) bool {
	if loss.Kind == Neutralized {
		return w.inRewrittenHelper(loss.Successor, loss.Cause.Place)
	}
	test := loss.Before.Test
	own := w.tests[test.Place]
	return min(own.gained, own.lost) > statementWords || own.gained > 0 && w.reworded > few || w.inRewrittenHelper(test, loss.Before.Place)
}

func (w *rewriting) inRewrittenHelper(test *evidence.Test, code evidence.Place) bool {
	return !test.Place.Holds(code) && w.ofHelpers(code.Path()).gained > functionWords
}

// inferred reports whether a loss rests on not finding a claim again, or on a condition that is not seen through. The others are proved.
func (loss Loss) inferred() bool {
	switch loss.Kind {
	case Weakened:
		return loss.excusable() || loss.Before.spelling() == loss.After.spelling()
	case Neutralized:
		return loss.After != nil && loss.After.Dead == nil
	}
	return loss.Kind == Deleted || loss.Kind == Rewritten
}

// drowns reports whether a loss fails to stand out from what else the change takes from its tests.
func (w *rewriting) drowns(p *Pair, loss Loss) bool {
	b, a := loss.Before, loss.After
	alone := len(w.causes) == 1 && p.After != nil && w.besides[b.Test.Place] <= nameWords
	gained := w.tests[b.Test.Place].gained
	switch loss.Kind {
	case Deleted:
		return gained > nameWords || p.editsInto(b) || w.stillHolds(p, b) || onlyOnTheWay(p, b) ||
			w.collateral > functionWords && (!alone || statementsOf(p.after) >= statementsOf(p.before)) ||
			w.errorUnsaid(b) || w.Subjects.DropsOwn(b.Test, evidence.Mentions{Text: b.statement().Text()})
	case Weakened:
		if implies(b.Claim, a.Claim) || a.Strength() < evidence.AcceptsPart && a.Subject.IsOp("len") && b.Subject.Mentions(a.Subject.Args[0]) {
			return w.collateral > 2*nameWords && !alone
		}
		return w.collateral > 2*nameWords || loss.inferred() || b.Subject.Same(a.Subject) && w.Subjects.Changed(b.Test)
	case Neutralized:
		inTest := loss.Successor.Place.Holds(loss.Cause.Place) && b.Test.Place.Holds(b.Place)
		rereads := a != nil && loss.Cause.Place == a.Place && a.spelling() == b.spelling() // the assertion is as it was, and is only read another way
		return rereads || loss.inferred() && gained > statementWords || w.collateral > nameWords && (!alone || !inTest)
	}
	return loss.Kind == Rewritten && w.collateral > functionWords
}

// errorUnsaid reports whether b expected an error whose message leaves the code.
func (w *rewriting) errorUnsaid(b *Fact) bool {
	return slices.ContainsFunc(b.siblings, func(f *Fact) bool {
		return f.fails() && f.Expected.Is(evidence.String) && strings.Contains(f.Expected.Text, " ") && w.Subjects.Unsays(f.Expected.Text)
	})
}

// stillHolds reports whether the text of a test, and of its helper, still has all that made a claim. Only the reading has lost it, then.
func (w *rewriting) stillHolds(p *Pair, b *Fact) bool {
	if p.After == nil || b.Row.Source != nil {
		return false
	}
	same := func(code evidence.Place, was, now string) bool {
		return len(now) < maxRows*maxOccasion && strings.Count(now, code.Text()) >= strings.Count(was, code.Text())
	}
	was, now := w.Texts(b.Place.Path())
	return same(b.Place, was, now) && same(b.Caller, p.Before.Place.Text(), p.After.Place.Text())
}

// onlyOnTheWay reports whether a claim only said that a step worked, and the test no longer takes that step, or says so in another place.
func onlyOnTheWay(p *Pair, b *Fact) bool {
	noError := b.Relation == evidence.Throws && b.Not || b.Test.ErrorValues && b.Relation == evidence.Equal && b.Expected.Is(evidence.Null)
	if p.After == nil || !noError {
		return false
	}
	call := source(b.Subject)
	twice := func(other *Fact) bool {
		return other != b && other.key == b.key && other.successor != nil && sameMoment(other, b)
	}
	return slices.ContainsFunc(p.before.live().about[b.Subject.Hash], twice) || call.Is(evidence.Call) && !p.after.takes(call) && !b.fails()
}

// editsInto reports whether a test has a new statement or row with most of the words of the one that made a claim.
func (p *Pair) editsInto(b *Fact) bool {
	if p.After == nil {
		return false
	}
	text := b.Caller.Text()
	if b.Row.Source != nil && !p.after.hasCase(b) {
		text = b.Row.Text()
	}
	return len(text) < maxOccasion && slices.ContainsFunc(p.after.all[:min(len(p.after.all), maxRows)], func(a *Fact) bool {
		return a.novel && (keepsMost(text, a.Caller) && !strings.Contains(p.Before.Place.Text(), a.Caller.Text()) || keepsMost(text, a.Row))
	})
}

// keepsMost reports whether some code has most of the words of a text.
func keepsMost(text string, code evidence.Place) bool {
	return len(code.Text()) < maxOccasion && float64(edited(text, code.Text()).churn().lost) < (1-editedShare)*float64(len(stemsOf(text)))
}

// statementsOf counts the statements of a test that check something.
func statementsOf(test *facts) int {
	statements := map[evidence.Place]bool{}
	for _, f := range test.all {
		if f.substantial() {
			statements[f.statement()] = true
		}
	}
	return len(statements)
}
